//! `arena new`: has `actions::prepare` make a project, and prints the next steps.

use std::path::PathBuf;

use clap::Args;

use super::flags::{GameFlag, settings};
use super::{Console, Result, Terminal};
use crate::actions::prepare::{create_project, create_rules};
use crate::classroom::settings::Setting;
use crate::classroom::submission::user_login;
use crate::runtimes::{self, Language, RulesStarter};
use crate::text::listed;

const EXAMPLES: &str = "\
Examples:
  arena new patient --class /srv/class
  arena new patient --class /srv/class --lang python --author 'Your Name'
  arena new auction --rules                a game of your own";

fn language_names() -> Vec<&'static str> {
    runtimes::languages().map(|language| language.name).collect()
}

/// Make a strategy project that builds, or a game of your own
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct New {
    /// The strategy's name, and its new folder's
    name: String,
    /// The class folder, which the project remembers
    #[arg(long, value_name = "DIR")]
    class: Option<PathBuf>,
    /// Make a game that runs, for a teacher to change; it is in Python unless --lang is rust
    #[arg(long, conflicts_with_all = ["class", "author", "game"])]
    rules: bool,
    #[arg(long, default_value = language_names()[0], help = listed(&language_names(), "or"))]
    #[arg(default_value_if("rules", "true", "python"))]
    lang: Setting<&'static Language>,
    /// Shown in the standings [default: your login]
    #[arg(long, value_name = "NAME")]
    author: Option<String>,
    #[command(flatten)]
    game: GameFlag,
}

impl New {
    pub fn run(self, console: &mut Console) -> Result {
        let Self { name, class, rules, lang, author, game } = self;
        if rules {
            let RulesStarter { main_file, plugin, build, .. } = create_rules(&name, lang.get()?)?.starter;
            let steps = [format!("cd {name}"), format!("(edit {main_file})")]
                .into_iter()
                .chain(build.map(String::from))
                .chain([
                    format!("arena check {plugin}"),
                    format!("arena play human --game {plugin}"),
                    format!("arena init CLASS-FOLDER --game {plugin}"),
                ]);
            let made = format!("Made {name}/, a game that runs. Next:\n");
            return console.lines([made].into_iter().chain(steps.map(|step| format!("  {step}"))));
        }
        let author = author.unwrap_or_else(user_login);
        let project = create_project(&name, &author, lang.get()?, class, settings(&[&game]), &Terminal)?;
        console.lines([
            match project.game.custom() {
                Some(facts) => format!("Made {name}/, a strategy for {} by {author}. Next:\n", facts.title),
                None => format!("Made {name}/, a {} strategy by {author}. Next:\n", project.game.name),
            },
            format!("  cd {name}"),
            format!("  (edit {})", project.language.main_file),
            "  arena test".to_owned(),
            if project.class.is_some() { "  arena submit" } else { "  arena submit . CLASS-FOLDER" }
                .to_owned(),
        ])
    }
}
