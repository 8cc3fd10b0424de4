//! The roster's own sheet with one column filled, saved as its platform saved it. It touches nothing.

use csv::{QuoteStyle, Terminator, WriterBuilder};
use encoding_rs::{UTF_16BE, UTF_16LE};

use super::csv::without_formula;
use crate::classroom::mark::Mark;
use crate::classroom::roster::{MarkColumn, Roster, Row, RowOf};

/// `marks` are in the order of the roster's students. A student without a mark keeps the cell that they had, and the
/// logins of those whose cell isn't empty are returned too.
pub(crate) fn filled<'a>(roster: &Roster, column: &MarkColumn, marks: &'a [Mark]) -> (Vec<u8>, Vec<&'a str>) {
    let dialect = roster.sheet.dialect;
    let mut writer = WriterBuilder::new()
        .delimiter(dialect.separator)
        .terminator(if dialect.has_crlf { Terminator::CRLF } else { Terminator::Any(b'\n') })
        .quote_style(if dialect.quotes_every_cell { QuoteStyle::Always } else { QuoteStyle::Necessary })
        .from_writer(Vec::new());
    let mut write = |row: &Row, cell: Option<String>| {
        let mut cells = row.originals[..roster.sheet.header.cells.len()].to_vec();
        cells.splice(column.index..column.index, column.is_new.then(String::new));
        cell.into_iter().for_each(|cell| cells[column.index] = cell);
        writer
            .write_record(cells.iter().map(|cell| without_formula(cell)))
            .expect("writing to memory can't fail");
    };
    write(&roster.sheet.header, column.is_new.then(|| column.name.clone()));
    let mut kept = Vec::new();
    for (row, of) in roster.sheet.rows.iter().zip(&roster.rows) {
        let mark = if let RowOf::Student(index) = *of { Some(&marks[index]) } else { None };
        let had_one = !column.is_new && !["", "-"].contains(&&*row.cells[column.index]);
        kept.extend(mark.filter(|mark| mark.mark.is_none() && had_one).map(|mark| mark.login.as_str()));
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
    (bytes, kept)
}
