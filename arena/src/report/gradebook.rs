//! The roster's own sheet with one column filled, saved as its platform saved it. It touches nothing.

use csv::{QuoteStyle, Terminator, WriterBuilder};
use encoding_rs::{UTF_16BE, UTF_16LE};

use super::csv::without_formula;
use crate::classroom::mark::Mark;
use crate::classroom::roster::{MarkColumn, Roster, Row, RowOf};
use crate::text::decimal;

pub(crate) struct Filled<'a> {
    pub sheet: Vec<u8>,
    /// The logins of those who get no mark, and so keep one that the roster had.
    pub kept: Vec<&'a str>,
    /// The logins of those for whom the roster had another mark.
    pub changed: Vec<&'a str>,
}

/// `marks` are in the order of the roster's students.
pub(crate) fn filled<'a>(roster: &Roster, column: &MarkColumn, marks: &'a [Mark]) -> Filled<'a> {
    let dialect = roster.sheet.dialect;
    let mut writer = WriterBuilder::new()
        .delimiter(dialect.separator)
        .terminator(if dialect.has_crlf { Terminator::CRLF } else { Terminator::Any(b'\n') })
        .quote_style(if dialect.quotes_every_cell { QuoteStyle::Always } else { QuoteStyle::Necessary })
        .from_writer(Vec::new());
    let mut write = |row: &Row, cell: Option<String>| {
        let own = row.originals[..roster.sheet.header.cells.len()].iter().enumerate();
        let is_imported =
            |index: &usize| *index == column.index && !column.is_new || !roster.not_to_import.contains(index);
        let mut cells: Vec<Option<String>> =
            own.map(|(index, text)| is_imported(&index).then(|| text.clone())).collect();
        cells.splice(column.index..column.index, column.is_new.then(|| Some(String::new())));
        cell.into_iter().for_each(|cell| cells[column.index] = Some(cell));
        writer
            .write_record(cells.iter().flatten().map(|cell| without_formula(cell)))
            .expect("writing to memory can't fail");
    };
    write(&roster.sheet.header, column.is_new.then(|| column.name.clone()));
    let mut kept = Vec::new();
    let mut changed = Vec::new();
    for (row, of) in roster.sheet.rows.iter().zip(&roster.rows) {
        let mark = if let RowOf::Student(index) = *of { Some(&marks[index]) } else { None };
        let earlier =
            row.cells.get(column.index).filter(|cell| !column.is_new && !["", "-"].contains(&cell.as_str()));
        match mark.zip(earlier) {
            Some((Mark { mark: None, login, .. }, _)) => kept.push(login.as_str()),
            Some((Mark { mark, login, .. }, earlier)) if decimal(earlier) != *mark => {
                changed.push(login.as_str())
            }
            _ => {}
        }
        let points = mark.and_then(|mark| mark.mark).map(|points| points.to_string());
        write(row, points.map(|text| if column.has_decimal_comma { text.replace('.', ",") } else { text }));
    }
    let text =
        String::from_utf8(writer.into_inner().expect("writing to memory can't fail")).expect("it was text");

    // Platforms want Unicode, and Excel sees that a file is Unicode only by its byte order mark.
    let text =
        if dialect.marked_as.is_some() || dialect.is_legacy { format!("\u{feff}{text}") } else { text };
    let bytes = match dialect.marked_as {
        Some(encoding) if encoding == UTF_16LE => text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        Some(encoding) if encoding == UTF_16BE => text.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        _ => text.into_bytes(),
    };
    Filled { sheet: bytes, kept, changed }
}
