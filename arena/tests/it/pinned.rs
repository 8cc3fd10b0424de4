//! What 1.0 did, and every later version must do: its seeded results, and its commands, flags and settings.
//! The expected values in `tests/pinned/` were recorded from 1.0's own programs.

use std::collections::BTreeSet;
use std::fs;

use crate::support::commands_in;
use crate::support::transcript::{self, check, pinned};

macro_rules! transcripts {
    ($($(#[$only:meta])? $test:ident: $file:literal,)*) => {
        const TRANSCRIPTS: &[&str] = &[$($file),*];
        $(
            $(#[$only])?
            #[test]
            fn $test() {
                check($file);
            }
        )*
    };
}

transcripts! {
    seeded_truels_are_the_same: "seeded-truel.txt",
    seeded_mazes_are_the_same: "seeded-maze.txt",
    seeded_duels_are_the_same: "seeded-duel.txt",
    seeded_games_of_peter_are_the_same: "seeded-peter.txt",
    the_tournament_flags_mean_the_same: "tournament.txt",
    the_settings_file_means_the_same: "settings-file.txt",
    the_students_commands_mean_the_same: "student.txt",
    the_teachers_commands_mean_the_same: "teacher.txt",
    the_servers_and_exercises_mean_the_same: "servers-and-exercises.txt",
    #[cfg(feature = "spoilers")]
    the_spoilers_are_the_same: "spoilers.txt",
}

#[test]
fn every_transcript_has_a_test() {
    for file in fs::read_dir(pinned("")).unwrap() {
        let name = file.unwrap().file_name().into_string().unwrap();
        assert!(!name.ends_with(".txt") || TRANSCRIPTS.contains(&name.as_str()), "{name}");
    }
}

/// Each command that the help lists, and each of its flags with its number of values, as in `arena duel --range 2`.
/// A value that may be left out counts as none.
fn flags_in_the_help() -> BTreeSet<String> {
    let lab = transcript::lab();
    let help = |command: &str| lab.shell(&format!("{command} --help")).succeeds().out;
    let subcommands = commands_in(&help("arena")).into_iter().map(|name| format!("arena {name}"));

    let mut found = BTreeSet::new();
    for command in subcommands.chain(["arena", "xserver", "xclients"].map(String::from)) {
        let mut text = help(&command);
        // Since 1.0, a command's help shows the flags of one game at a time.
        if text.contains("--game GAME --help") {
            text.extend(["maze", "duel", "peter"].map(|game| help(&format!("{command} --game {game}"))));
        }
        for line in text.lines().filter(|line| line.starts_with("      --") || line.starts_with("  -")) {
            let usage = line.trim_start().split("  ").next().unwrap();
            let values = usage.matches(" <").count();
            for flag in usage.split([' ', ',', '[']).filter(|word| word.starts_with('-')) {
                found.insert(format!("{command} {flag} {values}"));
            }
        }
        found.insert(command);
    }
    found
}

fn flags_of_the_release() -> Vec<String> {
    let list = fs::read_to_string(pinned("flags.list")).unwrap();
    assert!(!list.is_empty());
    list.lines().map(String::from).collect()
}

#[test]
fn the_help_still_lists_every_command_and_flag() {
    let listed = flags_in_the_help();
    if transcript::release_to_record().is_some() {
        fs::write(pinned("flags.list"), Vec::from_iter(listed.iter().cloned()).join("\n") + "\n").unwrap();
    }
    let is_built = |line: &str| {
        cfg!(feature = "spoilers")
            || !["arena solve", "arena coach", "arena duel --explain"]
                .iter()
                .any(|start| line.starts_with(start))
    };
    let mut missing = flags_of_the_release();
    missing.retain(|line| is_built(line) && !listed.contains(line));
    assert_eq!(missing, [""; 0]);
}

#[test]
fn the_transcripts_use_every_command_flag_and_key() {
    // A line that tries bad values shows that a flag is refused, and not what it means.
    let steps = TRANSCRIPTS.iter().flat_map(|name| transcript::read(name));
    let accepted = steps.filter(|step| step.status == 0 && !step.command.starts_with("refuses"));
    let script = accepted.map(|step| step.command.replace("\\\n", " ") + "\n").collect::<String>();
    let calls: Vec<String> =
        script.split(['\n', ';', '|', '&']).map(|call| format!(" {} ", call.replace('=', " "))).collect();
    let settings: String =
        transcript::read("settings-file.txt").into_iter().map(|step| step.command).collect();

    let mut unused = Vec::new();
    for line in flags_of_the_release() {
        let (command, flag) = match line.split_once(" -") {
            Some((command, rest)) => (command, format!("-{}", rest.split(' ').next().unwrap())),
            None => (line.as_str(), line.clone()),
        };
        // `flags_in_the_help` itself asks each command for its help.
        if ["-h", "--help"].contains(&flag.as_str()) {
            continue;
        }
        if !calls
            .iter()
            .any(|call| call.contains(&format!(" {command} ")) && call.contains(&format!(" {flag} ")))
        {
            unused.push(line.clone());
        }
        if let Some(key) = flag.strip_prefix("--").filter(|_| command == "arena tournament") {
            unused.extend((!settings.contains(&format!("'{key} = "))).then(|| format!("arena.toml: {key}")));
        }
    }
    assert_eq!(unused, [""; 0]);
}
