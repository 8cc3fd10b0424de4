//! Reads the arena's own JSON files from the disk. It checks their size and version, and makes their text safe to show.

use std::fs::{self, File};
use std::io::Read;
use std::path::Path;

use serde::Deserialize;
use serde::de::{DeserializeOwned, IgnoredAny};
use serde_json::{Map, Value};

use crate::text::{io_reason, is_control_or_bidi, printable, shown};
use crate::tournament::RESULTS_FORMAT;

/// The results of the largest field have about a third of this.
const MAX_BYTES: u64 = 512 << 20;
const GIVE_RESULTS: &str = "give the folder that --out wrote";

/// Why a stored file can't be used, and how to fix it.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct ReadError(pub String);

pub fn read<T: DeserializeOwned>(file: &Path) -> Result<T, ReadError> {
    parse(file, &read_text(file)?)
}

pub(super) fn read_text(file: &Path) -> Result<String, ReadError> {
    let name = shown(file);
    let unreadable = |error| ReadError(format!("can't read {name} ({}); {GIVE_RESULTS}", io_reason(&error)));
    if fs::metadata(file).map(|found| !found.is_file() || found.len() > MAX_BYTES).map_err(unreadable)? {
        return Err(ReadError(format!(
            "{name} is no file of at most {} MiB; {GIVE_RESULTS}",
            MAX_BYTES >> 20
        )));
    }
    let mut bytes = Vec::new();
    File::open(file).and_then(|file| file.take(MAX_BYTES).read_to_end(&mut bytes)).map_err(unreadable)?;
    // JSON is UTF-8, unless a byte order mark says UTF-16, as it does after PowerShell's `>`.
    match encoding_rs::UTF_8.decode(&bytes) {
        (text, _, false) => Ok(text.into_owned()),
        _ => Err(ReadError(format!("{name} is cut short, or wasn't saved as UTF-8; copy it again"))),
    }
}

pub(super) fn parse<T: DeserializeOwned>(file: &Path, text: &str) -> Result<T, ReadError> {
    parse_as(file, text, RESULTS_FORMAT, GIVE_RESULTS)
}

/// For a file whose `format` may be up to `newest`. `fix` says what to do if it is damaged.
pub(crate) fn parse_as<T: DeserializeOwned>(
    file: &Path,
    text: &str,
    newest: u32,
    fix: &str,
) -> Result<T, ReadError> {
    checked(file, serde_json::from_str(text), newest, fix)
}

/// Reads results without their tallies, which grow with the square of the entries.
pub(super) fn read_without_tallies<T: DeserializeOwned>(file: &Path) -> Result<T, ReadError> {
    #[derive(Deserialize)]
    struct Sections {
        #[serde(default, rename = "tallies")]
        _tallies: IgnoredAny,
        #[serde(flatten)]
        others: Map<String, Value>,
    }
    let sections = serde_json::from_str::<Sections>(&read_text(file)?);
    checked(file, sections.map(|sections| sections.others.into()), RESULTS_FORMAT, GIVE_RESULTS)
}

fn checked<T: DeserializeOwned>(
    file: &Path,
    parsed: serde_json::Result<Value>,
    newest: u32,
    fix: &str,
) -> Result<T, ReadError> {
    let name = shown(file);
    let damaged = |error: serde_json::Error| match error.is_eof() {
        true => ReadError(format!("{name} is cut short; copy it again")),
        false => ReadError(format!(
            "{name} is damaged, or isn't the arena's ({}); {fix}",
            printable(&error.to_string(), 100)
        )),
    };
    let mut value = parsed.map_err(damaged)?;
    if let Some(format) = value["format"].as_u64().filter(|&format| format > newest.into()) {
        return Err(ReadError(format!(
            "{name} has the newer format {format}, and this arena knows {newest}; update the arena"
        )));
    }
    make_printable(&mut value);
    serde_json::from_value(value).map_err(damaged)
}

fn make_printable(value: &mut Value) {
    match value {
        Value::String(text) if text.contains(is_control_or_bidi) || text.len() > 1 << 16 => {
            *text = printable(text, 1 << 16)
        }
        Value::Array(items) => items.iter_mut().for_each(make_printable),
        Value::Object(fields) => {
            fields.retain(|key, _| !key.contains(is_control_or_bidi));
            fields.values_mut().for_each(make_printable);
        }
        _ => {}
    }
}
