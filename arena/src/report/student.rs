//! The words in which `test`, `check` and `compare` answer a student. It touches nothing.

use anstyle::AnsiColor;
use serde_json::{Value, json};

use super::command::Replays;
use super::csv;
use super::table::{STRONG, aligned, styled};
use crate::analysis::check::{Checked, Example, Finding};
use crate::analysis::compare::{Comparison, Verdict};
use crate::analysis::placing::Placing;
use crate::analysis::sampling::Difference;
pub use crate::compat::report::student::*;
use crate::games::Scale;
use crate::text::{counted, grouped, listed, ordinal};

/// "You would be 14th of 43", and its weakest rule.
pub fn placing(placing: &Placing<'_>) -> Vec<String> {
    let mut first = styled(STRONG, &format!("You would be {} of {}.", ordinal(placing.place), placing.of));
    let [best, worst] = placing.places;
    if best < worst {
        first += &format!(" From {} to {}, it is too close to call.", ordinal(best), ordinal(worst));
    }
    let weakest = placing.weakest.iter().map(|weak| {
        let place = ordinal(weak.place);
        let [own, best] = [weak.score, weak.best_score].map(|score| 100.0 * score);
        format!(
            "Your weakest {} is {}: {place} there, with {own:.1}% against the best entry's {best:.1}%.",
            weak.facet, weak.value
        )
    });
    [first].into_iter().chain(weakest).collect()
}

/// Gives the replays for the options that an example was played under.
pub type ReplaysFor<'a> = &'a dyn Fn(&Example) -> Replays;

fn replay(finding: &Finding, replays: ReplaysFor<'_>) -> Option<String> {
    finding.replay.as_ref().map(|example| replays(example).of(&example.id, &example.players).to_string())
}

/// A verdict, and each finding with its example and how to fix it.
pub fn findings(file: &str, checked: &Checked, replays: ReplaysFor<'_>) -> Vec<String> {
    let games = counted(checked.games as u64, "game", "games");
    let verdict = match (checked.passes(), checked.findings.len() as u64) {
        (true, 0) => format!("{file} passes: nothing was wrong in {games}."),
        (true, warnings) => {
            format!("{file} passes, with {} from {games}.", counted(warnings, "warning", "warnings"))
        }
        (false, _) => format!("{file} fails."),
    };
    let mut lines = vec![styled(STRONG, &verdict)];
    for finding in &checked.findings {
        let (colour, kind) =
            if finding.is_fault { (AnsiColor::Red, "fault:") } else { (AnsiColor::Yellow, "warning:") };
        let count = finding
            .games
            .map_or(String::new(), |games| format!(", in {}", counted(games as u64, "game", "games")));
        lines.push(String::new());
        lines.push(format!("  {} {}{count}", styled(colour.on_default().bold(), kind), finding.what));
        let details = [
            ("example:", finding.example.clone()),
            ("see it: ", replay(finding, replays).unwrap_or_default()),
            ("fix:    ", finding.cure.to_owned()),
        ];
        for (label, text) in details {
            let labels = [label].into_iter().chain(std::iter::repeat("        "));
            lines.extend(labels.zip(text.lines()).map(|(label, line)| format!("    {label} {line}")));
        }
    }
    lines
}

/// The same, for programs.
pub fn findings_json(file: &str, checked: &Checked, replays: ReplaysFor<'_>) -> Value {
    let findings = checked.findings.iter().map(|finding| {
        let mut json = finding_json(finding);
        json["replay"] = replay(finding, replays).into();
        json
    });
    let findings: Vec<Value> = findings.collect();
    json!({"file": file, "passes": checked.passes(), "games": checked.games, "findings": findings})
}

/// It names no file, and no other entry.
pub(crate) fn finding_json(finding: &Finding) -> Value {
    json!({
        "fault": finding.is_fault,
        "what": finding.what,
        "games": finding.games,
        "example": finding.example,
        "cure": finding.cure,
    })
}

/// As in `+1.20 (1.00 to 1.40)`, in points.
pub(crate) fn with_interval(difference: &Difference, scale: Scale) -> String {
    let [low, high] = difference.interval.map(|end| scale.number(end, 2));
    format!("{} ({low} to {high})", scale.signed(difference.difference, 2))
}

/// The answer in plain words, and then the figures.
pub(crate) fn on_comparison(names: [&str; 2], compared: &Comparison, scale: Scale) -> Vec<String> {
    let [first, second] = names;
    let [low, high] = compared.overall.interval.map(|end| scale.number(end, 2));
    let size = scale.number(compared.overall.difference.abs(), 2);
    let steps = 10f64.powi(scale.places(3) as i32);
    let threshold = (scale.in_points(steps) * compared.threshold).round() / steps;
    let answer = match compared.verdict {
        Verdict::Better => {
            format!("{first} is better than {second}, by {size} points ({low} to {high}).")
        }
        Verdict::Worse => {
            let [high, low] = compared.overall.interval.map(|end| scale.number(-end, 2));
            format!("{second} is better than {first}, by {size} points ({low} to {high}).")
        }
        Verdict::NoDifference => {
            format!("There is no difference above {threshold} points between {first} and {second}.")
        }
        Verdict::Undecided => {
            format!("It is too early to say: {first} leads {second} by {low} to {high} points.")
        }
    };
    let mut lines = vec![styled(STRONG, &answer)];
    let has_parts = compared.by_variant.len() > 1;
    for (name, sign) in [(first, 1.0), (second, -1.0)] {
        let leads = compared
            .by_variant
            .iter()
            .filter(|(_, part)| has_parts && part.is_clear() && part.difference * sign > 0.0);
        let leads: Vec<&String> = leads.map(|(value, _)| value).collect();
        lines.extend(
            (!leads.is_empty()).then(|| format!("{name} is clearly better under {}.", listed(&leads, "and"))),
        );
    }
    lines.push(String::new());
    let scores = names.iter().zip(compared.scores).zip(compared.faults).map(|((name, score), faults)| {
        let forfeits = if faults == 0 {
            String::new()
        } else {
            format!("; it forfeited {}, so run arena check", counted(faults, "game", "games"))
        };
        vec![name.to_string(), format!("scores {}{forfeits}", scale.text(score, 2))]
    });
    let parts = compared.by_variant.iter().filter(|_| has_parts);
    lines.extend(aligned(
        "<",
        scores.chain(
            parts.map(|(value, part)| {
                vec![value.clone(), format!("{} for {first}", with_interval(part, scale))]
            }),
        ),
    ));
    let opponents = counted(compared.opponents as u64, "opponent", "opponents");
    let games = grouped(compared.games);
    lines.push(String::new());
    lines.push(format!("Each played {games} games against the same {opponents}, on the same dice."));
    lines
}

/// A row for all the games, and one for each variant.
pub(crate) fn comparison_sheet(comparison: &Comparison) -> Vec<u8> {
    let variants = comparison.by_variant.iter().map(|(variant, part)| (variant.as_str(), part));
    let rows = [("all", &comparison.overall)].into_iter().chain(variants).map(|(games, part)| {
        let figures = [part.difference, part.interval[0], part.interval[1]].map(csv::share);
        [games.to_owned()].into_iter().chain(figures).collect()
    });
    csv::sheet(&["games", "difference", "low", "high"], rows)
}
