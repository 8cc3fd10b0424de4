//! `arena duel`: the classroom exercise.

use std::io::{self, Read};

use clap::{Arg, ArgAction, ArgMatches, Command};
use rand::Rng as _;

use super::{Console, Failure, Result, prompt};
use crate::engine::Seed;
use crate::games::duel::exercise::{Exercise, Leaves, MAX_DAMAGE, read_id, read_range};
use crate::text::{decoded, quoted, whole};

const MAX_INPUT: u64 = 4096;

const EXAMPLES: &str = "\
Examples:
  arena duel                                   asks for the id and the range
  echo 17301106 1 30 | arena duel --seed 1
  arena duel --id 17301106 --leaves 19,22,9,2,26,16,16,27,16
  arena duel --turns 2 --branches 2 --life 30 --range 5 20";

pub(super) fn command() -> Command {
    let flag = |name: &'static str, value: &'static str, help: &'static str| {
        Arg::new(name).long(name).value_name(value).help(help).allow_hyphen_values(true)
    };
    Command::new("duel")
        .about("The alpha-beta exercise: search a tree, and count the leaves that it takes")
        .arg(flag(
            "id",
            "ID",
            "8 digits: the first is the turns, the third the branches, and the last two, reversed, the life",
        ))
        .arg(
            flag("range", "MIN", "The least and the greatest damage").value_names(["MIN", "MAX"]).num_args(2),
        )
        .arg(flag("turns", "N", "Turns for each side, in place of the id's"))
        .arg(flag("branches", "N", "Branches at each node, in place of the id's"))
        .arg(flag("life", "N", "The defender's life, in place of the id's"))
        .arg(flag("leaves", "LIST", "The leaves from left to right, as in 19,22,9 [default: random]"))
        .arg(flag("seed", "SEED", "Makes random leaves repeatable"))
        .args(cfg!(feature = "spoilers").then(|| {
            Arg::new("explain")
                .long("explain")
                .action(ArgAction::SetTrue)
                .help("Draw the tree, with alpha and beta at each node")
        }))
        .after_help(EXAMPLES)
}

pub(super) fn run(matches: &ArgMatches, console: &mut Console) -> Result {
    let exercise = read(matches).map_err(Failure::Usage)?;
    console.stream(|out| exercise.write(out))?;
    if cfg!(feature = "spoilers") && matches.get_flag("explain") {
        console.lines([String::new()].into_iter().chain(exercise.explain()))?;
    }
    Ok(())
}

fn read(matches: &ArgMatches) -> Result<Exercise, String> {
    let text = |name| matches.get_one::<String>(name).cloned();
    let number = |name, most| {
        text(name)
            .map(|text| whole(&text, 0..=most).map_err(|problem| format!("--{name}: {problem}")))
            .transpose()
    };
    let given = [number("turns", 1000)?, number("branches", 1_000_000)?, number("life", 1_000_000_000)?];
    let (mut id, mut range) =
        (text("id"), matches.get_many::<String>("range").into_iter().flatten().cloned().collect::<Vec<_>>());

    let needs_id = id.is_none() && given.iter().all(Option::is_none);
    let needs_range = range.is_empty() && (needs_id || text("leaves").is_none());
    let mut typed = input(needs_id, needs_range)?.into_iter();
    if needs_id {
        id = Some(typed.next().ok_or("there is no student id; give it on the first line, or with --id")?);
    }
    range.extend(typed.by_ref().take(if needs_range { 2 } else { 0 }));
    if let Some(extra) = typed.next() {
        return Err(format!(
            "the input has an extra value, {}; give only the id, and the least and the greatest damage",
            quoted(&extra)
        ));
    }

    let from_id = id.map(|id| read_id(id.trim())).transpose()?;
    let [Some(turns), Some(branches), Some(life)] =
        [0, 1, 2].map(|index| given[index].map(|number| number as usize).or(from_id.map(|id| id[index])))
    else {
        return Err("without an id, give all of --turns, --branches and --life".into());
    };
    let range = match &range[..] {
        [least, greatest] => read_range(least, greatest)?,
        [] if text("leaves").is_some() => (0, MAX_DAMAGE),
        _ => {
            return Err(
                "the range is missing a value; give the least and the greatest damage, as in 1 30".into()
            );
        }
    };
    let seed = text("seed").map_or(Ok(Seed::random()), |seed| seed.parse())?;
    let leaves = text("leaves").map(|list| given_leaves(&list)).transpose()?;
    Exercise::new(
        [turns, branches, life],
        range,
        leaves.map_or(Leaves::Random(seed.generator("leaves").next_u64()), Leaves::Given),
    )
}

/// The list may be pasted from the second line of the output, full stop and all.
fn given_leaves(list: &str) -> Result<Vec<u32>, String> {
    let words = list.trim().trim_end_matches('.').split([',', ' ', ';']).filter(|word| !word.is_empty());
    words
        .map(|word| {
            whole(word, 0..=MAX_DAMAGE.into())
                .map(|leaf| leaf as u32)
                .map_err(|problem| format!("--leaves: {problem}"))
        })
        .collect()
}

/// The words that were typed or piped in.
fn input(needs_id: bool, needs_range: bool) -> Result<Vec<String>, String> {
    let mut words = Vec::new();
    if prompt::has_terminal() {
        let questions = [
            (needs_id, "Enter your student id:", 1),
            (needs_range, "Minimum and Maximum value for the range of negative HP:", 2),
        ];
        let mut wanted = 0;
        for (_, question, count) in questions.into_iter().filter(|(is_needed, ..)| *is_needed) {
            wanted += count;
            while words.len() < wanted {
                let Ok(line) = prompt::ask(question, None, |line| Ok(line.to_owned())) else {
                    return Ok(words);
                };
                words.extend(line.split_whitespace().map(str::to_owned));
            }
        }
    } else if needs_id || needs_range {
        let mut bytes = Vec::new();
        if !io::stdin()
            .take(MAX_INPUT + 1)
            .read_to_end(&mut bytes)
            .is_ok_and(|count| count as u64 <= MAX_INPUT)
        {
            return Err(format!(
                "the input can't be read, or is over {MAX_INPUT} bytes; give only the id and the range"
            ));
        }
        words.extend(decoded(&bytes).split_whitespace().map(str::to_owned));
    }
    Ok(words)
}
