//! One entry's questions, as the referee keeps them. It is plain data.

use crate::games::SeatRef;
use crate::worker::{Cause, LANES, Reply};

/// The seats that are to be asked, by lane.
#[derive(Default)]
pub(super) struct Batch {
    pub lanes: [Vec<SeatRef>; LANES],
}

/// A batch that is with its worker. Its buffers are kept from one to the next.
#[derive(Default)]
pub(super) struct Exchange {
    pub entry: usize,
    /// The questions of young games, which come before the batch's own.
    pub young: usize,
    pub batch: Batch,
    pub reply: Reply,
    pub state: State,
}

#[derive(Default)]
pub(super) enum State {
    #[default]
    Awaited,
    Answered,
    /// A panic counts too.
    Failed(Cause),
}
