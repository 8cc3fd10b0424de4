//! `arena new`.

use std::path::PathBuf;

use clap::{Arg, ArgMatches, Command};

use super::field::{self, path_argument};
use super::settings::{Group, Settings, flags, values};
use super::{Console, Failure, Result};
use crate::entries::{Pool, account_name};
use crate::games;
use crate::project::{Blueprint, Language};

const EXAMPLES: &str = "\
Examples:
  arena new patient --class /srv/class
  arena new patient --class /srv/class --lang c --author 'Your Name'";

pub(super) fn command() -> Command {
    Command::new("new")
        .about("Make a strategy project that builds")
        .arg(
            Arg::new("name")
                .value_name("NAME")
                .required(true)
                .help("The strategy's name, and its new folder's"),
        )
        .arg(path_argument("class", "DIR", "The class folder, which the project remembers").long("class"))
        .arg(Arg::new("lang").long("lang").value_name("LANG").default_value("rust").help("rust or c"))
        .arg(
            Arg::new("author")
                .long("author")
                .value_name("NAME")
                .help("Shown in the standings [default: your login]"),
        )
        .args(flags(&[Group::Game]).into_iter().filter(|flag| flag.get_id() == "game"))
        .after_help(EXAMPLES)
}

pub(super) fn run(matches: &ArgMatches, console: &mut Console) -> Result {
    let text = |name| matches.get_one::<String>(name).map(String::as_str);
    let language =
        values::one_of(text("lang").unwrap_or_default(), &[("rust", Language::Rust), ("c", Language::C)]);
    let (mut settings, mut pool) = (Settings::from_flags(matches), Pool::default());
    let class = matches.get_one::<PathBuf>("class");
    if let Some(class) = class {
        field::enter_class(Some(class), &[], &mut settings)?;
        pool.add_folder(class, true)?;
    }
    let login = account_name(uzers::get_effective_uid());
    let blueprint = Blueprint {
        name: text("name").unwrap_or_default(),
        author: text("author").unwrap_or(&login),
        game: settings.game()?.or(pool.commonest_game()).unwrap_or(games::ALL[0]),
        language: language.map_err(|problem| Failure::Usage(format!("--lang: {problem}")))?,
        class: class.map(|class| class.canonicalize()).transpose()?,
    };
    blueprint.check().map_err(Failure::Usage)?;
    blueprint.create()?;
    console.lines([
        format!(
            "Made {}/, a {} strategy by {}. Next:\n",
            blueprint.name, blueprint.game.name, blueprint.author
        ),
        format!("  cd {}", blueprint.name),
        format!("  (edit {})", blueprint.main_file()),
        "  arena test".to_owned(),
        if class.is_some() { "  arena submit" } else { "  arena submit . CLASS-FOLDER" }.to_owned(),
    ])
}
