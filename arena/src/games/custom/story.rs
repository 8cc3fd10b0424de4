//! Tells a teacher's game in words and pictures, and hides what the audience may not see. It is pure.
//!
//! All text from the rules is made safe to show here.

use serde_json::{Value, json};

use super::{Facts, Sight};
use crate::games::{Audience, SeatSet};
use crate::text::{listed, printable};

const MOST_SENTENCE: usize = 400;
const MOST_ROWS: usize = 50;
const MOST_COLUMNS: usize = 160;
/// What stands for each seat's counter in a terminal.
const COUNTERS: [&str; 6] = ["X", "O", "+", "#", "%", "&"];
/// In a line of the story, a longer list shows only its end.
const ITEMS_TOLD: usize = 64;

/// One step of a game.
#[derive(Default)]
pub(crate) struct Event {
    /// It is 0 for the setting up, which has no moves.
    pub step: usize,
    pub moves: Vec<PlayedMove>,
    /// The seats that have forfeited since the step before.
    pub forfeits: SeatSet,
    pub sentence: String,
    pub picture: String,
    /// They are there once the game is over.
    pub scores: Vec<f64>,
}

pub(crate) struct PlayedMove {
    pub seat: usize,
    pub chosen: i32,
    /// The bytes of the [`Sight`] that it was chosen from.
    pub sight: Vec<u8>,
}

pub(crate) fn introduce(facts: &Facts, audience: &Audience) -> Vec<String> {
    let seats = audience.names.iter().enumerate().map(|(seat, name)| format!("  Seat {seat}: {name}."));
    let opening = format!("{}, among {}.", facts.title, listed(&audience.names, "and"));
    [opening].into_iter().chain(seats).chain([String::new()]).collect()
}

/// Puts each seat's own word in the place of `@0`, `@1` and so on.
fn with_seats(text: &str, words: &[impl AsRef<str>]) -> String {
    let mut parts = text.split('@');
    let start = parts.next().unwrap_or_default().to_owned();
    parts.fold(start, |text, part| {
        match part.get(..1).and_then(|digit| words.get(digit.parse::<usize>().ok()?)) {
            Some(word) => text + word.as_ref() + &part[1..],
            None => text + "@" + part,
        }
    })
}

fn rows(picture: &str) -> impl Iterator<Item = String> {
    let rows = picture.trim_end().lines().skip_while(|row| row.is_empty());
    rows.take(MOST_ROWS).map(|row| printable(row.trim_end(), MOST_COLUMNS))
}

/// As in `pile = 17`. A list shows no more than its last `most` items.
pub(super) fn field_in_words((name, value): (&str, Value), most: usize) -> String {
    let Value::Array(items) = value else { return format!("{name} = {value}") };
    let left_out = items.len().saturating_sub(most);
    let shown = items[left_out..].iter().map(Value::to_string);
    let shown: Vec<String> = (left_out > 0).then(|| "…".to_owned()).into_iter().chain(shown).collect();
    format!("{name} = [{}]", shown.join(", "))
}

pub(crate) fn tell(facts: &Facts, event: &Event, audience: &Audience) -> String {
    let names = &audience.names;
    let is_spectator = audience.confides == SeatSet::first(facts.seats);
    let may_know_all = is_spectator || !facts.has_secrets || !event.scores.is_empty();
    let forfeit =
        |seat: usize| format!("{} forfeits, so its moves are drawn at random from here.", names[seat]);
    let mut lines: Vec<String> = event.forfeits.map(forfeit).collect();
    let sentence = with_seats(&printable(event.sentence.trim(), MOST_SENTENCE), names);
    let may_know = |seat: usize| may_know_all || audience.confides.has(seat);
    // The sentence is public, and says more of a secret move than that it was made.
    for PlayedMove { seat, chosen, sight } in
        event.moves.iter().filter(|played| may_know(played.seat) || sentence.is_empty())
    {
        let (name, chosen) = (&names[*seat], facts.move_name(*chosen));
        let values = Sight { view: &facts.view, bytes: sight }.values();
        // A page has the views beside the words.
        lines.push(if is_spectator && audience.needs_pictures && !values.is_empty() {
            let view: Vec<String> =
                values.into_iter().map(|field| field_in_words(field, ITEMS_TOLD)).collect();
            format!("{name} plays {chosen}, seeing {}.", view.join(", "))
        } else if may_know(*seat) {
            format!("{name} plays {chosen}.")
        } else {
            format!("{name} has moved.")
        });
    }
    lines.extend(Some(sentence).filter(|sentence| !sentence.is_empty()));
    if may_know_all && lines.is_empty() && rows(&event.picture).next().is_some() {
        lines.push("The game is set up.".into());
    }
    if audience.needs_pictures {
        let picture = rows(&event.picture).filter(|_| may_know_all);
        lines.extend(picture.map(|row| format!("  {}", with_seats(&row, &COUNTERS))));
        for (index, line) in lines.iter_mut().enumerate() {
            let number =
                if index == 0 && event.step > 0 { format!("{}.", event.step) } else { String::new() };
            *line = format!("{number:>5} {line}");
        }
    }
    if !event.scores.is_empty() {
        let scores = names.iter().zip(&event.scores).map(|(name, score)| format!("{name} scores {score}"));
        lines.push(format!("\n{}.", listed(&Vec::from_iter(scores), "and")));
    }
    lines.join("\n")
}

/// What a page draws after these events: the latest picture, and each move's seat, name and view.
pub(crate) fn scene(facts: &Facts, events: &[Event]) -> Value {
    let Some(last) = events.last() else { return Value::Null };
    // Only after a forfeit are there several events, and then the first has the moves that entries chose.
    let moves = events.iter().flat_map(|event| &event.moves).take(2 * facts.seats).map(|played| {
        let values = Sight { view: &facts.view, bytes: &played.sight }.values();
        json!([played.seat, facts.move_name(played.chosen), values])
    });
    json!({"picture": Vec::from_iter(rows(&last.picture)), "moves": Vec::from_iter(moves)})
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_seats_mark_is_replaced() {
        assert_eq!(with_seats("@1@0, me@home, @7 @é@", &["a@1", "b"]), "ba@1, me@home, @7 @é@");
    }
}
