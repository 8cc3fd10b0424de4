//! Reads TOML as people type it who have never heard of TOML. It touches nothing.

use toml::de::{DeTable, DeValue};

use crate::text::printable;

/// A line's number, and what is wrong there.
pub(super) type LineError = (usize, String);

/// The same lines, each as valid TOML where its meaning is clear.
pub(super) fn repaired(text: &str) -> String {
    text.lines().map(repaired_line).collect::<Vec<_>>().join("\n")
}

/// Each key at the top level, in order, with the number of its line.
pub(super) fn pairs(text: &str) -> Result<Vec<(usize, String, DeValue<'_>)>, LineError> {
    let line_at = |offset: usize| 1 + text.bytes().take(offset).filter(|&byte| byte == b'\n').count();
    let table = DeTable::parse(text).map_err(|error| {
        let problem = match error.message() {
            "duplicate key" => "this key is set twice; keep one".to_owned(),
            message => format!("{}; write each line as key = \"value\"", printable(message, 100)),
        };
        (line_at(error.span().map_or(0, |span| span.start)), problem)
    })?;
    let pairs = table.into_inner().into_iter();
    let mut pairs: Vec<_> = pairs
        .map(|(key, value)| (line_at(key.span().start), key.into_inner().into_owned(), value.into_inner()))
        .collect();
    pairs.sort_by_key(|&(line, ..)| line);
    Ok(pairs)
}

/// A key in lower case, with hyphens between its words.
pub(super) fn normal_key(key: &str) -> String {
    key.trim().trim_start_matches('-').to_lowercase().replace(['_', ' '], "-")
}

/// Makes TOML of a line that has typographic quotes or spaces, or a value without quotes.
fn repaired_line(line: &str) -> String {
    if DeTable::parse(line).is_ok() {
        return line.to_owned();
    }
    let line = line.replace(['“', '”', '„'], "\"").replace(['‘', '’'], "'").replace(char::is_whitespace, " ");
    let Some((key, value)) = line.split_once('=').filter(|(key, _)| !key.contains(['#', '"', '\''])) else {
        return line;
    };
    let bare = value.split('#').next().unwrap_or_default().trim();
    let key = key.trim().replace(' ', "-");
    if bare.is_empty() || bare.contains(['"', '\'', '[']) {
        format!("{key} ={value}")
    } else {
        format!("{key} = '{bare}'")
    }
}

pub(super) fn scalar(value: &DeValue<'_>) -> Result<String, String> {
    match value {
        DeValue::String(text) => Ok(text.trim().to_owned()),
        DeValue::Integer(number) => Ok(number.to_string()),
        DeValue::Float(number) => Ok(number.to_string()),
        DeValue::Boolean(truth) => Ok(truth.to_string()),
        DeValue::Datetime(time) => Ok(time.to_string()),
        DeValue::Array(_) | DeValue::Table(_) => {
            Err("a list can hold only words and numbers; flatten it".into())
        }
    }
}
