//! Asks a person for a move in a teacher's game, at a menu of the legal ones. It touches nothing.

use super::story::field_in_words;
use super::{CHOOSE, Facts, Sight};
use crate::games::Question;
use crate::text::quoted;

/// More moves than this get no line each.
const MOST_LINES: usize = 40;

/// `names` are the seats'. It is `None` if there is nothing to decide.
pub(crate) fn prompt(facts: &Facts, question: Question<'_>, names: &[String]) -> Option<String> {
    let name = names.get(question.seat).filter(|_| question.call == CHOOSE)?;
    let sight = Sight { view: &facts.view, bytes: question.view };
    let fields = sight.values().into_iter().map(|field| format!("\n  {}", field_in_words(field, usize::MAX)));
    let has_names = sight.legal().any(|chosen| facts.move_names.contains_key(&chosen));
    let line =
        |chosen| format!("\n{chosen:>5}  {}", facts.move_names.get(&chosen).map_or("", String::as_str));
    let menu = match has_names && sight.legal_count() <= MOST_LINES {
        true => format!("Your moves:{}", sight.legal().map(line).collect::<String>()),
        false => format!("Your moves: {}.", facts.list_moves(sight.legal())),
    };
    let how = if has_names { "its number or its name" } else { "one" };
    Some(format!(
        "\n{name}, in seat {}, you see:{}\n{menu}\nType {how}",
        question.seat,
        fields.collect::<String>()
    ))
}

/// Takes a legal move's number, its name, or a start of its name that no other legal one has.
pub(crate) fn reply(
    facts: &Facts,
    question: Question<'_>,
    typed: &str,
    answer: &mut [u8],
) -> Result<(), String> {
    let sight = Sight { view: &facts.view, bytes: question.view };
    let wanted = typed.trim().to_lowercase();
    let only = |fits: &dyn Fn(&str) -> bool| {
        let is_meant =
            |chosen: &i32| facts.move_names.get(chosen).is_some_and(|name| fits(&name.to_lowercase()));
        let meant: Vec<i32> = sight.legal().filter(is_meant).collect();
        meant.first().copied().filter(|_| meant.len() == 1 && !wanted.is_empty())
    };
    let chosen = match wanted.parse::<i32>() {
        Ok(number) => sight.legal().find(|&legal| legal == number),
        Err(_) => only(&|name| name == wanted).or(only(&|name| name.starts_with(&wanted))),
    };
    let chosen = chosen.ok_or_else(|| {
        format!("{} is none of your moves: {}", quoted(typed), facts.list_moves(sight.legal()))
    })?;
    answer[..4].copy_from_slice(&chosen.to_ne_bytes());
    Ok(())
}
