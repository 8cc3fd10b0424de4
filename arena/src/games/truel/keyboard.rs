//! Words the question for a person's turn in a truel, and parses their answer. It touches nothing.

use plugin_api::abi::truel::{AIR, TruelAnswer, TruelFields};
use plugin_api::truel::TruelStatus;

use super::rules::SHOOT;
use crate::games::Question;
use crate::text::{counted, listed, quoted};

pub(super) fn prompt(question: Question<'_>, names: &[String]) -> Option<String> {
    let status = TruelStatus::from(bytemuck::pod_read_unaligned::<TruelFields>(question.view));
    let bullets = status
        .bullets_left(question.seat)
        .map_or(String::new(), |left| format!(", with {} left", counted(left.into(), "bullet", "bullets")));
    let targets = status
        .opponents(question.seat)
        .map(|seat| format!("{seat} ({}, {:.0}%)", names[seat], 100.0 * status.marksmanship(seat)));
    let targets: Vec<String> = targets.chain(["air".to_owned()]).collect();
    (question.call == usize::from(SHOOT))
        .then(|| format!("Your shot, {}{bullets}. Aim at {}", names[question.seat], listed(&targets, "or")))
}

pub(super) fn reply(_question: Question<'_>, typed: &str, answer: &mut [u8]) -> Result<(), String> {
    let target = match typed.to_lowercase().as_str() {
        "a" | "air" => AIR,
        "0" => 0,
        "1" => 1,
        "2" => 2,
        _ => return Err(format!("{} is no target; type a seat's number, or air", quoted(typed))),
    };
    answer.copy_from_slice(bytemuck::bytes_of(&TruelAnswer { target, drew: 0 }));
    Ok(())
}
