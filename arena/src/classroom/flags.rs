//! What a teacher should know of a file that counts for a student: a classmate's name in it, an outsider who put it
//! there, or the same bytes as someone else's. It touches nothing.

use std::collections::HashMap;

use super::layout::is_for_practice;
use super::login::Login;
use super::roster::Roster;
use crate::entries::Origin;

pub(crate) struct Inspector<'a> {
    /// From the oldest to the newest.
    by_hash: HashMap<&'a str, Vec<(&'a Origin, &'a Login)>>,
    roster: &'a Roster,
    /// Whether the roster is the teacher's, and not only a list of those who have files.
    is_real: bool,
}

/// The account that put a student's file there, if that was neither the student nor the teacher.
pub(crate) fn stand_in<'a>(login: &Login, origin: &'a Origin) -> Option<&'a str> {
    (!origin.collected && Login::new(&origin.owner) != *login).then_some(&origin.owner)
}

impl<'a> Inspector<'a> {
    /// `files` are all that a file could be a copy of.
    pub fn new(files: impl Iterator<Item = (&'a Origin, &'a Login)>, roster: &'a Roster) -> Self {
        let mut by_hash: HashMap<&str, Vec<_>> = HashMap::new();
        for (origin, login) in files.filter(|(origin, _)| !origin.shipped) {
            origin.sha256.iter().for_each(|hash| by_hash.entry(hash).or_default().push((origin, login)));
        }
        by_hash.values_mut().for_each(|same| same.sort_by_key(|(origin, _)| (origin.arrived, &origin.file)));
        Self { by_hash, roster, is_real: !roster.sheet.header.cells.is_empty() }
    }

    pub fn flags(&self, login: &Login, origin: &Origin) -> Vec<String> {
        let file = &origin.file;
        let author = origin.author.as_deref().unwrap_or_default();
        let signed = self.roster.called(author);
        let is_classmates = !signed.is_empty() && signed.iter().all(|other| other.login != *login);
        let is_unsigned = origin.collected
            && signed.is_empty()
            && origin.author.is_some()
            && self.is_real
            && self.roster.has(login);
        let flags = [
            is_unsigned.then(|| format!("{file} goes by its name or its folder alone, since its author, {author}, isn't on the roster")),
            is_classmates
                .then(|| format!("{file} names {author} as the author, but counts for whoever handed it in")),
            stand_in(login, origin)
                .map(|account| format!("{file} was put there by {account}, who isn't on the roster")),
            self.on_copies(login, origin),
        ];
        flags.into_iter().flatten().collect()
    }

    fn on_copies(&self, login: &Login, own: &Origin) -> Option<String> {
        let (other, owner) =
            self.by_hash.get(own.sha256.as_deref()?)?.iter().find(|(_, owner)| *owner != login)?;
        // The times of files that the teacher copied say nothing of who had them first.
        let is_timed = |origin: &Origin| !origin.collected && origin.arrival().is_some();
        let came_later = is_timed(own) && is_timed(other) && own.arrived > other.arrived;
        let how =
            if came_later || is_for_practice(&other.file) { "is a copy of" } else { "has the same bytes as" };
        Some(format!("{} {how} {owner}'s {}", own.file, other.file))
    }
}
