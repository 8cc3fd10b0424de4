//! `arena room`.

use std::sync::Arc;
use std::time::Duration;

use clap::{Arg, ArgMatches, Command};

use super::field::{self, Finder};
use super::settings::{Group, Settings, flags, values};
use super::{Console, Failure, Result, console, play, prompt, serving};
use crate::games::peter::Peter;
use crate::games::{Game, PLAYERS, Purpose};
use crate::report::command::Replays;
use crate::text::whole;
use crate::tournament::{Screening, Trial};
use crate::web::{self, Room};

const EXAMPLES: &str = "\
Examples:
  arena room --players 3 --bind 0.0.0.0     three people, from their own machines
  arena room reader mine.so --players 3     you, against two strategies";

pub(super) fn command() -> Command {
    let time = |name: &'static str, default: &'static str, help: &'static str| {
        Arg::new(name).long(name).value_name("SECONDS").default_value(default).help(help)
    };
    Command::new("room")
        .about("Serve a table of Schwarzer Peter, for people and plugins")
        .arg(field::entries_argument("ENTRY", "Strategies for some of the seats; people take the others"))
        .arg(
            Arg::new(PLAYERS.name)
                .long(PLAYERS.name)
                .value_name("N")
                .help("Seats, from 2 to 4 [default: it asks]"),
        )
        .arg(time("pace", "1.2", "The pause after each draw"))
        .arg(time("patience", "15", "A bot takes over for a page that is silent for this long; at least 6"))
        .args(serving::flags())
        .args(flags(&[Group::Seed, Group::Limits]))
        .after_help(EXAMPLES)
}

pub(super) fn run(matches: &ArgMatches, console: &mut Console) -> Result {
    let (mut settings, words) = (Settings::from_flags(matches), field::words(matches));
    settings.set("game", Peter::INFO.name);
    let time = |name: &str| {
        values::seconds(matches.get_one::<String>(name).expect("it has a default"))
            .map(Duration::from_secs_f64)
            .map_err(|problem| Failure::Usage(format!("--{name}: {problem}")))
    };
    // A page asks at least every five seconds.
    let (pace, patience) = (time("pace")?, time("patience")?.max(Duration::from_secs(6)));
    let (_, bots) = Finder::new(field::class_folder(None, &words)?, &settings)?.entries(&words, &settings)?;
    let least = (bots.len() as u64 + 1).max(2);
    if !settings.has(PLAYERS.name) && least <= 4 {
        if !prompt::has_terminal() {
            return Err(Failure::Usage(
                "there is no terminal to ask at; give the number of seats, as in --players 3".into(),
            ));
        }
        let players = prompt::ask(
            &format!("How many players, from {least} to 4"),
            Some(&least.max(3).to_string()),
            |typed| whole(typed, least..=4),
        )?;
        settings.set(PLAYERS.name, &players.to_string());
    }
    let (game, conditions) = (settings.configure::<Peter>(Purpose::Play)?, settings.conditions(Peter::INFO)?);
    if bots.len() >= game.format().seats {
        return Err(Failure::Usage(
            "these entries leave no seat for a person; give fewer, or raise --players, up to 4".into(),
        ));
    }
    let replays = Replays::new::<Peter>(&game.format().options, &conditions);
    let (mut screening, mut pool) =
        (Screening::new(&game, &conditions, Trial::Play), crate::entries::Pool::default());
    bots.iter().for_each(|bot| pool.add_once(bot.clone()));
    screening.roster(&mut pool, &Default::default(), &mut |_| true)?;
    if let Some(culprit) = screening.culprits.first() {
        return Err(play::stopped_by(culprit, &replays));
    }

    let room = Arc::new(Room::new(game, &bots, patience));
    let (address, lines) =
        serving::open(matches, "Everyone joins with this link", &format!("{}/", room.invitation))?;
    web::serve(address, room.clone())?;
    console.lines(lines)?;
    for number in 0.. {
        console::aside(
            room.play(&bots, &conditions, number, pace)?
                .map_err(|culprit| field::cannot_play(culprit.entry.label(), &culprit.reason))?,
        );
    }
    Ok(())
}
