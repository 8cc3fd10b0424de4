//! Fills in a language's starter for a teacher's own game, with the view's fields. It is pure.
//!
//! A starter is source that its language's linters accept. Its line with `__FIELDS__` gives way to a line for each field,
//! and that with `__ABOUT__` to what is known of the game.

use crate::games::custom::{Facts, Field};
use crate::text::grouped;

/// A starter names no more moves than this.
const MOVES_NAMED: usize = 20;

/// How one language declares a view.
pub(super) struct Style {
    /// The words that no field can have as its name, with a space between them.
    pub keywords: &'static str,
    /// A field's line, given its name in this language.
    pub field: fn(&str, &Field) -> String,
}

impl Style {
    /// A name that is taken gets an underscore after it.
    pub fn name_of(&self, field: &Field) -> String {
        let is_taken = self.keywords.split(' ').any(|word| word == field.name);
        format!("{}{}", field.name, if is_taken { "_" } else { "" })
    }

    pub fn fill(&self, starter: &str, facts: &Facts) -> String {
        let fields = facts.view.fields.iter().map(|field| (self.field)(&self.name_of(field), field));
        let fields: Vec<String> = fields.collect();
        let lines = starter.lines().flat_map(|line| match line.find("__ABOUT__") {
            Some(at) => about(facts).iter().map(|fact| format!("{}{fact}\n", &line[..at])).collect(),
            None if line.contains("__FIELDS__") => {
                let indent = &line[..line.len() - line.trim_start().len()];
                fields.iter().map(|field| format!("{indent}{field}\n")).collect()
            }
            None => vec![line.replace("__TITLE__", &facts.title).replace("__GAME__", &facts.name) + "\n"],
        });
        lines.collect()
    }
}

fn about(facts: &Facts) -> Vec<String> {
    let mut lines =
        vec![format!("The game has {} seats, and scores from {}.", facts.seats, facts.scale.range_text())];
    lines.extend((!facts.move_names.is_empty()).then(|| "Its moves:".to_owned()));
    // No name may end its comment, or begin an escape, in any of the languages.
    let plain = |name: &str| name.replace(['\\', '"', '*', '?', '`'], " ");
    let named = facts.move_names.iter().take(MOVES_NAMED);
    lines.extend(named.map(|(number, name)| format!("{number:>3}  {}", plain(name)).trim_end().to_owned()));
    let others = facts.move_names.len().saturating_sub(MOVES_NAMED);
    lines.extend((others > 0).then(|| format!("  and {} more", grouped(others as u64))));
    lines
}

/// A comment on a list, for a language whose lists have no greatest length.
pub(super) fn on_length(field: &Field, comment: &str) -> String {
    field.most.map_or(String::new(), |most| format!("{comment} up to {most} items"))
}
