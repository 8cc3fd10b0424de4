//! Fits the help to its reader: the commands in groups, one game's flags, and no spoilers that the class has
//! switched off. It reads the class's settings.

use std::ffi::OsString;

use clap::Command;

use crate::actions::lookup::surrounding_class;
use crate::classroom::settings::value;
use crate::classroom::settings::values::{FromText, GameChoice};
use crate::games::{self, Info, custom};
use crate::text::listed;

/// Each heading, and its commands in the order in which they are needed.
pub(super) const GROUPS: [(&str, &str); 4] = [
    ("Commands for students", "new test check compare coach submit doctor"),
    (
        "Commands for teachers",
        "serve init collect list watch tournament marks report explain replay verify merge evolve",
    ),
    ("Commands for single games", "play solve duel maze room"),
    ("Other commands", "completions help"),
];
const SPOILERS: [&str; 2] = ["solve", "coach"];

/// Turns `help COMMAND --game GAME` into `COMMAND --game GAME --help`, since clap's `help` takes no flags.
pub(super) fn with_help_flag(mut words: Vec<OsString>) -> Vec<OsString> {
    if words.get(1).is_some_and(|first| first == "help") && words.len() > 3 && game_flag(&words).is_some() {
        words.remove(1);
        words.push("--help".into());
    }
    words
}

/// `arena` as it is, unless `words` ask for help.
pub(super) fn fitted(arena: Command, words: &[OsString]) -> Command {
    if words.len() > 1 && !words.iter().any(|word| ["help", "--help", "-h"].iter().any(|help| word == help)) {
        return arena;
    }
    let class = surrounding_class(words.get(2..).unwrap_or_default());
    let game = game_flag(words).and_then(|name| FromText::from_text(name).ok());
    // A teacher's rules have no flags of their own, so the help needn't load them.
    let game = match game.or(value(&class.game).ok().flatten()) {
        Some(GameChoice::Builtin(game)) => game,
        Some(GameChoice::Rules(_)) => custom::ANY_STRATEGY,
        None => games::default_game(),
    };
    let hides_spoilers = class.allow_spoiler("").is_err();
    let list = grouped_commands(&arena, hides_spoilers);
    arena
        .help_template(format!(
            "{{about-with-newline}}\n{{usage-heading}} {{usage}}\n\n{list}{}\n{{options}}{{after-help}}",
            heading("Options")
        ))
        .mut_subcommands(|command| for_game(command, game))
}

fn game_flag(words: &[OsString]) -> Option<&str> {
    let words: Vec<&str> = words.iter().filter_map(|word| word.to_str()).collect();
    let separate = words.windows(2).rfind(|pair| pair[0] == "--game").map(|pair| pair[1]);
    separate.or(words.iter().find_map(|word| word.strip_prefix("--game=")))
}

fn heading(text: &str) -> String {
    let style = *clap::builder::Styles::styled().get_header();
    format!("{style}{text}:{style:#}")
}

fn grouped_commands(arena: &Command, hides_spoilers: bool) -> String {
    let style = arena.get_styles().get_literal();
    let mut text = String::new();
    for (title, names) in GROUPS {
        text += &format!("{}\n", heading(title));
        for name in names.split(' ').filter(|name| !(hides_spoilers && SPOILERS.contains(name))) {
            // clap adds its own command, help, only once it parses.
            let about = match arena.find_subcommand(name).and_then(Command::get_about) {
                Some(about) => about.to_string(),
                None if name == "help" => "Show a command's flags and examples".to_owned(),
                None => continue,
            };
            text += &format!("  {style}{name:<12}{style:#} {about}\n");
        }
        text += "\n";
    }
    text
}

/// Hides the other games' flags, which still work, and says how to see them.
fn for_game(mut command: Command, game: &'static Info) -> Command {
    let has = |command: &Command, name: &str| command.get_arguments().any(|flag| flag.get_id() == name);
    let options: Vec<&str> = games::all()
        .into_iter()
        .flat_map(|game| game.options)
        .map(|option| option.name)
        .filter(|name| has(&command, name))
        .collect();
    if options.is_empty() || !has(&command, "game") {
        return command;
    }
    for name in options {
        let is_own = game.options.iter().any(|option| option.name == name);
        command = command.mut_arg(name, |flag| flag.hide(!is_own).help_heading(game.title));
    }
    let others: Vec<&str> =
        games::all().into_iter().map(|other| other.name).filter(|&name| name != game.name).collect();
    let note = format!(
        "The flags for {} are shown. For those of {}: arena {} --game GAME --help",
        if game.name == custom::STRATEGY { "a teacher's own game" } else { game.name },
        listed(&others, "or"),
        command.get_name()
    );
    let examples = command.get_after_help().map(ToString::to_string).unwrap_or_default();
    command.after_help(format!("{note}\n\n{examples}"))
}
