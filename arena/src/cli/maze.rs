//! `arena maze`, and the programs `xserver` and `xclients`.

use std::io;
use std::net::IpAddr;
use std::process::ExitCode;
use std::time::Duration;

use clap::{Arg, ArgMatches, Command, value_parser};

use super::settings::{Group, Settings, flags, values};
use super::{Console, Failure, Result, console, failure};
use crate::engine::Conditions;
use crate::games::Game;
use crate::games::maze::Maze;
use crate::linux::net::listen;
use crate::maze::harness::{self, HARNESSES};
use crate::maze::json::{Field, read_values};
use crate::maze::{clients, server};
use crate::text::quoted;

fn wait_flag(name: &'static str, default: &'static str, help: &'static str) -> Arg {
    Arg::new(name)
        .long(name)
        .value_name("SECONDS")
        .default_value(default)
        .help(help)
        .allow_hyphen_values(true)
}

fn call_timeout() -> Arg {
    wait_flag("call-timeout", "4", "The time that a player has for each call")
}

fn wait(matches: &ArgMatches, name: &str) -> Result<Duration> {
    let text = matches.get_one::<String>(name).expect("each has a default");
    let seconds =
        if name == "launch-gap" && text.parse() == Ok(0.0) { Ok(0.0) } else { values::seconds(text) };
    seconds.map(Duration::from_secs_f64).map_err(|problem| Failure::Usage(format!("--{name}: {problem}")))
}

/// Plugins are confined as in a tournament, with the call's timeout as their limit.
fn conditions(matches: &ArgMatches) -> Result<Conditions> {
    let (mut settings, seconds) =
        (Settings::from_flags(matches), wait(matches, "call-timeout")?.as_secs_f64().to_string());
    ["time-limit", "blocked-limit"].into_iter().for_each(|limit| settings.set(limit, &seconds));
    settings.conditions(Maze::INFO)
}

fn report_ejections(ejected: &[(String, String)]) {
    console::aside(ejected.iter().map(|(name, reason)| format!("{} was ejected: {reason}", quoted(name))));
}

pub(super) fn command() -> Command {
    let inputs = HARNESSES.map(|(name, inputs)| format!("  {name:<9}{}\n", inputs.join(", "))).concat();
    Command::new("maze")
        .about("Run one of Maze's test harnesses on standard input")
        .arg(
            Arg::new("harness")
                .value_name("HARNESS")
                .required(true)
                .value_parser(HARNESSES.map(|(name, _)| name)),
        )
        .arg(call_timeout())
        .args(flags(&[Group::Seed]))
        .after_help(format!(
            "Each reads these JSON values, and prints one:\n{inputs}\n\
             Examples:\n  arena maze xbad2 --call-timeout 0.5 < game.json"
        ))
}

pub(super) fn run(matches: &ArgMatches, console: &mut Console) -> Result {
    let chosen = HARNESSES
        .into_iter()
        .find(|(name, _)| matches.get_one::<String>("harness").is_some_and(|given| given == name));
    let (output, ejected) =
        harness::run(chosen.expect("clap knows no other"), io::stdin().lock(), &conditions(matches)?)?;
    report_ejections(&ejected);
    console.lines([output.to_string()])
}

/// Both programs take all three waits, so that a script can give them the same flags.
fn network_command(name: &'static str, unused: &'static str) -> Command {
    Command::new(name)
        .version(env!("CARGO_PKG_VERSION"))
        .arg(Arg::new("port").value_name("PORT").required(true).value_parser(value_parser!(u16).range(1..)))
        .arg(wait_flag("signup-wait", "20", "Each of the two sign-up periods"))
        .arg(wait_flag("launch-gap", "3", "The time between one client and the next"))
        .arg(call_timeout())
        .mut_arg(unused, |flag| flag.hide(true))
}

fn port(matches: &ArgMatches) -> u16 {
    *matches.get_one("port").expect("clap requires it")
}

/// Runs the `xserver` program.
pub fn xserver() -> ExitCode {
    failure::exit_status(|| {
        let matches = &network_command("xserver", "launch-gap")
            .about(
                "Reads a state of Maze from standard input, signs up players over TCP, and prints the result",
            )
            .arg(wait_flag("name-timeout", "2", "The time that a new client has to say its name"))
            .arg(
                Arg::new("bind")
                    .long("bind")
                    .value_name("IP")
                    .value_parser(value_parser!(IpAddr))
                    .help("Listen only here [default: every interface]"),
            )
            .after_help("Examples:\n  xserver 12345 < state.json")
            .try_get_matches()?;
        let waits = server::Waits {
            signup: wait(matches, "signup-wait")?,
            name: wait(matches, "name-timeout")?,
            call: wait(matches, "call-timeout")?,
        };
        let listener = listen(matches.get_one("bind").copied(), port(matches))?;
        let setting = Field::new("state", &read_values(io::stdin().lock(), &["state"])?[0]).setting()?;
        let verdict = server::serve(&listener, setting, waits);
        report_ejections(&verdict.ejected);
        Console::open()?.lines([verdict.result().to_string()])
    })
}

/// Runs the `xclients` program.
pub fn xclients() -> ExitCode {
    failure::exit_status(|| {
        let matches = &network_command("xclients", "signup-wait")
            .about("Reads players of Maze from standard input, and starts a client for each")
            .arg(Arg::new("host").value_name("IP").default_value("127.0.0.1"))
            .arg(wait_flag("connect-wait", "20", "How long to retry until the server is up"))
            .arg(wait_flag("idle-timeout", "300", "How long to wait for the server's next call"))
            .args(flags(&[Group::Seed]))
            .after_help(
                "Examples:\n  \
                 echo '[[\"ann\", \"Euclid\"], [\"bob\", \"plugins/maze/scout.so\"]]' | xclients 12345",
            )
            .try_get_matches()?;
        let waits = clients::Waits {
            gap: wait(matches, "launch-gap")?,
            connect: wait(matches, "connect-wait")?,
            idle: wait(matches, "idle-timeout")?,
        };
        let (server, conditions) = (
            (matches.get_one::<String>("host").expect("it has a default").as_str(), port(matches)),
            conditions(matches)?,
        );
        let players = read_values(io::stdin().lock(), &["players"])?;
        Ok(clients::run(Field::new("players", &players[0]), server, waits, &conditions, &mut |line| {
            console::aside([line])
        })?)
    })
}
