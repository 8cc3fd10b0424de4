//! `arena room`: sets up a `web::Room`, serves it, and plays its games until Ctrl-C.

use std::ffi::OsString;
use std::sync::Arc;
use std::time::Duration;

use clap::{Args, ValueHint};

use super::flags::{LimitFlags, SeedFlag, settings};
use super::serving::ServerFlags;
use super::{Console, Failure, Result, Terminal, console, prompt};
use crate::actions::Error;
use crate::actions::play::{find_entries, try_out};
use crate::actions::setup::conditions;
use crate::classroom::settings::Setting;
use crate::classroom::settings::values::Seconds;
use crate::games::peter::Peter;
use crate::games::{Game, PLAYERS, Purpose};
use crate::text::whole_number;
use crate::tournament::Stopped;
use crate::web;

/// A page that is open asks for news at least every five seconds.
const LEAST_PATIENCE: Duration = Duration::from_secs(6);

const EXAMPLES: &str = "\
Examples:
  arena room --players 3 --bind 0.0.0.0     three people, from their own machines
  arena room reader mine.so --players 3     you, against two strategies";

/// Serve a table of Schwarzer Peter, for people and plugins
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Room {
    /// Strategies for some of the seats; people take the others
    #[arg(value_name = "ENTRY", value_hint = ValueHint::AnyPath)]
    entries: Vec<OsString>,
    /// Seats, from 2 to 4 [default: it asks]
    #[arg(long, value_name = "N")]
    players: Option<String>,
    /// The pause after each draw
    #[arg(long, value_name = "SECONDS", default_value = "1.2")]
    pace: Setting<Seconds>,
    /// A bot takes over for a page that is silent for this long; at least 6
    #[arg(long, value_name = "SECONDS", default_value = "15")]
    patience: Setting<Seconds>,
    /// The time that a person has for a draw; then a card is picked for them
    #[arg(long, value_name = "SECONDS", default_value = "30")]
    turn_time: Setting<Seconds>,
    #[command(flatten)]
    seed: SeedFlag,
    #[command(flatten)]
    server: ServerFlags,
    #[command(flatten)]
    limits: LimitFlags,
}

impl Room {
    pub fn run(self, console: &mut Console) -> Result {
        let mut settings = settings(&[&self.seed, &self.limits]);
        settings.set_game(Peter::INFO);
        let pace = self.pace.get()?.duration();
        let patience = self.patience.get()?.duration().max(LEAST_PATIENCE);
        let turn_time = self.turn_time.get()?.duration();
        let bots = find_entries(&self.entries, &settings)?;
        let least = (bots.len() as u64 + 1).max(2);
        match self.players {
            Some(players) => settings.set_option(PLAYERS.name, &players),
            None if least <= 4 => settings.set_option(PLAYERS.name, &ask_for_seats(least)?.to_string()),
            None => {}
        }
        let game = settings.configure(Peter::INFO, |options| Peter::configure(options, Purpose::Play))?;
        let conditions = conditions(Peter::INFO, &settings, &Terminal)?;
        if bots.len() >= game.format().seats {
            let fix = "give fewer, or raise --players, up to 4";
            return Err(Failure::usage(format!("these entries leave no seat for a person; {fix}")));
        }
        try_out(&bots, &game, &conditions)?;

        let room = Arc::new(web::Room::new(game, &bots, patience));
        room.set_turn_time(turn_time);
        let (address, lines) =
            self.server.listen("Everyone joins with this link", &format!("{}/", room.invitation))?;
        let is_local = address.socket.ip().is_loopback();
        web::serve(address, room.clone())?;
        console.lines(lines)?;
        console::note([if is_local {
            "Without a tunnel, only this machine can open the link. To let friends in, add --bind 0.0.0.0."
        } else {
            "The page has a QR code for phones."
        }]);
        for number in 0.. {
            match room.play_game(&bots, &conditions, number, pace) {
                Ok(forfeits) => console::note(forfeits),
                Err(Stopped::By(culprit)) => Err(Error::cannot_play(culprit.entry.label(), &culprit.reason))?,
                Err(Stopped::Error(error)) => Err(error)?,
            }
        }
        Ok(())
    }
}

fn ask_for_seats(least: u64) -> Result<u64> {
    if !prompt::has_terminal() {
        return Err(Failure::usage(
            "there is no terminal to ask at; give the number of seats, as in --players 3",
        ));
    }
    let question = format!("How many players, from {least} to 4");
    Ok(prompt::ask(&question, Some(&least.max(3).to_string()), |typed| whole_number(typed, least..=4))?)
}
