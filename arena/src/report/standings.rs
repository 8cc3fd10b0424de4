//! The table of a tournament's standings, as lines for a terminal. It touches nothing.

use std::time::Duration;

use super::slow::Flags;
use super::table::{FAINT, STRONG, clipped, headed, styled, with_margin};
use crate::games::Info;
use crate::text::counted;
use crate::tournament::{Results, Standing};

/// The line of the best entry, after the heading, an empty line and the names of the columns.
const FIRST_ROW: usize = 3;

/// The heading, the standings and their legend.
pub fn table(game: &Info, results: &Results, time: Duration) -> Vec<String> {
    flagged_table(game, results, time, &Flags::default())
}

/// The same, with a column of flags beside the scores if any entry has one.
pub(crate) fn flagged_table(game: &Info, results: &Results, time: Duration, flags: &Flags) -> Vec<String> {
    let legend = flags.legend(results.standings.iter().map(|standing| &*standing.name));
    let scale = results.scale();
    let has_flags = !legend.is_empty();
    let heading = format!(
        "{}: {}, {} in {:.1} s",
        game.title,
        counted(results.standings.len() as u64, "entry", "entries"),
        counted(results.games, "game", "games"),
        time.as_secs_f64()
    );
    let columns = Some(results.facet_columns(game)).filter(|columns| columns.len() > 1).unwrap_or_default();
    let short: Vec<String> = columns.iter().map(|(_, value)| abbreviated(value)).collect();
    let wins = format!(" {}", game.wins);
    let names: Vec<&str> = ["#", "entry", "author", &wins]
        .into_iter()
        .chain(has_flags.then_some(""))
        .chain(short.iter().map(String::as_str))
        .chain(game.effort)
        .collect();
    let rows = results.standings.iter().map(|standing| {
        let own = [
            rank(results, standing),
            clipped(&standing.name, 36),
            clipped(&standing.author, 24),
            with_margin(&standing.estimate, scale),
        ];
        let by_facet =
            columns.iter().map(|(facet, value)| format!("{:.1}", 100.0 * standing.score_in(facet, value)));
        let words = flags.of(&standing.name).map(|(word, _)| word).collect::<Vec<_>>().join(", ");
        own.into_iter()
            .chain(has_flags.then_some(words))
            .chain(by_facet)
            .chain(standing.effort.map(|effort| format!("{effort:.2}×")))
            .collect()
    });
    let mut table = headed(if has_flags { "><<<<>" } else { "><<<>" }, &names, rows);
    for (line, _) in table[1..].iter_mut().zip(&results.standings).filter(|(_, standing)| standing.rank == 1)
    {
        *line = styled(STRONG, line);
    }

    let mut lines = vec![styled(STRONG, &heading), String::new()];
    lines.extend(table);
    lines.push(String::new());
    for (mark, meaning) in
        [('=', "too close to call"), ('~', "too close to call against the entry just above")]
    {
        if results.standings.iter().any(|standing| rank(results, standing).starts_with(mark)) {
            lines.push(styled(FAINT, &format!("{mark} {meaning}")));
        }
    }
    lines.extend(legend.iter().map(|(word, meaning)| styled(FAINT, &format!("{word}: {meaning}"))));
    lines.extend(game.effort.map(|what| {
        styled(
            FAINT,
            &format!("{what}: how many it used, as a multiple of what {} needs", game.builtins[0].name),
        )
    }));
    lines
}

/// The same with only the best three, and the neighbours of the entry at `index`, which is marked.
pub fn around(game: &Info, results: &Results, time: Duration, index: usize) -> Vec<String> {
    cut_around(table(game, results, time), results, index)
}

/// The same for the lines of any table of these results.
pub(crate) fn cut_around(mut lines: Vec<String>, results: &Results, index: usize) -> Vec<String> {
    lines.truncate(FIRST_ROW + results.standings.len());
    let is_shown = |row: usize| row < 3 || row.abs_diff(index) <= 2;
    let rows = lines.split_off(FIRST_ROW).into_iter().enumerate().filter_map(|(row, line)| match row {
        _ if row == index => Some(line.replacen(' ', ">", 1)),
        _ if is_shown(row) => Some(line),
        _ => is_shown(row - 1).then(|| "   …".to_owned()),
    });
    lines.into_iter().chain(rows).chain([String::new()]).collect()
}

/// As in `1`, `=2` or `~4`.
pub fn rank(results: &Results, standing: &Standing) -> String {
    let holders = results.standings.iter().filter(|other| other.rank == standing.rank).count();
    let mark = match (holders > 1, standing.close_to_above) {
        (true, _) => "=",
        (false, true) => "~",
        (false, false) => " ",
    };
    format!("{mark}{}", standing.rank)
}

fn abbreviated(word: &str) -> String {
    if word.chars().count() > 9 { word.chars().take(6).chain(['.']).collect() } else { word.to_owned() }
}
