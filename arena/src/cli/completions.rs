//! `arena completions`.

use clap::{Arg, ArgMatches, Command, value_parser};
use clap_complete::Shell;

use super::{Console, Result};

const EXAMPLES: &str = "\
Examples:
  echo 'source <(arena completions bash)' >> ~/.bashrc
  arena completions fish > ~/.config/fish/completions/arena.fish";

pub(super) fn command() -> Command {
    Command::new("completions")
        .about("Print a shell's completions for arena")
        .arg(Arg::new("shell").value_name("SHELL").required(true).value_parser(value_parser!(Shell)))
        .after_help(EXAMPLES)
}

pub(super) fn run(matches: &ArgMatches, console: &mut Console) -> Result {
    let mut script = Vec::new();
    clap_complete::generate(
        *matches.get_one::<Shell>("shell").expect("clap requires it"),
        &mut super::command(),
        "arena",
        &mut script,
    );
    console.bytes(&script)
}
