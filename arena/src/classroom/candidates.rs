//! Lets a tournament pick from a pool under the class's rules, without knowing either.

use super::admission::Admission;
use super::pool::Pool;
use crate::entries::{Entrants, Entry, LeftOutKind};
use crate::games::Info;
use crate::tournament::Candidates;

pub(crate) struct AdmittedPool<'a> {
    pool: &'a mut Pool,
    admission: &'a Admission,
}

impl Pool {
    pub(crate) fn under<'a>(&'a mut self, admission: &'a Admission) -> AdmittedPool<'a> {
        AdmittedPool { pool: self, admission }
    }
}

impl Candidates for AdmittedPool<'_> {
    fn entrants(&self, game: &'static Info, seats: usize) -> Entrants {
        self.pool.entrants(game, seats, self.admission)
    }

    fn entries(&self) -> &[Entry] {
        self.pool.entries()
    }

    fn strike(&mut self, entry: &Entry, kind: LeftOutKind, reason: String) {
        self.pool.strike(entry, kind, reason);
    }

    fn remove(&mut self, is_unwanted: &dyn Fn(&Entry) -> bool) {
        self.pool.remove(is_unwanted);
    }
}
