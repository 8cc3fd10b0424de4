//! `arena init`: has `actions::prepare` set up a class folder, and prints what to tell the class.

use std::path::PathBuf;

use clap::Args;

use super::flags::{DeadlineFlag, GameFlag, GameOptionFlags, OptionFilter, settings};
use super::{Console, Result, console};
use crate::actions::prepare::{openness_of, set_up_class};
use crate::classroom::layout::SETTINGS_FILE;
use crate::classroom::settings::values::Openness;
use crate::classroom::settings::{Setting, Settings, value};
use crate::games::{GameOption, Info};
use crate::project::obstacles;
use crate::report::command::CommandLine;
use crate::report::table::{STRONG, styled};
use crate::text::shown;

/// Set up a class folder
#[derive(Args)]
#[command(after_help = "Examples:\n  arena init /srv/class --group students --deadline '2027-03-01 17:00'")]
pub(super) struct Init {
    /// A new folder, which every student can reach
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// Let in only this Unix group [default: every account]
    #[arg(long)]
    group: Option<String>,
    /// open or closed: whether classmates can read an entry [default: closed in Java and Python]
    #[arg(long, value_name = "WHICH")]
    entries: Option<Setting<Openness>>,
    #[command(flatten)]
    class: NewClassFlags,
}

// What goes into a new class's `arena.toml`. A doc comment here would become its command's help.
#[derive(Args)]
#[command(mut_arg("game", |flag| flag.help("Which game, or a file of rules [default: truel]")))]
pub(super) struct NewClassFlags {
    #[command(flatten)]
    game: GameFlag,
    #[command(flatten)]
    deadline: DeadlineFlag,
    #[command(flatten)]
    options: GameOptionFlags<OnlySet>,
}

impl NewClassFlags {
    pub fn settings(&self) -> Settings {
        settings(&[&self.game, &self.deadline, &self.options])
    }
}

struct OnlySet;

impl OptionFilter for OnlySet {
    const TAKES_RULES: bool = true;

    fn wants(_: &Info, _: &GameOption) -> bool {
        false
    }
}

impl Init {
    pub fn run(self, console: &mut Console) -> Result {
        let settings = Settings { entries: self.entries, ..self.class.settings() };
        let class = set_up_class(&self.folder, self.group.as_deref(), &settings)?;
        let whom =
            class.group.as_ref().map_or("Every account".to_owned(), |group| format!("The group {group}"));
        let rules = shown(class.path.join(SETTINGS_FILE));
        let mut lines = vec![
            styled(STRONG, &format!("{} is ready.", shown(&class.path))),
            format!(
                "{whom} can add files, and nobody can remove another's. Only you can look into dropbox/."
            ),
            match openness_of(&class.path) {
                Some(Openness::Open) => "Entries are open: classmates can read them, and so the source of those in Java and Python.",
                Some(Openness::Closed) => "Entries are closed: only you can read what arena submit hands in.",
                None => "Entries in Java and Python are closed: only you can read what arena submit hands in. Those in Rust and C are open.",
            }
            .to_owned(),
        ];
        if class.kept_settings {
            lines.push(format!("{rules} was there already, and is unchanged."));
        } else {
            lines.push(format!("The rules are in {rules}."));
            lines.extend(settings.rules_path().map(|_| {
                "It names the folder's own copy of your game; to change the game, replace that.".into()
            }));
            lines.extend(value(&settings.deadline)?.flatten().map(|when| format!("The deadline is {when}.")));
        }
        let new = CommandLine::default().with(["new", "mine", "--class"]).with([&class.path]);
        lines.push("\nGive the class these three lines:\n".to_owned());
        lines.push(format!("  {new} && cd mine\n  arena test\n  arena submit"));
        lines.push(
            "\nFor another language than Rust, add --lang java, --lang python or --lang c to the first."
                .to_owned(),
        );
        console.lines(lines)?;

        if class.kept_settings
            && (settings.deadline.is_some() || settings.game.is_some() || settings.entries.is_some())
        {
            console::warn(&format!(
                "--deadline, --entries and --game were not applied, since {rules} was there; edit that file"
            ));
        }
        if class.kept_settings && !settings.options.is_empty() {
            console::warn(&format!("--set was not applied, since {rules} was there; edit that file"));
        }
        let program = std::env::current_exe().map(|program| obstacles(&program, None)).unwrap_or_default();
        class.obstacles.iter().chain(program.first()).for_each(|obstacle| console::warn(obstacle));
        Ok(())
    }
}
