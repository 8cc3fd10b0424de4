//! `arena init`.

use std::path::PathBuf;

use clap::{Arg, ArgMatches, Command};

use super::field::path_argument;
use super::settings::{Group, Settings, flags};
use super::{Console, Result, console};
use crate::entries::{SETTINGS_FILE, shown};
use crate::games;
use crate::project::{ClassFolder, obstacles};
use crate::report::command::CommandLine;
use crate::report::table::{STRONG, styled};

const SETTINGS: &str = include_str!("../project/templates/class.toml");

pub(super) fn command() -> Command {
    Command::new("init")
        .about("Set up a class folder")
        .arg(path_argument("class", "DIR", "A new folder, which every student can reach").required(true))
        .arg(
            Arg::new("group")
                .long("group")
                .value_name("GROUP")
                .help("Let in only this Unix group [default: every account]"),
        )
        .args(
            flags(&[Group::Game, Group::Field])
                .into_iter()
                .filter(|flag| ["game", "deadline"].contains(&flag.get_id().as_str())),
        )
        .mut_arg("game", |flag| flag.help("Which game [default: truel]"))
        .after_help("Examples:\n  arena init /srv/class --group students --deadline '2027-03-01 17:00'")
}

pub(super) fn run(matches: &ArgMatches, console: &mut Console) -> Result {
    let settings = Settings::from_flags(matches);
    let (game, deadline) = (settings.game()?.unwrap_or(games::ALL[0]), settings.deadline()?);
    let line = deadline.as_ref().map_or("# deadline = \"2027-03-01 17:00\"".to_owned(), |deadline| {
        format!("deadline = \"{}\"", deadline.with_offset())
    });
    let text = SETTINGS.replace("__GAME__", game.name).replace("__DEADLINE__", &line);
    let (folder, group) =
        (matches.get_one::<PathBuf>("class").expect("clap requires it"), matches.get_one::<String>("group"));
    let class = ClassFolder::set_up(folder, group.map(String::as_str), &text)?;

    let whom = class.group.as_ref().map_or("Every account".to_owned(), |group| format!("The group {group}"));
    let rules = shown(class.path.join(SETTINGS_FILE));
    let mut lines = vec![
        styled(STRONG, &format!("{} is ready.", shown(&class.path))),
        format!(
            "{whom} can add files and read them, and nobody can remove another's. Only you can look into dropbox/."
        ),
        if class.kept_settings {
            format!("{rules} was there already, and is unchanged.")
        } else {
            format!("The rules are in {rules}.")
        },
    ];
    lines.extend(
        deadline.filter(|_| !class.kept_settings).map(|deadline| format!("The deadline is {deadline}.")),
    );
    let new = CommandLine::default().with(["new", "mine", "--class"]).with([&class.path]);
    lines.extend(
        [
            "",
            "Give the class these three lines:",
            "",
            &format!("  {new} && cd mine"),
            "  arena test",
            "  arena submit",
        ]
        .map(String::from),
    );
    console.lines(lines)?;
    if class.kept_settings && (settings.has("deadline") || settings.has("game")) {
        console::warn(&format!(
            "--deadline and --game were not applied, since {rules} was there; edit that file"
        ));
    }
    let program = std::env::current_exe().map(|program| obstacles(&program, None)).unwrap_or_default();
    class.obstacles.iter().chain(program.first()).for_each(|obstacle| console::warn(obstacle));
    Ok(())
}
