//! What 1.0 had in `arena::analysis`.

use super::tournament::{Plan, nested};
use crate::engine::Conditions;
use crate::entries::{Entry, Pool};
use crate::games::Game;
use crate::tournament::{Culprit, Results, RunError, Watcher};

#[doc(hidden)]
#[deprecated(note = "kept for programs written against 1.0")]
pub mod panel {
    #[doc(hidden)]
    #[deprecated(note = "kept for programs written against 1.0")]
    pub use crate::analysis::reference::ReferenceScore as PanelScore;
}

pub(crate) mod sampling {
    #[doc(hidden)]
    #[deprecated(note = "kept for programs written against 1.0")]
    pub use crate::analysis::sampling::CandidateField as Cast;
}

pub(crate) mod check {
    use super::*;
    use crate::analysis::check::{Checked, check_entry};

    #[doc(hidden)]
    #[deprecated(note = "kept for programs written against 1.0")]
    pub fn check<G: Game>(game: &G, entry: &Entry, conditions: &Conditions) -> Result<Checked, RunError> {
        check_entry(game, entry, conditions)
    }
}

#[cfg(feature = "spoilers")]
pub(crate) mod coach {
    use super::*;
    use crate::analysis::coach::{Coaching, coach_entry};
    use crate::games::truel::Truel;

    #[doc(hidden)]
    #[deprecated(note = "kept for programs written against 1.0")]
    pub fn coach(
        plan: &Plan<'_, Truel>,
        entry: &Entry,
        pool: &mut Pool,
        watcher: Watcher<'_>,
    ) -> Result<Result<Coaching, Culprit>, RunError> {
        nested(coach_entry(&plan.erased(), entry, "rust", &mut pool.under(plan.admission), watcher))
    }
}

pub(crate) mod compare {
    use super::*;
    use crate::analysis::compare::{Comparison, compare_entries};

    #[doc(hidden)]
    #[deprecated(note = "kept for programs written against 1.0")]
    pub fn compare<G: Game>(
        plan: &Plan<'_, G>,
        pair: &[Entry; 2],
        pool: &mut Pool,
        watcher: Watcher<'_>,
    ) -> Result<Result<Comparison, Culprit>, RunError> {
        nested(compare_entries(&plan.erased(), pair, &mut pool.under(plan.admission), watcher))
    }
}

pub(crate) mod details {
    use super::*;
    use crate::analysis::details::{Details, gather_details};

    #[doc(hidden)]
    #[deprecated(note = "kept for programs written against 1.0")]
    pub fn gather<G: Game>(
        game: &G,
        conditions: &Conditions,
        jobs: usize,
        results: &Results,
        entries: &[Entry],
        watcher: Watcher<'_>,
    ) -> Details {
        gather_details(game, conditions, jobs, results, entries, &[], watcher)
    }
}

pub(crate) mod evolve {
    use super::*;
    use crate::analysis::evolve::{Evolution, evolve_population};

    #[doc(hidden)]
    #[deprecated(note = "kept for programs written against 1.0")]
    pub fn evolve<G: Game>(
        plan: &Plan<'_, G>,
        pool: &mut Pool,
        watcher: Watcher<'_>,
    ) -> Result<Evolution, RunError> {
        evolve_population(&plan.erased(), &mut pool.under(plan.admission), watcher)
    }
}
