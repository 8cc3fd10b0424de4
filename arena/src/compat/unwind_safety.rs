//! Lets a program still use 1.0's types inside `catch_unwind`.
//!
//! They were unwind safe whenever their game was. Now they also hold the game as a `dyn AnyGame`, of which the
//! compiler can't tell. Each public type keeps its `&G` beside that, so the condition on the game still applies.

use std::panic::{RefUnwindSafe, UnwindSafe};

use crate::engine::Contest;
use crate::tournament::{FixedSeats, Trials};

impl UnwindSafe for Contest<'_> {}
impl RefUnwindSafe for Contest<'_> {}
impl UnwindSafe for Trials<'_> {}
impl RefUnwindSafe for Trials<'_> {}
impl UnwindSafe for FixedSeats<'_> {}
impl RefUnwindSafe for FixedSeats<'_> {}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::{Referee, Stage};
    use crate::games::truel::Truel;
    use crate::tournament::{Screening, Seated};

    /// This doesn't compile if a type loses either trait.
    const _: () = {
        const fn is_unwind_safe<T: UnwindSafe + RefUnwindSafe>() {}
        is_unwind_safe::<Stage<'_, Truel>>();
        is_unwind_safe::<Referee<'_, Truel>>();
        is_unwind_safe::<Screening<'_, Truel>>();
        is_unwind_safe::<Seated<'_, Truel>>();
    };
}
