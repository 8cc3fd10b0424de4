//! The words in which `check` describes a teacher's rules that pass. It touches nothing.

use super::student::with_interval;
use super::table::{headed, with_margin};
use crate::analysis::check_rules::CheckedRules;
use crate::engine::custom::Configured;
use crate::text::{counted, grouped, listed};

/// What the rules declare, and how each seat does.
pub(crate) fn summary(rules: &Configured, checked: &CheckedRules) -> Vec<String> {
    let facts = &rules.facts;
    let steps = match checked.steps {
        [fewest, most] if fewest == most => counted(most as u64, "step", "steps"),
        [fewest, most] => format!("{} to {} steps", grouped(fewest as u64), grouped(most as u64)),
    };
    let options = Vec::from_iter(rules.options.iter().map(|(name, value)| format!("{name}={value}")));
    let under =
        if options.is_empty() { String::new() } else { format!(" under {}", listed(&options, "and")) };
    let mut lines = vec![
        String::new(),
        format!(
            "{}{under} has {} seats, and scores from {}.",
            facts.title,
            facts.seats,
            facts.scale.range_text()
        ),
        format!("Played at random, a game has {steps}, and the seats score:"),
        String::new(),
    ];
    let seats = checked.seats.iter().enumerate();
    let rows = seats.clone().map(|(seat, record)| {
        vec![
            seat.to_string(),
            with_margin(&record.estimate, facts.scale),
            with_interval(&record.advantage, facts.scale),
        ]
    });
    lines.extend(headed("><", &["seat", "score", "advantage"], rows));
    let ahead = seats.filter(|(_, record)| record.advantage.interval[0] > 0.0);
    let verdict = match &Vec::from_iter(ahead.map(|(seat, _)| seat.to_string()))[..] {
        [] => return [lines, vec![String::new(), "No seat has a clear advantage.".into()]].concat(),
        [seat] => format!("Seat {seat} has"),
        seats => format!("Seats {} have", listed(seats, "and")),
    };
    lines.extend([
        String::new(),
        format!("{verdict} an advantage. A tournament gives every entry each seat equally often."),
    ]);
    lines
}
