//! `arena doctor`.

use anstyle::AnsiColor;
use clap::{ArgMatches, Command};

use super::settings::Settings;
use super::{Console, Failure, Result, field};
use crate::project::doctor::{self, Health, Probe};
use crate::report::table::styled;

pub(super) fn command() -> Command {
    Command::new("doctor")
        .about("Is this machine ready to build and play strategies?")
        .arg(field::path_argument(
            "folder",
            "DIR",
            "The class folder [default: the one that the project remembers]",
        ))
        .arg(field::class_argument().hide(true))
        .after_help(
            "Examples:\n  arena doctor\n  arena doctor /srv/class\n\n\
             The exit status is 1 if something must be mended.",
        )
}

pub(super) fn run(matches: &ArgMatches, console: &mut Console) -> Result {
    let class = field::class_folder(matches.get_one("folder").or(matches.get_one("field")), &[])?;
    let mut probes = doctor::examine(class.as_deref());
    if let Some(Err(Failure::Failed(problem))) =
        class.map(|class| Settings::default().add_defaults_of(&class))
    {
        probes.push(Probe {
            topic: "settings",
            health: Health::Broken,
            found: problem,
            cure: "ask your teacher to mend it".into(),
        });
    }
    for Probe { topic, health, found, cure } in &probes {
        let (colour, word) = match health {
            Health::Fine => (AnsiColor::Green, "ok     "),
            Health::Lacking => (AnsiColor::Yellow, "warning"),
            Health::Broken => (AnsiColor::Red, "problem"),
        };
        console.lines([format!("{}  {topic:<13} {found}", styled(colour.on_default().bold(), word))])?;
        console.lines((!cure.is_empty()).then(|| format!("{:23}cure: {cure}", "")))?;
    }
    if probes.iter().any(|probe| probe.health == Health::Broken) { Err(Failure::Silent(1)) } else { Ok(()) }
}
