//! The `arena` program: the list of its commands, and the choice among them. It reads the program's arguments.

use std::ffi::{OsStr, OsString};
use std::os::unix::ffi::OsStrExt;
use std::process::ExitCode;

use clap::{CommandFactory, Parser};
use clap_complete::Shell;

use super::{
    Console, Result, check, collect, compare, doctor, duel, evolve, exit, help, init, list, marks, maze, new,
    past_run, play, room, serve, submit, test, tournament, watch,
};
use crate::actions::serve::HELPER_ARGUMENT;

const EXAMPLES: &str = "\
Examples:
  arena new mine --class DIR       start a strategy; then arena test, and arena submit
  arena --tournament plugins/      rank every strategy in a folder
  arena serve DIR --roster FILE    let a class hand in with only a browser
  arena help collect               from a course platform's download; then tournament, and marks
  arena play hero bully crazy      watch one game, shot by shot
  arena help tournament            a command's flags and examples";

const COMPLETIONS_EXAMPLES: &str = "\
Examples:
  echo 'source <(arena completions bash)' >> ~/.bashrc
  arena completions fish > ~/.config/fish/completions/arena.fish";

/// Runs class tournaments between strategies in Java, Python, Rust and C
#[derive(Parser)]
#[command(name = "arena", version, after_help = EXAMPLES, args_override_self = true, max_term_width = 110)]
#[command(override_usage = "arena <COMMAND> [OPTIONS]\n       arena --tournament <DIR> [OPTIONS]")]
enum Command {
    New(new::New),
    Test(test::Test),
    Check(check::Check),
    Compare(compare::Compare),
    #[cfg(feature = "spoilers")]
    Coach(super::coach::Coach),
    Submit(submit::Submit),
    Play(play::Play),
    #[cfg(feature = "spoilers")]
    Solve(super::solve::Solve),
    Serve(serve::Serve),
    Init(init::Init),
    Collect(collect::Collect),
    List(list::List),
    Tournament(Box<tournament::Tournament>),
    Watch(watch::Watch),
    Merge(tournament::Merge),
    Marks(marks::Marks),
    Report(past_run::Report),
    Replay(past_run::Replay),
    Explain(past_run::Explain),
    Verify(past_run::Verify),
    Evolve(evolve::Evolve),
    Room(room::Room),
    Duel(duel::Duel),
    Maze(maze::Harness),
    Doctor(doctor::Doctor),
    /// Print a shell's completions for arena
    #[command(after_help = COMPLETIONS_EXAMPLES)]
    Completions {
        shell: Shell,
    },
}

/// Runs the `arena` command.
pub fn main() -> ExitCode {
    exit::status_of(|| {
        let words: Vec<OsString> = std::env::args_os().collect();
        if let [_, first, name] = &words[..] {
            if first == HELPER_ARGUMENT {
                return serve::help_a_server(&name.to_string_lossy());
            }
        }
        let words = help::with_help_flag(with_subcommand(words));
        exit::parse_with::<Command>(help::fitted(Command::command(), &words), words)?.run()
    })
}

impl Command {
    fn run(self) -> Result {
        let console = &mut Console::open()?;
        match self {
            Self::New(command) => command.run(console),
            Self::Test(command) => command.run(console),
            Self::Check(command) => command.run(console),
            Self::Compare(command) => command.run(console),
            #[cfg(feature = "spoilers")]
            Self::Coach(command) => command.run(console),
            Self::Submit(command) => command.run(console),
            Self::Play(command) => command.run(console),
            #[cfg(feature = "spoilers")]
            Self::Solve(command) => command.run(console),
            Self::Serve(command) => command.run(console),
            Self::Init(command) => command.run(console),
            Self::Collect(command) => command.run(console),
            Self::List(command) => command.run(console),
            Self::Tournament(command) => command.run(console),
            Self::Watch(command) => command.run(console),
            Self::Merge(command) => command.run(console),
            Self::Marks(command) => command.run(console),
            Self::Report(command) => command.run(console),
            Self::Replay(command) => command.run(console),
            Self::Explain(command) => command.run(console),
            Self::Verify(command) => command.run(console),
            Self::Evolve(command) => command.run(console),
            Self::Room(command) => command.run(console),
            Self::Duel(command) => command.run(console),
            Self::Maze(command) => command.run(console),
            Self::Doctor(command) => command.run(console),
            Self::Completions { shell } => {
                let mut script = Vec::new();
                clap_complete::generate(shell, &mut Self::command(), "arena", &mut script);
                console.bytes(&script)
            }
        }
    }
}

/// Turns `--tournament`, wherever it stands among the flags, into the subcommand.
fn with_subcommand(mut words: Vec<OsString>) -> Vec<OsString> {
    let starts_with_a_flag = words.get(1).is_some_and(|first| first.as_bytes().starts_with(b"-"));
    let is_tournament =
        |word: &OsString| word == "--tournament" || word.as_bytes().starts_with(b"--tournament=");
    if let Some(index) = words.iter().position(is_tournament).filter(|_| starts_with_a_flag) {
        let word = words.remove(index);
        if let Some(folder) = word.as_bytes().strip_prefix(b"--tournament=") {
            words.insert(index, OsStr::from_bytes(folder).to_owned());
        }
        words.insert(1, "tournament".into());
    }
    words
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_flags_are_consistent() {
        Command::command().debug_assert();
    }

    #[test]
    fn each_command_is_in_one_group_of_the_help() {
        for command in Command::command().get_subcommands() {
            let names = help::GROUPS.iter().flat_map(|(_, names)| names.split(' '));
            assert_eq!(names.filter(|&name| name == command.get_name()).count(), 1, "{command}");
        }
    }
}
