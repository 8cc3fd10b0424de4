//! Which files a teacher means by a name, as in `--disqualify` and `--reason`. It touches nothing.

use std::collections::{BTreeMap, HashSet};

use globset::GlobMatcher;

use super::layout::short_label;
use super::login::Login;
use super::owners::Owners;
use super::roster::Roster;
use super::settings::values::FromText;
use crate::text::{printable, quoted, suggestion};

const MAX_REASON: usize = 1000;

/// Whether a pattern matches a file's label, with or without its folders, or its entry's name.
/// It also matches its own text, since a file's name may hold `[` or `{`.
pub(super) fn names_file(pattern: &GlobMatcher, label: &str, name: &str) -> bool {
    [name, label, &short_label(label)]
        .iter()
        .any(|&name| pattern.is_match(name) || pattern.glob().glob() == name)
}

/// Names, each of which is a student's login or else a pattern for files.
pub(super) struct Targets<'a> {
    owners: &'a Owners<'a>,
    patterns: Vec<(&'a GlobMatcher, Option<Login>)>,
}

impl<'a> Targets<'a> {
    pub fn new(patterns: &'a [GlobMatcher], roster: Option<&Roster>, owners: &'a Owners<'a>) -> Self {
        let with_files: HashSet<&Login> = match patterns {
            [] => HashSet::new(),
            _ => owners.all().filter_map(|(origin, _)| owners.student(&origin.file)).collect(),
        };
        let is_known =
            |login: &Login| with_files.contains(login) || roster.is_some_and(|roster| roster.has(login));
        let with_login =
            |pattern: &'a GlobMatcher| (pattern, Some(Login::new(pattern.glob().glob())).filter(is_known));
        Self { owners, patterns: patterns.iter().map(with_login).collect() }
    }

    pub fn has_student_of(&self, label: &str) -> bool {
        let student = self.owners.student(label);
        student.is_some() && self.patterns.iter().any(|(_, login)| login.as_ref() == student)
    }

    /// A login never means another student's file, even one that is named after it.
    pub fn has(&self, label: &str, name: &str) -> bool {
        let is_students = self.owners.student(label).is_some();
        let mut patterns = self.patterns.iter().filter(|(_, login)| login.is_none() || !is_students);
        self.has_student_of(label) || patterns.any(|(pattern, _)| names_file(pattern, label, name))
    }
}

/// Turns each `NAME=TEXT` into a reason for each of `files` that it names. They are labels, with their entries' names.
/// `kind` says in an error what those files are.
pub(crate) fn reasons_by_file(
    typed: &[String],
    files: &[(&str, &str)],
    kind: &str,
    roster: Option<&Roster>,
    owners: &Owners<'_>,
) -> Result<BTreeMap<String, String>, String> {
    let mut reasons = BTreeMap::new();
    for reason in typed {
        let (name, text) = split_reason(reason)?;
        let pattern =
            Vec::<GlobMatcher>::from_text(name).map_err(|problem| format!("--reason: {problem}"))?;
        let targets = Targets::new(&pattern, roster, owners);
        let named: Vec<&str> =
            files.iter().filter(|(label, name)| targets.has(label, name)).map(|file| file.0).collect();
        if named.is_empty() {
            let logins = files.iter().filter_map(|(label, _)| owners.student(label)).map(Login::as_str);
            let otherwise = "name one that is, or take it out of the tournament with --disqualify";
            let fix = suggestion(name, files.iter().map(|file| file.1).chain(logins), otherwise);
            return Err(format!("--reason: {} names no entry that is {kind}; {fix}", quoted(name)));
        }
        reasons.extend(named.into_iter().map(|label| (label.to_owned(), text.clone())));
    }
    Ok(reasons)
}

/// The two parts of `NAME=TEXT`. The text is safe to show.
pub(super) fn split_reason(reason: &str) -> Result<(&str, String), String> {
    let parts = reason.split_once('=').map(|(name, text)| (name.trim(), text.trim()));
    let (name, text) =
        parts.filter(|(name, text)| !name.is_empty() && !text.is_empty()).ok_or_else(|| {
            format!(
                "--reason: {} won't do; give a login or an entry, and why, as in 's07=a copy'",
                quoted(reason)
            )
        })?;
    if text.chars().count() > MAX_REASON {
        return Err(format!(
            "--reason: the text for {} is too long; give up to 1,000 characters",
            quoted(name)
        ));
    }
    Ok((name, printable(text, MAX_REASON)))
}
