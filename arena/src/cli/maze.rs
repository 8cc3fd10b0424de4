//! `arena maze`, and the programs `xserver` and `xclients`. Each reads JSON from standard input, and calls `maze`.

use std::io;
use std::net::IpAddr;
use std::process::ExitCode;

use clap::{Args, Parser, value_parser};

use super::flags::{FlagKind, SeedFlag, settings};
use super::{Console, Result, Terminal, console, exit};
use crate::actions::setup::conditions;
use crate::classroom::settings::values::{Pause, Seconds};
use crate::classroom::settings::{Setting, Settings};
use crate::engine::Conditions;
use crate::games::Game;
use crate::games::maze::Maze;
use crate::linux::net::listen;
use crate::maze::harness::{self, HARNESSES};
use crate::maze::json::{Field, read_values};
use crate::maze::{clients, server};
use crate::text::quoted;

#[derive(Args)]
struct CallTimeout {
    /// The time that a player has for each call
    #[arg(long, takes = "SECONDS", default_value = "4")]
    call_timeout: Setting<Seconds>,
}

impl CallTimeout {
    /// Plugins are confined as in a tournament, with the call's timeout as their limit.
    fn conditions(&self, seed: &SeedFlag) -> Result<Conditions> {
        let limit = Some(self.call_timeout.clone());
        let settings = Settings { time_limit: limit.clone(), blocked_limit: limit, ..settings(&[seed]) };
        Ok(conditions(Maze::INFO, &settings, &Terminal)?)
    }
}

fn report_ejections(ejected: &[(String, String)]) {
    console::note(ejected.iter().map(|(name, reason)| format!("{} was ejected: {reason}", quoted(name))));
}

fn harness_help() -> String {
    let inputs = HARNESSES.map(|(name, inputs)| format!("  {name:<9}{}\n", inputs.join(", "))).concat();
    let examples = "Examples:\n  arena maze xbad2 --call-timeout 0.5 < game.json";
    format!("Each reads these JSON values, and prints one:\n{inputs}\n{examples}")
}

/// Run one of Maze's test harnesses on standard input
#[derive(Args)]
#[command(after_help = harness_help())]
pub(super) struct Harness {
    #[arg(value_parser = HARNESSES.map(|(name, _)| name))]
    harness: String,
    #[command(flatten)]
    timeout: CallTimeout,
    #[command(flatten)]
    seed: SeedFlag,
}

impl Harness {
    pub fn run(self, console: &mut Console) -> Result {
        let chosen =
            HARNESSES.into_iter().find(|(name, _)| *name == self.harness).expect("clap knows no other");
        let (output, ejected) =
            harness::run(chosen, io::stdin().lock(), &self.timeout.conditions(&self.seed)?)?;
        report_ejections(&ejected);
        console.lines([output.to_string()])
    }
}

/// Both programs take all of these, so that a script can give them the same flags.
#[derive(Args)]
struct NetworkFlags {
    #[arg(value_parser = value_parser!(u16).range(1..))]
    port: u16,
    /// Each of the two sign-up periods
    #[arg(long, takes = "SECONDS", default_value = "20")]
    signup_wait: Setting<Seconds>,
    /// The time between one client and the next
    #[arg(long, takes = "SECONDS", default_value = "3")]
    launch_gap: Setting<Pause>,
    #[command(flatten)]
    timeout: CallTimeout,
}

/// Reads a state of Maze from standard input, signs up players over TCP, and prints the result
#[derive(Parser)]
#[command(name = "xserver", version, mut_arg("launch_gap", |flag| flag.hide(true)))]
#[command(after_help = "Examples:\n  xserver 12345 < state.json")]
struct Server {
    #[command(flatten)]
    network: NetworkFlags,
    /// The time that a new client has to say its name
    #[arg(long, takes = "SECONDS", default_value = "2")]
    name_timeout: Setting<Seconds>,
    /// Listen only here [default: every interface]
    #[arg(long, value_name = "IP")]
    bind: Option<IpAddr>,
}

/// Runs the `xserver` program.
pub fn xserver() -> ExitCode {
    exit::status_of(|| {
        let Server { network, name_timeout, bind } = exit::parse(std::env::args_os())?;
        let waits = server::Waits {
            signup: network.signup_wait.get()?.duration(),
            name: name_timeout.get()?.duration(),
            call: network.timeout.call_timeout.get()?.duration(),
        };
        let listener = listen(bind, network.port)?;
        let setting = Field::new("state", &read_values(io::stdin().lock(), &["state"])?[0]).setting()?;
        let verdict = server::serve(&listener, setting, waits);
        report_ejections(&verdict.ejected);
        Console::open()?.lines([verdict.result().to_string()])
    })
}

const CLIENTS_EXAMPLES: &str = r#"Examples:
  echo '[["ann", "Euclid"], ["bob", "plugins/maze/scout.so"]]' | xclients 12345"#;

/// Reads players of Maze from standard input, and starts a client for each
#[derive(Parser)]
#[command(name = "xclients", version, mut_arg("signup_wait", |flag| flag.hide(true)))]
#[command(after_help = CLIENTS_EXAMPLES)]
struct Clients {
    #[command(flatten)]
    network: NetworkFlags,
    #[arg(value_name = "IP", default_value = "127.0.0.1")]
    host: String,
    /// How long to retry until the server is up
    #[arg(long, takes = "SECONDS", default_value = "20")]
    connect_wait: Setting<Seconds>,
    /// How long to wait for the server's next call
    #[arg(long, takes = "SECONDS", default_value = "300")]
    idle_timeout: Setting<Seconds>,
    #[command(flatten)]
    seed: SeedFlag,
}

/// Runs the `xclients` program.
pub fn xclients() -> ExitCode {
    exit::status_of(|| {
        let Clients { network, host, connect_wait, idle_timeout, seed } = exit::parse(std::env::args_os())?;
        let waits = clients::Waits {
            gap: network.launch_gap.get()?.0,
            connect: connect_wait.get()?.duration(),
            idle: idle_timeout.get()?.duration(),
        };
        let conditions = network.timeout.conditions(&seed)?;
        let values = read_values(io::stdin().lock(), &["players"])?;
        let players = Field::new("players", &values[0]);
        Ok(clients::run(players, (&host, network.port), waits, &conditions, &mut |line| {
            console::note([line])
        })?)
    })
}
