//! The words in which `solve` and `coach` answer a student. It touches nothing.

use std::collections::BTreeMap;

use strategies::experts::equilibrium::{Mix, Rule};

use super::csv;
use super::table::{FAINT, STRONG, aligned, clipped, headed, styled};
use crate::analysis::coach::Coaching;
use crate::analysis::solve::{Move, Puzzle, Solution};
use crate::text::{counted, grouped, listed};

/// A longer fraction is only in the JSON and the CSV.
const FRACTION_COLUMNS: usize = 60;
/// How many other equilibria are named.
const MAX_OTHERS: usize = 3;

/// The rule and the bullets, as in `fixed order, 3 bullets each`.
pub fn rules(puzzle: &Puzzle) -> String {
    let order = match puzzle.rule {
        Rule::Fixed => "fixed order",
        Rule::Random => "random order",
        Rule::Simultaneous => "simultaneous fire",
    };
    let bullets = puzzle
        .bullets
        .map_or("unlimited bullets".into(), |count| counted(count.into(), "bullet each", "bullets each"));
    format!("{order}, {bullets}{}", if puzzle.has_air { "" } else { ", no air shots" })
}

/// The chances, and for an equilibrium its play and what it assumes.
pub fn table(puzzle: &Puzzle, solution: &Solution) -> Vec<String> {
    let is_optimal = !solution.play.is_empty() || solution.play_by_rank.is_some();
    let heading = format!(
        "{}: {}, marksmanship {}",
        if is_optimal { "Optimal play" } else { "Truel" },
        rules(puzzle),
        puzzle.marksmanship
    );
    let rows = solution.seats.iter().enumerate().map(|(seat, chance)| {
        let exact = chance.exact.as_ref().map(|exact| {
            if exact.len() > FRACTION_COLUMNS { "(a long fraction; --format json has it)" } else { exact }
        });
        vec![
            seat.to_string(),
            if is_optimal { String::new() } else { clipped(&chance.name, 36) },
            format!("{:.4}%", 100.0 * chance.score),
            exact.unwrap_or_default().to_owned(),
        ]
    });
    let mut lines = vec![styled(STRONG, &heading), String::new()];
    let has_fractions = solution.seats[0].exact.is_some();
    let entry = if is_optimal { "" } else { "entry" };
    let exactly = if has_fractions { "exactly" } else { "" };
    lines.extend(headed("><><", &["seat", entry, "survives", exactly], rows));
    lines.push(String::new());
    if is_optimal {
        lines.extend(aligned(
            "<",
            play(puzzle, solution).into_iter().chain([vec!["two left:".into(), "aim at the other".into()]]),
        ));
        if lines.iter().any(|line| line.ends_with('*')) {
            lines.push("  * It also depends on the others' bullets. --format json has each case.".into());
        }
        lines.push(String::new());
        lines.extend(caveats(puzzle, solution));
    }
    if let Some(error) = solution.error {
        let points = (1e6 * error).ceil().max(1.0) / 1e4;
        lines
            .push(format!("These are means over the marksmanship, integrated to about ±{points:.4} points."));
    }
    if !solution.assumed.is_empty() {
        let how = if solution.error.is_some() { "True" } else { "Exact" };
        let decide = if solution.assumed.len() == 1 { "decides" } else { "decide" };
        lines.push(format!("{how}, if {} {decide} from the status alone.", listed(&solution.assumed, "and")));
    }
    lines.truncate(lines.iter().rposition(|line| !line.is_empty()).map_or(0, |last| last + 1));
    lines
}

fn action(seat: usize, aim: &Mix) -> String {
    let words = |target: usize| {
        if target == seat { "fire in the air".to_owned() } else { format!("aim at seat {target}") }
    };
    if let Some(target) = aim.iter().position(|&chance| chance == 1.0) {
        return words(target);
    }
    let targets = (0..3).filter(|&target| aim[target] > 0.0);
    let choices = targets.map(|target| format!("{} with chance {:.4}", words(target), aim[target]));
    listed(&choices.collect::<Vec<_>>(), "or")
}

fn play(puzzle: &Puzzle, solution: &Solution) -> Vec<Vec<String>> {
    let mut rows = Vec::new();
    for (rank, shares) in ["best", "middle", "worst"].iter().zip(solution.play_by_rank.iter().flatten()) {
        let actions = ["aim at the better opponent", "aim at the worse opponent", "fire in the air"]
            .iter()
            .zip(shares)
            .filter(|&(_, &share)| share >= 0.005);
        let actions: Vec<String> =
            actions.map(|(action, share)| format!("{action} ({:.0}% of set-ups)", 100.0 * share)).collect();
        rows.push(vec![format!("all three alive, the {rank} shot's first turn:"), actions.join(", or ")]);
    }
    let is_opening = |choice: &&Move| {
        puzzle.rule == Rule::Random && puzzle.bullets.is_some_and(|count| choice.bullets == Some([count; 3]))
    };
    rows.extend(solution.play.iter().filter(is_opening).map(|choice| {
        vec![format!("the first shot, if it is seat {}'s:", choice.seat), action(choice.seat, &choice.aim)]
    }));
    for seat in 0..3 {
        // By its own bullets: how many states call for each action.
        let mut actions: BTreeMap<u32, BTreeMap<String, usize>> = BTreeMap::new();
        for Move { bullets, aim, .. } in solution.play.iter().filter(|choice| choice.seat == seat) {
            let own_bullets = bullets.map_or(0, |bullets| bullets[seat]);
            *actions.entry(own_bullets).or_default().entry(action(seat, aim)).or_default() += 1;
        }
        let summary = |actions: &BTreeMap<String, usize>| {
            let mut actions: Vec<_> = actions.iter().collect();
            actions.sort_by_key(|&(_, count)| std::cmp::Reverse(count));
            let actions: Vec<&String> = actions.into_iter().map(|(action, _)| action).collect();
            if actions.len() == 1 { actions[0].clone() } else { format!("mostly {}*", actions[0]) }
        };
        let summaries: Vec<(u32, String)> =
            actions.iter().rev().map(|(&left, actions)| (left, summary(actions))).collect();
        for run in summaries.chunk_by(|a, b| a.1 == b.1) {
            let left = match (run[0].0, run[run.len() - 1].0) {
                _ if puzzle.bullets.is_none() || run.len() == summaries.len() => String::new(),
                (most, least) if most == least => {
                    format!(", with {}", counted(most.into(), "bullet", "bullets"))
                }
                (most, least) => format!(", with {most} to {least} bullets"),
            };
            rows.push(vec![format!("all three alive, seat {seat} to shoot{left}:"), run[0].1.clone()]);
        }
    }
    rows
}

fn caveats(puzzle: &Puzzle, solution: &Solution) -> Vec<String> {
    let is_peace =
        !solution.play.is_empty() && solution.play.iter().all(|choice| choice.aim[choice.seat] == 1.0);
    let choice = match is_peace {
        true => "No equilibrium with a fight was found, so this is the one in which everyone holds fire.",
        false => {
            "There are several equilibria: if everyone holds fire, all survive. This is one with a fight."
        }
    };
    let mut lines = Vec::from_iter(puzzle.has_air.then(|| choice.to_owned()));
    let assumption = match puzzle.bullets {
        None => {
            "It assumes that two survivors fight, and that each seat keeps to one choice while three live."
        }
        Some(_) => {
            "Where choices are equally safe, a seat leaves the fewest others alive, then aims at the better \
             shot, then at the lower seat. Other ways to break ties are equilibria too."
        }
    };
    lines.push(assumption.to_owned());
    if solution.play.iter().any(|choice| !choice.aim.contains(&1.0)) {
        lines.push("No pure equilibrium has a fight here, so the seats mix.".into());
    }
    for other in solution.others.iter().take(MAX_OTHERS) {
        let actions: Vec<String> = other
            .play
            .iter()
            .map(|choice| format!("seat {}: {}", choice.seat, action(choice.seat, &choice.aim)))
            .collect();
        let chances: Vec<String> = other
            .seats
            .iter()
            .map(|seat| {
                seat.exact.clone().filter(|exact| exact.len() < 20).unwrap_or(format!("{:.4}", seat.score))
            })
            .collect();
        lines.push(format!("Another equilibrium gives {} ({}).", chances.join(", "), actions.join("; ")));
    }
    if solution.others.len() > MAX_OTHERS {
        lines.push(format!("--format json has {} more.", solution.others.len() - MAX_OTHERS));
    }
    lines
}

/// A row for each seat.
pub fn sheet(solution: &Solution) -> Vec<u8> {
    let rows = solution.seats.iter().enumerate().map(|(seat, chance)| {
        let exact = chance.exact.clone().unwrap_or_default();
        vec![seat.to_string(), chance.name.clone(), csv::share(chance.score), exact]
    });
    csv::sheet(&["seat", "name", "score", "exact"], rows)
}

/// Each finding, with its test and its game, and what all together reach.
pub fn advice(name: &str, coaching: &Coaching) -> Vec<String> {
    advice_in("rust", name, coaching)
}

/// The same, for tests that are in this language.
pub(crate) fn advice_in(language: &str, name: &str, coaching: &Coaching) -> Vec<String> {
    let points = |gain: f64, [low, high]: [f64; 2]| {
        let places = if gain < 0.01 { 2 } else { 1 };
        format!("{:+.places$} points ({:.places$} to {:.places$})", 100.0 * gain, 100.0 * low, 100.0 * high)
    };
    let heading = format!(
        "{name} survives {:.2}% against {}.",
        100.0 * coaching.score,
        counted(coaching.opponents as u64, "opponent", "opponents")
    );
    let and = if language == "python" { "   and " } else { "    && " };
    let mut lines = vec![styled(STRONG, &heading), String::new()];
    for (number, finding) in (1..).zip(&coaching.findings) {
        let advice = format!("{}: {}.", finding.advice, points(finding.gain, finding.interval));
        lines.push(format!("{number}. {}. {}", finding.situation, styled(STRONG, &advice)));
        let starts = ["when:  "].into_iter().chain(std::iter::repeat(and));
        lines.extend(
            starts.zip(&finding.test).map(|(start, test)| styled(FAINT, &format!("   {start} {test}"))),
        );
        lines.extend(finding.replay.iter().map(|replay| styled(FAINT, &format!("   see it: {replay}"))));
        lines.push(String::new());
    }
    lines.push(match coaching.findings.len() {
        0 => format!(
            "No advice: in {} games each, none of the changes that were tried clearly gains. \
             More --games find smaller gains.",
            grouped(coaching.games / 2)
        ),
        _ => format!(
            "With all the advice it survives {:.2}%: {}. Each gain was confirmed in {} fresh games.",
            100.0 * coaching.best_score,
            points(coaching.best_score - coaching.score, coaching.best_gain),
            grouped(coaching.games)
        ),
    });
    lines
}

/// A row for each of the coach's findings.
pub(crate) fn advice_sheet(coaching: &Coaching) -> Vec<u8> {
    let rows = coaching.findings.iter().map(|finding| {
        let figures = [finding.gain, finding.interval[0], finding.interval[1]].map(csv::share);
        [finding.situation.clone(), finding.advice.clone()].into_iter().chain(figures).collect()
    });
    csv::sheet(&["situation", "advice", "gain", "low", "high"], rows)
}
