//! Words the question for a person's turn in a duel, and parses their answer. It touches nothing.

use plugin_api::abi::duel::{DuelAnswer, DuelFields};

use super::state::CHOOSE;
use super::story::nested;
use crate::games::Question;
use crate::text::{grouped, whole_number};

/// A branch with more leaves than this is shown only as their count and mean.
const MOST_SHOWN: usize = 256;

fn fields(question: Question<'_>) -> DuelFields {
    bytemuck::pod_read_unaligned(&question.view[..size_of::<DuelFields>()])
}

pub(super) fn prompt(question: Question<'_>, names: &[String]) -> Option<String> {
    let DuelFields { depth, branches, level, node, .. } =
        Some(fields(question)).filter(|_| question.call == CHOOSE)?;
    let all: Vec<u32> = bytemuck::pod_collect_to_vec(&question.view[size_of::<DuelFields>()..]);
    let width = branches.pow(depth - level) as usize;
    let below = &all[node as usize * width..][..width];
    let mut lines = String::new();
    for (branch, leaves) in below.chunks(width / branches as usize).enumerate() {
        let count = leaves.len() as u64;
        let mean = leaves.iter().map(|&leaf| u64::from(leaf)).sum::<u64>() / count;
        lines += &match leaves.len() {
            ..=MOST_SHOWN => format!("  {branch}: {}\n", nested(leaves, branches as usize)),
            _ => format!("  {branch}: {} leaves, with a mean of {mean}\n", grouped(count)),
        };
    }
    let aim = if level % 2 == 0 { "much" } else { "little" };
    Some(format!("{lines}{}, you want {aim} damage. Your branch", names[question.seat]))
}

pub(super) fn reply(question: Question<'_>, typed: &str, answer: &mut [u8]) -> Result<(), String> {
    let branch = whole_number(typed, 0..=u64::from(fields(question).branches - 1))? as i32;
    answer.copy_from_slice(bytemuck::bytes_of(&DuelAnswer { branch, drew: 0, leaves_read: 0 }));
    Ok(())
}
