//! A roster's cells, read from the CSV file that a course platform or a spreadsheet saved. It reads that file.

use std::cmp::Reverse;
use std::io::Read;
use std::path::Path;

use encoding_rs::Encoding;

use crate::text::{decoded, grouped, io_reason, printable};

const MAX_BYTES: u64 = 8 << 20;
const MAX_COLUMNS: usize = 1000;
const MAX_ROWS: usize = 20_000;
/// The header must be among this many rows that have text.
const TITLE_ROWS: usize = 50;

#[derive(Clone, Debug, Default)]
pub(crate) struct Sheet {
    pub header: Row,
    /// Each has a cell for each column.
    pub rows: Vec<Row>,
    pub dialect: Dialect,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Row {
    pub line: u64,
    /// Trimmed, and safe to show.
    pub cells: Vec<String>,
    /// As they stand in the file, for writing it again.
    pub originals: Vec<String>,
}

/// How the file was saved. A platform imports what it exported.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Dialect {
    pub separator: u8,
    /// The encoding that its byte order mark names, if it has one.
    pub marked_as: Option<&'static Encoding>,
    /// Whether it was in an older encoding than Unicode's, as Excel's plain CSV is.
    pub is_legacy: bool,
    pub has_crlf: bool,
    pub quotes_every_cell: bool,
}

/// Why a text has no sheet.
pub(super) enum Unreadable {
    NoHeader,
    /// A clause that follows the file's name.
    Because(String),
}

pub(super) fn read_bytes(path: &Path) -> Result<Vec<u8>, String> {
    let mut bytes = Vec::new();
    let read = std::fs::File::open(path).and_then(|file| file.take(MAX_BYTES + 1).read_to_end(&mut bytes));
    match (read, &bytes[..]) {
        (Err(error), _) => Err(format!("can't be read ({}); check the path", io_reason(&error))),
        (Ok(size), _) if size as u64 > MAX_BYTES => {
            Err(format!("is over {} MiB; export only the class list", MAX_BYTES >> 20))
        }
        (_, [b'P', b'K', 3, 4, ..] | [0xd0, 0xcf, 0x11, 0xe0, ..]) => {
            Err("is a workbook or a zip; give the list of students, saved as CSV".to_owned())
        }
        _ => Ok(bytes),
    }
}

impl Sheet {
    /// `key_column` finds the column by which a row is known to be the header.
    pub(super) fn parse(
        bytes: &[u8],
        key_column: impl Fn(&[String]) -> Option<usize>,
    ) -> Result<Self, Unreadable> {
        let text = decoded(bytes);
        let because = |problem: &str| Err(Unreadable::Because(problem.to_owned()));
        // A title may hold such a word too, as in `User: Smith`. The header has no colon, and is the widest.
        let header = |separator: u8, row: Row| {
            let name = &row.cells[key_column(&row.cells)?];
            Some(((name.ends_with(':'), Reverse(row.cells.len())), row.line, separator))
        };
        let headers = b",;\t|".iter().flat_map(|&separator| {
            rows(&text, separator).take(TITLE_ROWS).filter_map(move |row| header(separator, row))
        });
        let (start, separator) = match headers.min() {
            Some((_, start, separator)) => (start, separator),
            None if text.contains('\0') => {
                return because("holds NUL characters, so it is no plain text; save it as CSV in UTF-8");
            }
            None if rows(&text, b',').next().is_none() => return because("is empty; export it again"),
            None => return Err(Unreadable::NoHeader),
        };
        let mut rows: Vec<Row> =
            rows(&text, separator).skip_while(|row| row.line < start).take(MAX_ROWS + 2).collect();
        let width = rows[0].cells.len();
        if width > MAX_COLUMNS || rows.len() > MAX_ROWS + 1 {
            let [columns, students] = [MAX_COLUMNS, MAX_ROWS].map(|most| grouped(most as u64));
            return because(&format!(
                "has over {columns} columns or {students} students; export only the class list"
            ));
        }
        if let Some(Row { line, .. }) = rows.iter().find(|row| row.cells.len() > width) {
            return because(&format!(
                "has more cells in line {line} than its header has names; put quotes around a cell that holds the separator, or name the column"
            ));
        }
        for row in &mut rows {
            row.cells.resize(width, String::new());
            row.originals.resize(width, String::new());
        }
        let marked_as = Encoding::for_bom(bytes).map(|(encoding, _)| encoding);
        let quotes = text.lines().nth(start as usize - 1).map_or(0, |line| line.matches('"').count());
        let dialect = Dialect {
            // One column shows no separator, and the sheet of marks needs one.
            separator: if width == 1 { b',' } else { separator },
            marked_as,
            is_legacy: marked_as.is_none() && std::str::from_utf8(bytes).is_err(),
            has_crlf: bytes.contains(&b'\r'),
            quotes_every_cell: quotes >= 2 * width,
        };
        Ok(Self { header: rows.remove(0), rows, dialect })
    }
}

/// The rows that have text, without the empty cells at their ends.
fn rows(text: &str, separator: u8) -> impl Iterator<Item = Row> {
    let mut reader = csv::ReaderBuilder::new();
    reader.delimiter(separator).has_headers(false).flexible(true);
    let rows = reader.from_reader(text.as_bytes()).into_records().flatten().map(|record| {
        let originals: Vec<String> = record.iter().take(2 * MAX_COLUMNS).map(unquoted).collect();
        let trimmed = originals.iter().map(|cell| cell.trim_matches(is_space));
        let mut cells: Vec<String> = trimmed.map(|cell| printable(cell, 10_000)).collect();
        cells.truncate(cells.iter().rposition(|cell| !cell.is_empty()).map_or(0, |last| last + 1));
        // The reader's position is before any empty lines that it has passed over.
        let position = record.position().expect("a record that was read has one");
        let empty_lines =
            text.bytes().skip(position.byte() as usize).take_while(|&byte| byte == b'\n').count();
        Row { line: position.line() + empty_lines as u64, cells, originals }
    });
    rows.filter(|row| !row.cells.iter().all(|cell| is_decoration(cell)))
}

fn is_space(character: char) -> bool {
    character.is_whitespace() || character == '\u{feff}'
}

/// After a space, the reader takes quotes for text.
fn unquoted(cell: &str) -> String {
    let inner = cell.trim_matches(is_space).strip_prefix('"').and_then(|rest| rest.strip_suffix('"'));
    inner.filter(|_| cell.starts_with(is_space)).unwrap_or(cell).to_owned()
}

/// Whether a cell is empty, or is a rule or a fence that came along with a pasted table.
fn is_decoration(cell: &str) -> bool {
    cell.starts_with("```") || cell.chars().all(|character| "-:=".contains(character))
}
