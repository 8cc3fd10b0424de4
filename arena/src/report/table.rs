//! Printed tables, whose columns line up in any alphabet, and their styles. It touches nothing.

use anstyle::Style;
use comfy_table::{CellAlignment, presets};
use unicode_width::UnicodeWidthStr;

pub use crate::compat::report::table::*;
use crate::games::Scale;
use crate::tournament::Estimate;

/// For headings and winners.
pub const STRONG: Style = Style::new().bold();
/// For column names and legends.
pub const FAINT: Style = Style::new().dimmed();

pub fn styled(style: Style, text: &str) -> String {
    format!("{style}{text}{style:#}")
}

/// The rows as lines. `layout` has `<` or `>` for each column, and its last stands for the rest.
pub fn aligned(layout: &str, rows: impl IntoIterator<Item = Vec<String>>) -> Vec<String> {
    let mut table = comfy_table::Table::new();
    table.load_preset(presets::NOTHING).add_rows(rows);
    let sides = layout.chars().chain(layout.chars().last().into_iter().cycle());
    for (column, side) in table.column_iter_mut().zip(sides) {
        column.set_padding((2, 0));
        column.set_cell_alignment(if side == '>' { CellAlignment::Right } else { CellAlignment::Left });
    }
    table.lines().map(|line| line.trim_end().to_owned()).collect()
}

/// As [`aligned`], under a faint line of column names.
pub fn headed(layout: &str, names: &[&str], rows: impl IntoIterator<Item = Vec<String>>) -> Vec<String> {
    let names = names.iter().map(|name| name.to_string()).collect();
    let mut lines = aligned(layout, [names].into_iter().chain(rows));
    lines[0] = styled(FAINT, &lines[0]);
    lines
}

/// `text` in at most `columns` columns. It loses its middle, since names often differ at the end.
pub fn clipped(text: &str, columns: usize) -> String {
    if text.width() <= columns {
        return text.to_owned();
    }
    let cuts = || text.char_indices().map(|(index, _)| index);
    let end = cuts().rev().take_while(|&cut| text[cut..].width() <= columns / 3).last().unwrap_or(text.len());
    let start = cuts().take_while(|&cut| text[..cut].width() + text[end..].width() < columns).last();
    format!("{}…{}", &text[..start.unwrap_or(0)], &text[end..])
}

/// As in `41.62% ±0.09`. The margin is rounded up, so it never claims certainty.
pub(crate) fn with_margin(estimate: &Estimate, scale: Scale) -> String {
    let places = scale.places(2);
    let width = scale.range().map(|end| scale.number(end, 2).len()).into_iter().max().unwrap_or(0);
    let steps = 10f64.powi(places as i32);
    let margin = (scale.in_points(steps) * estimate.margin()).ceil() / steps;
    format!("{:>width$}{} ±{margin:.places$}", scale.number(estimate.score, 2), scale.sign())
}

/// The two parts of [`with_margin`].
pub(crate) fn score_and_margin(estimate: &Estimate, scale: Scale) -> (String, String) {
    let text = with_margin(estimate, scale);
    let (score, margin) = text.trim().split_once(' ').unwrap_or_default();
    (score.to_owned(), margin.to_owned())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn wide_and_combining_characters_line_up() {
        let rows = ["abcd", "決闘", "e\u{301}"].map(|name| vec![name.to_owned(), "1".to_owned()]);
        assert_eq!(aligned("<>", rows), ["  abcd  1", "  決闘  1", "  e\u{301}     1"]);
    }

    #[test]
    fn a_long_name_keeps_both_ends() {
        assert_eq!(clipped("abcdefghijkl", 9), "abcde…jkl");
        assert_eq!(clipped("決闘決闘決闘", 9), "決闘決…闘");
    }
}
