//! Finds the column of a platform's sheet that is to hold the marks, and the most that it may hold. It touches nothing.

use super::columns::simplified;
use super::{Roster, RowOf};
use crate::text::{decimal, listed_up_to, quoted};

const USUAL_NAME: &str = "Mark";
/// Brightspace wants this column last, and takes a new one only if its name ends in [`BRIGHTSPACE_SUFFIX`].
const BRIGHTSPACE_END: &str = "endoflineindicator";
const BRIGHTSPACE_SUFFIX: &str = " Points Grade";

pub(crate) struct MarkColumn {
    pub name: String,
    /// Its place in the header, or the place at which it is to be inserted.
    pub index: usize,
    pub is_new: bool,
    pub maximum: Option<f64>,
    pub has_decimal_comma: bool,
}

impl Roster {
    /// The column whose name begins with `wanted`, or else a new one. An error is a clause about the roster.
    pub fn mark_column(&self, wanted: Option<&str>) -> Result<MarkColumn, String> {
        let header = &self.sheet.header.cells;
        let found = match wanted {
            Some(wanted) => self.beginning_with(wanted)?,
            None => self.obvious_column()?,
        };
        let end = header.iter().position(|name| simplified(name) == BRIGHTSPACE_END);
        let name = found.map_or(wanted.unwrap_or(USUAL_NAME).trim(), |column| &header[column]);
        let needs_suffix = found.is_none() && end.is_some() && !name.contains(BRIGHTSPACE_SUFFIX);
        let maximum = found.and_then(|column| self.maximum(column));
        Ok(MarkColumn {
            name: format!("{name}{}", if needs_suffix { BRIGHTSPACE_SUFFIX } else { "" }),
            index: found.or(end).unwrap_or(header.len()),
            is_new: found.is_none(),
            // Semicolons separate the cells where commas are in the numbers.
            has_decimal_comma: match maximum.filter(|text| text.contains(['.', ','])) {
                Some(text) => text.contains(','),
                None => self.sheet.dialect.separator == b';',
            },
            maximum: maximum.and_then(|text| text.replace(',', ".").parse().ok()),
        })
    }

    fn beginning_with(&self, wanted: &str) -> Result<Option<usize>, String> {
        let header = &self.sheet.header.cells;
        let start = wanted.trim().to_lowercase();
        if start.is_empty() {
            return Err("has no column without a name to fill; give --column the beginning of a name".into());
        }
        let mut found: Vec<usize> =
            (0..header.len()).filter(|&column| header[column].to_lowercase().starts_with(&start)).collect();
        // `Lab 1` means `Lab 1 (991)`, and neither `Lab 10 (992)` nor `Lab 1 Current Score`.
        let rest = |column: usize| header[column].to_lowercase()[start.len()..].to_owned();
        let splits_number =
            |column: usize| start.ends_with(char::is_numeric) && rest(column).starts_with(char::is_numeric);
        found.retain(|&column| !splits_number(column) && self.points_possible(column) != Some("(read only)"));
        let is_whole = |column: &usize| rest(*column).is_empty();
        let is_whole_title = |column: &usize| {
            [" (", " [", &BRIGHTSPACE_SUFFIX.to_lowercase()]
                .iter()
                .any(|next| rest(*column).starts_with(next))
        };
        for is_better in [&is_whole as &dyn Fn(&usize) -> bool, &is_whole_title] {
            if found.iter().any(is_better) {
                found.retain(is_better);
            }
        }
        match found[..] {
            [] => Ok(None),
            [column] if self.identity_columns.contains(&column) => Err(format!(
                "says who the students are in {}; give --column another name",
                quoted(&header[column])
            )),
            [column] => Ok(Some(column)),
            _ => Err(format!(
                "has several columns that begin with {}: {}; give --column more of the name",
                quoted(wanted),
                self.names_of(&found)
            )),
        }
    }

    /// Moodle's `Grade`, or a gradebook's only assignment. One that has marks may be another assignment's.
    fn obvious_column(&self) -> Result<Option<usize>, String> {
        let header = &self.sheet.header.cells;
        let is_grade = |name: &String| ["grade", "mark", "bewertung"].contains(&&*simplified(name));
        if let Some(column) = header.iter().position(is_grade) {
            return Ok(Some(column));
        }
        let assignments: Vec<usize> =
            (0..header.len()).filter(|&column| self.maximum(column).is_some()).collect();
        let has_marks = |column: usize| {
            let mut rows = self.sheet.rows.iter().zip(&self.rows);
            rows.any(|(row, of)| matches!(of, RowOf::Student(_)) && !row.cells[column].is_empty())
        };
        match assignments[..] {
            [] => Ok(None),
            [column] if !has_marks(column) => Ok(Some(column)),
            _ => Err(format!(
                "has {}, and it isn't clear which column to fill; name it, or a new one, with --column",
                self.names_of(&assignments)
            )),
        }
    }

    fn names_of(&self, columns: &[usize]) -> String {
        let names: Vec<String> =
            columns.iter().map(|&column| quoted(&self.sheet.header.cells[column])).collect();
        listed_up_to(&names, 8)
    }

    /// A column's cell in Canvas's row of maximums.
    fn points_possible(&self, column: usize) -> Option<&str> {
        let row = self
            .sheet
            .rows
            .iter()
            .take(3)
            .find(|row| row.cells.iter().any(|cell| cell.eq_ignore_ascii_case("points possible")))?;
        Some(&row.cells[column])
    }

    /// Canvas has it in a row, Moodle in a column, and Brightspace and Blackboard in the column's name.
    fn maximum(&self, column: usize) -> Option<&str> {
        let header = &self.sheet.header.cells;
        let in_name = ["MaxPoints:", "Total Pts:"].iter().find_map(|label| {
            header[column].split_once(label)?.1.split([' ', '>', ']']).find(|word| decimal(word).is_some())
        });
        let is_maximum = |name: &String| ["maximumgrade", "bestwertung"].contains(&&*simplified(name));
        let in_column = header.iter().position(is_maximum).and_then(|maximum| {
            let is_grade = ["grade", "bewertung"].contains(&&*simplified(&header[column]));
            is_grade.then_some(&*self.sheet.rows.first()?.cells[maximum])
        });
        let found = self.points_possible(column).or(in_name).or(in_column);
        found.filter(|text| text.replace(',', ".").parse::<f64>().is_ok_and(f64::is_finite))
    }
}
