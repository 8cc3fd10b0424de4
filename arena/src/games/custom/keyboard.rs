//! Asks a person for a move in a teacher's game, at a menu of the legal ones. It touches nothing.

use super::story::field_in_words;
use super::{CHOOSE, Facts, Sight};
use crate::games::Question;
use crate::text::quoted;

/// More moves than this are given only by their numbers.
const MOST_NAMED: usize = 120;
/// A longer menu gets several columns, so that the view stays on a screen of `WIDTH` characters.
const SHORT_MENU: usize = 8;
const WIDTH: usize = 80;

fn named_moves(facts: &Facts, sight: Sight<'_>) -> String {
    let name = |chosen| facts.move_names.get(&chosen).map_or("", String::as_str);
    let cells = Vec::from_iter(sight.legal().map(|chosen| format!("{chosen:>5}  {}", name(chosen))));
    let width = cells.iter().map(|cell| cell.chars().count() + 1).max().unwrap_or(1);
    let columns = cells.len().div_ceil(SHORT_MENU).min(WIDTH / width).max(1);
    let row = |cells: &[String]| String::from_iter(cells.iter().map(|cell| format!("{cell:width$}")));
    cells.chunks(columns).map(|cells| format!("\n{}", row(cells).trim_end())).collect()
}

/// `names` are the seats'. It is `None` if there is nothing to decide.
pub(crate) fn prompt(facts: &Facts, question: Question<'_>, names: &[String]) -> Option<String> {
    let name = names.get(question.seat).filter(|_| question.call == CHOOSE)?;
    let sight = Sight { view: &facts.view, bytes: question.view };
    let fields = sight.values().into_iter().map(|field| format!("\n  {}", field_in_words(field, usize::MAX)));
    let has_names = sight.legal().any(|chosen| facts.move_names.contains_key(&chosen));
    let menu = match has_names && sight.legal_count() <= MOST_NAMED {
        true => format!("Your moves:{}", named_moves(facts, sight)),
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
