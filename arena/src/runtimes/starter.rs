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
    /// What begins a comment at the end of that line.
    pub comment: &'static str,
    /// Whether a list's type says its greatest length.
    pub shows_length: bool,
}

impl Style {
    /// A name that is taken gets an underscore after it.
    pub fn name_of(&self, field: &Field) -> String {
        let is_taken = self.keywords.split(' ').any(|word| word == field.name);
        format!("{}{}", field.name, if is_taken { "_" } else { "" })
    }

    fn field_line(&self, field: &Field, facts: &Facts) -> String {
        let length = field.most.filter(|_| !self.shows_length).map(|most| format!("up to {most} items"));
        let notes =
            Vec::from_iter(facts.notes.get(&field.name).map(|note| plain(note)).into_iter().chain(length));
        let comment = if notes.is_empty() { "" } else { self.comment };
        (self.field)(&self.name_of(field), field) + comment + &notes.join("; ")
    }

    pub fn fill(&self, starter: &str, facts: &Facts) -> String {
        let fields = Vec::from_iter(facts.view.fields.iter().map(|field| self.field_line(field, facts)));
        let lines = starter.lines().flat_map(|line| match line.find("__ABOUT__") {
            Some(at) => about(facts)
                .iter()
                .map(|fact| format!("{}{fact}", &line[..at]).trim_end().to_owned() + "\n")
                .collect(),
            None if line.contains("__FIELDS__") => {
                let indent = &line[..line.len() - line.trim_start().len()];
                fields.iter().map(|field| format!("{indent}{field}\n")).collect()
            }
            None => {
                vec![line.replace("__TITLE__", &plain(&facts.title)).replace("__GAME__", &facts.name) + "\n"]
            }
        });
        lines.collect()
    }
}

/// No text of the teacher's may end its comment, or begin an escape or a trigraph, in any of the languages.
fn plain(text: &str) -> String {
    let text = text.replace('\\', " ").replace(['"', '`'], "'");
    text.replace("*/", "* /").replace("/*", "/ *").replace("??/", "?? /")
}

fn about(facts: &Facts) -> Vec<String> {
    let mut lines = Vec::from_iter(facts.about.iter().map(|line| plain(line)));
    lines.extend((!lines.is_empty()).then(String::new));
    lines.push(format!("The game has {} seats, and scores from {}.", facts.seats, facts.scale.range_text()));
    lines.extend((!facts.move_names.is_empty()).then(|| "Its moves:".to_owned()));
    let named = facts.move_names.iter().take(MOVES_NAMED);
    lines.extend(named.map(|(number, name)| format!("{number:>3}  {}", plain(name))));
    let others = facts.move_names.len().saturating_sub(MOVES_NAMED);
    lines.extend((others > 0).then(|| format!("  and {} more", grouped(others as u64))));
    lines
}
