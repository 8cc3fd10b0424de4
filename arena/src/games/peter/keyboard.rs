//! Words the question for a person's turn in Schwarzer Peter, and parses their answer, in which cards count from 1.

use plugin_api::abi::peter::{PeterAnswer, PeterFields};

use super::rules::{ARRANGE, DRAW};
use super::story::cards;
use crate::games::Question;
use crate::text::{quoted, whole_number};

/// The fields, with the sizes of the seat's own hand and of the giver's.
fn read(question: Question<'_>) -> (PeterFields, usize, u8) {
    let fields: PeterFields = bytemuck::pod_read_unaligned(&question.view[..size_of::<PeterFields>()]);
    (fields, fields.hand_sizes[question.seat].into(), fields.hand_sizes[usize::from(fields.giver)])
}

pub(super) fn prompt(question: Question<'_>, names: &[String]) -> Option<String> {
    let (fields, own, offered) = read(question);
    let holds = format!("{}, you hold {}.", names[question.seat], cards(&fields.hand[..own]));
    let drawer = &names[usize::from(fields.drawer)];
    let giver = &names[usize::from(fields.giver)];
    match question.call {
        ARRANGE => Some(format!(
            "{holds} {drawer} is about to draw. Press Enter to keep this order, or type another, such as 2 1 3"
        )),
        DRAW => Some(format!("{holds} Draw one of {giver}'s cards, from 1 to {offered}")),
        _ => None,
    }
}

pub(super) fn reply(question: Question<'_>, typed: &str, answer: &mut [u8]) -> Result<(), String> {
    let (fields, own, offered) = read(question);
    let mut reply = PeterAnswer { hand: fields.hand, position: 0, drew: 0, reserved: 0 };
    if question.call == DRAW {
        reply.position = whole_number(typed, 1..=offered.into())? as i32 - 1;
    } else if !typed.is_empty() {
        let digits = typed.chars().filter(|&digit| !" ,".contains(digit));
        let order: Option<Vec<usize>> = digits.map(|digit| Some(digit.to_digit(10)? as usize)).collect();
        let order = order.filter(|order| order.len() == own && (1..=own).all(|place| order.contains(&place)));
        let order = order
            .ok_or_else(|| format!("{} is no order; type each number from 1 to {own} once", quoted(typed)))?;
        reply.hand.iter_mut().zip(order).for_each(|(card, place)| *card = fields.hand[place - 1]);
    }
    answer.copy_from_slice(bytemuck::bytes_of(&reply));
    Ok(())
}
