//! An entry's name comes from its file's.

use std::collections::HashMap;
use std::ffi::OsStr;

use super::Entry;
use crate::text::printable;

/// Before a name on the command line, it passes over any file of that name.
pub const BUILTIN_PREFIX: &str = "builtin:";

/// The name of a seat at the keyboard.
pub const HUMAN: &str = "human";

/// `ENTRY//as=NAME` plays an entry under another name, and so with that name's dice. No file's name
/// can hold a slash, so this is never ambiguous.
pub(super) const RENAME: &str = "//as=";

/// A file's name or path, safe to show. Bytes that aren't UTF-8 appear as `\xe9`.
pub fn shown(name: impl AsRef<OsStr>) -> String {
    let chunks = name.as_ref().as_encoded_bytes().utf8_chunks();
    let text: String =
        chunks.map(|chunk| format!("{}{}", chunk.valid(), chunk.invalid().escape_ascii())).collect();
    printable(&text, 4096)
}

/// An account's login, or its number if it has none.
pub fn account_name(uid: u32) -> String {
    uzers::get_user_by_uid(uid).map_or(uid.to_string(), |user| shown(user.name()))
}

/// The name without `.so`, `.SO` or `.so.1.2`, if it ends in one of them.
pub(super) fn library_stem(file_name: &str) -> Option<&str> {
    let mut rest = file_name;
    while let Some((stem, last)) = rest.rsplit_once('.') {
        if last.eq_ignore_ascii_case("so") {
            return Some(stem);
        }
        last.parse::<u32>().ok()?;
        rest = stem;
    }
    None
}

/// Drops `.so`, and the `lib` that cargo puts before the crate's name.
pub(super) fn natural_name(file_name: &str, crate_name: &str) -> String {
    let stem = library_stem(file_name).filter(|stem| !stem.trim().is_empty()).unwrap_or(file_name);
    let is_from_cargo = |rest: &&str| {
        let after = rest.strip_prefix(crate_name).filter(|_| !crate_name.is_empty());
        after.is_some_and(|after| !after.starts_with(char::is_alphabetic))
    };
    stem.strip_prefix("lib").filter(is_from_cargo).unwrap_or(stem).to_owned()
}

/// Whether nobody would take this for an entry, so that it needs no explanation.
pub(super) fn is_clutter(file_name: &str) -> bool {
    let name = file_name.to_lowercase();
    let is_note = ["readme", "license", "licence"].iter().any(|start| name.starts_with(start));
    name.starts_with('.')
        || (name.starts_with('#') && name.ends_with('#'))
        || ["~", ".bak", ".orig", ".swp", ".swo", ".d"].iter().any(|end| name.ends_with(end))
        || (is_note && library_stem(&name).is_none())
        || name == super::SETTINGS_FILE
}

/// Whether a folder of plugins might hold this.
pub fn is_class_file(file_name: &str) -> bool {
    library_stem(file_name).is_some()
        || file_name == super::SPARRING_FOLDER
        || (is_clutter(file_name) && !file_name.starts_with('.'))
}

/// Gives entries that share a name their files' names, and then numbers, until all differ.
pub(super) fn tell_apart(entries: &mut [Entry]) {
    rename_shared(entries, |entry, _| match entry.file() {
        Some(file) => file.label.clone(),
        None => entry.name.clone(),
    });
    let numbered = |entry: &Entry, earlier| match earlier {
        0 => entry.name.clone(),
        _ => format!("{}#{}", entry.name, earlier + 1),
    };
    while rename_shared(entries, numbered) {}
}

/// Renames each entry whose name is shared, given how many had it before. False if none is.
fn rename_shared(entries: &mut [Entry], rename: impl Fn(&Entry, usize) -> String) -> bool {
    let mut holders: HashMap<String, Vec<usize>> = HashMap::new();
    for (index, entry) in entries.iter().enumerate() {
        holders.entry(entry.name.clone()).or_default().push(index);
    }
    holders.retain(|_, holders| holders.len() > 1);
    for (earlier, &index) in holders.values().flat_map(|holders| holders.iter().enumerate()) {
        entries[index].name = rename(&entries[index], earlier);
    }
    !holders.is_empty()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_cargos_lib_is_dropped() {
        for (file, crate_name, name) in [
            ("libby.so", "by", "by"),
            ("libby.so", "b", "libby"),
            ("libby.so", "", "libby"),
            ("libmy_bot-v2.so", "my_bot", "my_bot-v2"),
            ("X.SO", "", "X"),
            ("x.so.1.2", "", "x"),
            ("v1.2.so", "", "v1.2"),
            (" .so", "", " .so"),
        ] {
            assert_eq!(natural_name(file, crate_name), name);
        }
    }
}
