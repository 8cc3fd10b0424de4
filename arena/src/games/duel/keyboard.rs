//! A person's turn in a duel.

use plugin_api::abi::duel::{DuelAnswer, DuelFields};

use super::CHOOSE;
use super::story::nested;
use crate::games::Question;
use crate::text::{grouped, whole};

/// A branch with more leaves than this is only summed up.
const MOST_SHOWN: usize = 256;

fn fields(question: Question<'_>) -> DuelFields {
    bytemuck::pod_read_unaligned(&question.view[..size_of::<DuelFields>()])
}

pub(super) fn prompt(question: Question<'_>, names: &[String]) -> Option<String> {
    let DuelFields { depth, branches, level, node, .. } =
        Some(fields(question)).filter(|_| question.call == CHOOSE)?;
    let (all, width) = (
        bytemuck::pod_collect_to_vec::<u8, u32>(&question.view[size_of::<DuelFields>()..]),
        branches.pow(depth - level) as usize,
    );
    let below = all[node as usize * width..][..width].chunks(width / branches as usize).enumerate().map(
        |(branch, leaves)| match leaves.len() {
            ..=MOST_SHOWN => format!("  {branch}: {}\n", nested(leaves, branches as usize)),
            count => format!(
                "  {branch}: {} leaves, with a mean of {}\n",
                grouped(count as u64),
                leaves.iter().map(|&leaf| u64::from(leaf)).sum::<u64>() / count as u64
            ),
        },
    );
    let aim = if level % 2 == 0 { "much" } else { "little" };
    Some(format!("{}{}, you want {aim} damage. Your branch", below.collect::<String>(), names[question.seat]))
}

pub(super) fn reply(question: Question<'_>, typed: &str, answer: &mut [u8]) -> Result<(), String> {
    let branch = whole(typed, 0..=u64::from(fields(question).branches - 1))? as i32;
    answer.copy_from_slice(bytemuck::bytes_of(&DuelAnswer { branch, drew: 0, leaves_read: 0 }));
    Ok(())
}
