//! The shape of a batch of questions, and of the reply to it. These are plain data.

use std::io;

use plugin_api::abi::Ticket;
use serde::{Deserialize, Serialize};

/// A batch has a lane of questions for each of a game's calls, and then [`TURNS`] and [`LEAVE`].
pub const LANES: usize = 6;
/// The lane, and the call, that makes a strategy's value for a seat.
pub(crate) const ENTER: usize = 0;
/// A second lane for call 1, which keeps apart the games that the host plays out in a faster way.
pub const TURNS: usize = LANES - 2;
/// The lane that destroys values.
pub const LEAVE: usize = LANES - 1;

/// The call that a lane asks.
#[inline]
pub fn call_of(lane: usize) -> usize {
    if lane == TURNS { 1 } else { lane }
}

/// The sizes of a worker's batches.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Layout {
    /// The most questions in a batch, over all its lanes. It must fit a `u32`.
    pub capacity: usize,
    /// Bytes of a question, with its ticket. A multiple of 8.
    pub question_size: usize,
    /// Bytes of an answer. A multiple of 8.
    pub answer_size: usize,
}

impl Layout {
    /// Refuses sizes that would misalign a question or an answer, or overflow when they are added up.
    pub(super) fn check(self) -> io::Result<()> {
        let is_valid = |size: usize| {
            size % 8 == 0 && size.checked_mul(self.capacity).is_some_and(|bytes| bytes <= usize::MAX / 4)
        };
        let is_countable = u32::try_from(self.capacity).is_ok();
        let has_ticket = self.question_size >= size_of::<Ticket>();
        if is_countable && has_ticket && is_valid(self.question_size) && is_valid(self.answer_size) {
            return Ok(());
        }
        Err(io::Error::new(
            io::ErrorKind::InvalidInput,
            format!("{self:?} is unaligned, too small or too large"),
        ))
    }
}

/// A batch's answers, in the host's own memory.
#[derive(Default)]
pub struct Reply {
    /// One answer for each question, lane after lane.
    pub answers: Vec<u8>,
    /// The questions that got a panic in place of an answer, in order.
    pub panics: Vec<Panic>,
}

/// A panic or an exception that the plugin caught.
#[derive(Debug, PartialEq)]
pub struct Panic {
    /// Counted over all lanes.
    pub question: usize,
    /// Safe to show.
    pub text: String,
}
