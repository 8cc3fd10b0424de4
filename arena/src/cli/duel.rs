//! `arena duel`, the classroom exercise. It takes the tree from flags or from standard input, and prints its search.

use std::io::{self, Read};

use clap::{ArgAction, Args};
use rand::Rng as _;

use super::flags::FlagKind;
use super::{Console, Failure, Result, prompt};
use crate::classroom::settings::values::Count;
use crate::classroom::settings::{Setting, value};
use crate::engine::Seed;
use crate::games::duel::exercise::{Exercise, Leaves, MAX_DAMAGE, read_id, read_range};
use crate::text::{decoded, quoted, whole_number};

const MAX_INPUT: u64 = 4096;

const EXAMPLES: &str = "\
Examples:
  arena duel                                   asks for the id and the range
  echo 17301106 1 30 | arena duel --seed 1
  arena duel --id 17301106 --leaves 19,22,9,2,26,16,16,27,16
  arena duel --turns 2 --branches 2 --life 30 --range 5 20";

/// The alpha-beta exercise: search a tree, and count the leaves that it takes
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Duel {
    /// 8 digits: the first is the turns, the third the branches, and the last two, reversed, the life
    #[arg(long, takes = "ID")]
    id: Option<String>,
    /// The least and the greatest damage
    #[arg(long, num_args = 2, action = ArgAction::Set, value_names = ["MIN", "MAX"], allow_hyphen_values = true)]
    range: Vec<String>,
    /// Turns for each side, in place of the id's
    #[arg(long, takes = "N")]
    turns: Option<Setting<Count<0, 1000>>>,
    /// Branches at each node, in place of the id's
    #[arg(long, takes = "N")]
    branches: Option<Setting<Count<0, 1_000_000>>>,
    /// The defender's life, in place of the id's
    #[arg(long, takes = "N")]
    life: Option<Setting<Count<0, 1_000_000_000>>>,
    /// The leaves from left to right, as in 19,22,9 [default: random]
    #[arg(long, takes = "LIST")]
    leaves: Option<String>,
    /// Makes random leaves repeatable
    #[arg(long, takes = "SEED")]
    seed: Option<String>,
    /// Draw the tree, with alpha and beta at each node
    #[cfg(feature = "spoilers")]
    #[arg(long)]
    explain: bool,
}

impl Duel {
    pub fn run(self, console: &mut Console) -> Result {
        #[cfg(feature = "spoilers")]
        if self.explain {
            crate::actions::lookup::surrounding_class(&[]).allow_spoiler("--explain")?;
        }
        let sizes = [
            value(&self.turns)?.map(|turns| turns.0),
            value(&self.branches)?.map(|branches| branches.0),
            value(&self.life)?.map(|life| life.0),
        ];
        let exercise = self.exercise(sizes).map_err(Failure::usage)?;
        console.stream(|out| exercise.write(out))?;
        #[cfg(feature = "spoilers")]
        if self.explain {
            console.lines([String::new()].into_iter().chain(exercise.explain()))?;
        }
        Ok(())
    }

    /// `sizes` are the turns, the branches and the life, where flags give them.
    fn exercise(&self, sizes: [Option<u64>; 3]) -> Result<Exercise, String> {
        let mut id = self.id.clone();
        let mut range = self.range.clone();
        let needs_id = id.is_none() && sizes.iter().all(Option::is_none);
        let needs_range = range.is_empty() && (needs_id || self.leaves.is_none());
        let mut typed = input(needs_id, needs_range)?.into_iter();
        if needs_id {
            id = Some(typed.next().ok_or("there is no student id; give it on the first line, or with --id")?);
        }
        range.extend(typed.by_ref().take(if needs_range { 2 } else { 0 }));
        if let Some(extra) = typed.next() {
            let fix = "give only the id, and the least and the greatest damage";
            return Err(format!("the input has an extra value, {}; {fix}", quoted(&extra)));
        }

        let from_id = id.map(|id| read_id(id.trim())).transpose()?;
        let size = |index: usize| sizes[index].map(|size| size as usize).or(from_id.map(|id| id[index]));
        let [Some(turns), Some(branches), Some(life)] = [0, 1, 2].map(size) else {
            return Err("without an id, give all of --turns, --branches and --life".into());
        };
        let range = match &range[..] {
            [least, greatest] => read_range(least, greatest)?,
            [] if self.leaves.is_some() => (0, MAX_DAMAGE),
            _ => Err("the range is missing a value; give the least and the greatest damage, as in 1 30")?,
        };
        let seed = self.seed.as_deref().map_or(Ok(Seed::random()), str::parse)?;
        let leaves = match &self.leaves {
            Some(list) => Leaves::Given(given_leaves(list)?),
            None => Leaves::Random(seed.generator("leaves").next_u64()),
        };
        Exercise::new([turns, branches, life], range, leaves)
    }
}

/// The list may be pasted from the second line of the output, full stop and all, or from a program, in brackets.
fn given_leaves(list: &str) -> Result<Vec<u32>, String> {
    let is_separator = |character: char| character.is_whitespace() || ",;[](){}".contains(character);
    let words = list.trim().trim_end_matches('.').split(is_separator).filter(|word| !word.is_empty());
    let leaves = words.map(|word| Ok(whole_number(word, 0..=MAX_DAMAGE.into())? as u32));
    leaves.collect::<Result<_, String>>().map_err(|problem| format!("--leaves: {problem}"))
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
        let read = io::stdin().take(MAX_INPUT + 1).read_to_end(&mut bytes);
        if !read.is_ok_and(|count| count as u64 <= MAX_INPUT) {
            return Err(format!(
                "the input can't be read, or is over {MAX_INPUT} bytes; give only the id and the range"
            ));
        }
        words.extend(decoded(&bytes).split_whitespace().map(str::to_owned));
    }
    Ok(words)
}
