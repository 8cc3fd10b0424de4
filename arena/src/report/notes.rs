//! The notes under the standings: how far to trust them, and what went wrong. It touches nothing.

use unicode_width::UnicodeWidthStr;

use super::command::Replays;
use super::table::clipped;
use crate::entries::{Entry, LeftOut, LeftOutKind};
use crate::text::{counted, duration, grouped, listed};
use crate::tournament::{Alike, Culprit, Ending, Faults, Results, Run};
use crate::worker::Usage;

/// More of an entry's prints would push the results off the screen.
pub const PRINTED_LINES: usize = 20;
/// How many left-out files are named. `arena list` shows the rest.
const MAX_REFUSALS: usize = 50;

pub fn on_run(run: &Run, jobs: usize, replays: &Replays) -> Vec<String> {
    with_slowness(run, on_slowness(run, jobs).collect(), replays)
}

/// The same, with these lines on its slow entries.
pub(crate) fn with_slowness(run: &Run, slowness: Vec<String>, replays: &Replays) -> Vec<String> {
    let mut lines = on_games(&run.results, run.ending);
    lines.extend(on_fair_play(&run.results));
    if !run.impure.is_empty() {
        let names = listed(&run.impure, "and");
        lines.push(format!(
            "Not repeatable: {names} answered differently in the same game, so the same seed may give other scores."
        ));
    }
    lines.extend(slowness);
    lines.extend(on_faults(run, replays));

    let mut left_out = run.results.left_out.clone();
    for culprit in &run.culprits {
        let is_this = |out: &&mut LeftOut| out.file == culprit.entry.label() && out.reason == culprit.reason;
        if let Some(out) = left_out.iter_mut().find(is_this) {
            out.reason = on_culprit(culprit, replays);
        }
    }
    lines.extend(on_left_out(&left_out, MAX_REFUSALS));
    lines
}

/// Names each entry that took a quarter of the referees' time, with calls far slower than the others'.
pub(crate) fn on_slowness(run: &Run, jobs: usize) -> impl Iterator<Item = String> {
    let per_call = |usage: &Usage| usage.seconds / usage.calls as f64;
    run.entries.iter().zip(&run.usage).enumerate().filter_map(move |(index, (entry, usage))| {
        let share = Some(usage.seconds / (run.time.as_secs_f64() * jobs as f64))
            .filter(|&share| share > 0.25 && usage.seconds > 1.0)?;
        let others = run.usage.iter().enumerate().filter(|&(other, usage)| other != index && usage.calls > 0);
        let mut others: Vec<f64> = others.map(|(_, usage)| per_call(usage)).collect();
        others.sort_by(f64::total_cmp);
        let usual = *others
            .get(others.len().saturating_sub(1) / 2)
            .filter(|&&usual| per_call(usage) > 10.0 * usual)?;
        Some(format!(
            "{} held the run up: it took {:.0}% of the time, with {} for a call where most take {}.",
            entry.name,
            100.0 * share.min(1.0),
            duration(per_call(usage)),
            duration(usual)
        ))
    })
}

/// How the games ended, and how far to trust them.
pub fn on_games(results: &Results, ending: Ending) -> Vec<String> {
    let mut lines = Vec::new();
    let mut endings: Vec<_> = results.endings.iter().filter(|&(_, &games)| games > 0).collect();
    endings.sort_by_key(|&(_, games)| std::cmp::Reverse(games));
    let endings: Vec<String> =
        endings.iter().map(|&(name, &games)| format!("{} {name}", grouped(games))).collect();
    lines.push(format!("Endings: {}.", endings.join("; ")));
    lines.extend(on_trust(results, ending));
    let builtins: Vec<&str> =
        results.entries.iter().filter(|entry| entry.filler).map(|entry| &*entry.name).collect();
    if !builtins.is_empty() {
        lines.push(format!(
            "There were too few entries, so built-ins took the empty seats: {}.",
            listed(&builtins, "and")
        ));
    }
    lines
}

/// How far to trust the games. It names no entry, and counts no forfeit.
pub(crate) fn on_trust(results: &Results, ending: Ending) -> Vec<String> {
    let mut lines = Vec::new();
    match ending {
        Ending::Complete => {}
        Ending::OutOfTime => {
            lines.push("This was a quick look. For a closer one, give --precision or --games.".into())
        }
        Ending::Interrupted => {
            lines.push("Interrupted: these are the standings of the finished rounds.".into())
        }
    }
    let sampling = results.sampling;
    if sampling.passes == 0 {
        lines.push(format!(
            "The field was sampled: {} of {} lineups played, and the intervals allow for that.",
            grouped(sampling.lineups),
            grouped(sampling.lineups_per_pass)
        ));
    }
    lines
}

/// One line for each set of files with the same bytes.
pub fn on_copies(copies: &[Vec<String>]) -> impl Iterator<Item = String> {
    copies.iter().map(|names| format!("Identical files: {} are copies of each other.", listed(names, "and")))
}

/// Copies, entries that behave alike, and collusion.
pub fn on_fair_play(results: &Results) -> impl Iterator<Item = String> {
    let alike = results.alike.iter().filter_map(|Alike { names, plays }| match plays {
        Some(shipped) => Some(format!("Plays just as the shipped {shipped} does: {}.", listed(names, "and"))),
        None => (!results.copies.contains(names))
            .then(|| format!("Alike: {} make the same choices.", listed(names, "and"))),
    });
    on_copies(&results.copies).chain(alike).chain(results.collusion.iter().map(|found| {
        format!(
            "Possible collusion: {} gains {} points beside its author's {}, where its rivals gain {}; \
             --separate-authors keeps them apart.",
            found.name,
            results.scale().number(found.gain, 1),
            found.beside,
            results.scale().number(found.rivals_gain, 1)
        )
    }))
}

/// Why an entry was disqualified, and the command that shows it.
pub fn on_culprit(culprit: &Culprit, replays: &Replays) -> String {
    match &culprit.game {
        Some((id, players)) => format!("{}; see it with: {}", culprit.reason, replays.of(id, players)),
        None => culprit.reason.clone(),
    }
}

/// How many games, the first one's cause, and the command that shows it. `entries` are the run's.
pub fn on_forfeits(faults: &Faults, entries: &[Entry], replays: &Replays) -> String {
    let replay = faults.game_id.parse().map(|id| replays.among(&id, entries)).unwrap_or_default();
    format!("{}: {}; see it with: {replay}", counted(faults.games, "game", "games"), faults.cause)
}

fn on_faults(run: &Run, replays: &Replays) -> Vec<String> {
    let faults = run
        .results
        .faults
        .iter()
        .map(|faults| (faults.name.as_str(), on_forfeits(faults, &run.entries, replays)));
    let heading = format!("{} forfeited games:", counted(faults.len() as u64, "entry", "entries"));
    explained(heading, faults.collect())
}

/// The files that don't play, with their reasons. Past `most`, only the disqualified are named.
pub fn on_left_out(left_out: &[LeftOut], most: usize) -> Vec<String> {
    let (disqualified, others): (Vec<_>, Vec<_>) =
        left_out.iter().partition(|out| out.kind == LeftOutKind::Disqualified);
    let counts = [
        (others.len(), "file was left out", "files were left out"),
        (disqualified.len(), "entry was disqualified", "entries were disqualified"),
    ];
    let counts = counts
        .iter()
        .filter(|(count, ..)| *count > 0)
        .map(|&(count, one, many)| counted(count as u64, one, many));
    let heading = format!("{}:", counts.collect::<Vec<_>>().join(", and "));
    let named = others.iter().take(most).chain(&disqualified);
    let mut lines = explained(heading, named.map(|out| (out.file.as_str(), out.reason.clone())).collect());
    if others.len() > most {
        lines.push(format!("  … and {} more, which arena list shows", grouped((others.len() - most) as u64)));
    }
    lines
}

/// Names beside their explanations. A very long name doesn't push the others' aside.
fn explained(heading: String, items: Vec<(&str, String)>) -> Vec<String> {
    let Some(width) = items.iter().map(|(name, _)| name.width().min(28)).max() else { return Vec::new() };
    let line = |(name, text): (&str, String)| {
        format!("  {}{}  {text}", clipped(name, 80), " ".repeat(width.saturating_sub(name.width())))
    };
    [heading].into_iter().chain(items.into_iter().map(line)).collect()
}

/// What the entries printed, under their names, with at most `most` lines from each.
pub fn on_prints<'a>(entries: impl IntoIterator<Item = &'a Entry>, most: usize) -> Vec<String> {
    let mut lines = Vec::new();
    for (name, printed) in entries.into_iter().map(|entry| (&entry.name, entry.prints.lines())) {
        lines.extend((!printed.is_empty()).then(|| format!("{name} printed:")));
        lines.extend(printed.iter().take(most).map(|line| format!("  | {line}")));
        lines.extend((printed.len() > most).then(|| "  | … (arena play shows more)".to_owned()));
    }
    lines
}
