//! CSV that a spreadsheet opens as plain text and numbers, and the standings in that form. It touches nothing.

use crate::games::Info;
use crate::tournament::{Estimate, Results};

/// What starts a formula, in ASCII and in full width.
const FORMULA_STARTS: [char; 8] = ['=', '+', '-', '@', '＝', '＋', '－', '＠'];

/// One row for each entry, from the best down.
pub fn standings(game: &Info, results: &Results) -> Vec<u8> {
    let columns = results.facet_columns(game);
    let names = ["rank", "name", "author", "games", "score", "low", "high", "faults"];
    let names: Vec<&str> =
        names.into_iter().chain(columns.iter().map(|&(_, value)| value)).chain(game.effort).collect();
    let rows = results.standings.iter().map(|standing| {
        let mut row = vec![standing.rank.to_string(), standing.name.clone(), standing.author.clone()];
        row.push(standing.games.to_string());
        row.extend(estimate(&standing.estimate));
        row.push(standing.faults.to_string());
        row.extend(columns.iter().map(|(facet, value)| share(standing.score_in(facet, value))));
        row.extend(game.effort.map(|_| standing.effort.map(share).unwrap_or_default()));
        row
    });
    sheet(&names, rows)
}

/// The cells `score`, `low` and `high`.
pub fn estimate(estimate: &Estimate) -> [String; 3] {
    [estimate.score, estimate.interval[0], estimate.interval[1]].map(share)
}

/// A score, or a difference of two.
pub fn share(share: f64) -> String {
    format!("{share:.6}")
}

/// A header and its rows. No cell can be a formula.
pub fn sheet(names: &[&str], rows: impl IntoIterator<Item = Vec<String>>) -> Vec<u8> {
    let mut writer = csv::WriterBuilder::new().flexible(true).from_writer(Vec::new());
    for row in [names.iter().map(|name| name.to_string()).collect()].into_iter().chain(rows) {
        writer
            .write_record(row.iter().map(|cell| without_formula(cell)))
            .expect("writing to memory can't fail");
    }
    writer.into_inner().expect("writing to memory can't fail")
}

/// A sheet as a file. Excel reads accents only after a byte order mark, so it has one if it needs one.
pub fn as_file(sheet: Vec<u8>) -> Vec<u8> {
    if sheet.is_ascii() { sheet } else { ["\u{feff}".as_bytes(), &sheet].concat() }
}

/// Puts an apostrophe before a formula. In many countries a spreadsheet also splits at semicolons.
pub(super) fn without_formula(cell: &str) -> String {
    let guard = |part: &str| {
        let is_formula =
            part.trim_start_matches(|c: char| c.is_whitespace() || c == '"').starts_with(FORMULA_STARTS);
        if is_formula { format!("'{part}") } else { part.to_owned() }
    };
    if cell == "-" || (cell.starts_with('-') && cell.parse::<f64>().is_ok_and(f64::is_finite)) {
        return cell.to_owned();
    }
    cell.split(';').map(guard).collect::<Vec<_>>().join(";")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_cell_is_a_formula() {
        let cells = ["=1+1", " @x", "a;-b", "a-b", "-0.5", "-1+1", "x,\"y\""].map(String::from).to_vec();
        let text = String::from_utf8(sheet(&["h"], [cells])).unwrap();
        assert_eq!(text, "h\n'=1+1,' @x,a;'-b,a-b,-0.5,'-1+1,\"x,\"\"y\"\"\"\n");
    }
}
