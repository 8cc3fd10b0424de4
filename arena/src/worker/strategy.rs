//! A loaded strategy's calls, and the memory that holds its values. This is where a strategy's code is run.
//!
//! A strategy has one *value*, its own state, for each seat that it holds. Each value lives in a numbered *slot*,
//! and every question starts with a *ticket* that names the slot.

use std::fmt::Write;

use bytemuck::Zeroable;
use memmap2::{MmapOptions, MmapRaw};
use plugin_api::abi::{Batch, Calls, Failure, Ticket};

use super::batch::{ENTER, LEAVE};
use super::cause::VALUE_TOO_LARGE;
use crate::games::MAX_SEATS;

/// A strategy with large values gets fewer games at a time, and not more memory than this.
const STATES_BUDGET: usize = 32 << 20;
/// So many tickets are checked before each call, which then finds their questions in the nearest cache.
const CHECKED_AT_ONCE: usize = 128;

/// A text that is too long is cut short.
pub(super) fn failure_saying(text: &str) -> Failure {
    let mut failure = Failure::zeroed();
    let _ = failure.write_str(text);
    failure
}

pub(super) struct Strategy {
    calls: Calls,
    memory: MmapRaw,
    slots: usize,
    /// By slot: whether it holds a value. `None` if tickets are trusted.
    filled: Option<Vec<bool>>,
}

impl Strategy {
    /// Makes room for up to `most` values. The error is a reason to show to the strategy's author.
    pub fn new(calls: Calls, most: usize) -> Result<Self, String> {
        let too_large = || VALUE_TOO_LARGE.to_owned();
        let slots = (STATES_BUDGET / calls.state_size.max(1)).max(MAX_SEATS).min(most);
        let len = calls.state_size.checked_mul(slots).and_then(|len| len.checked_add(calls.state_align));
        let len = len.filter(|_| calls.state_align.is_power_of_two()).ok_or_else(too_large)?;
        let memory = MmapOptions::new().len(len).map_anon().map_err(|_| too_large())?;
        Ok(Self { calls, memory: memory.into(), slots, filled: Some(vec![false; slots]) })
    }

    /// Saves the time of checking tickets.
    ///
    /// # Safety
    /// A wrong ticket can then corrupt this process, so the process must hold nothing but the strategy.
    pub unsafe fn trusting_tickets(self) -> Self {
        Self { filled: None, ..self }
    }

    pub fn slots(&self) -> usize {
        self.slots
    }

    /// Whether values have to be destroyed.
    pub fn needs_drop(&self) -> bool {
        self.calls.leave.is_some()
    }

    /// Makes a call, and returns how many questions it answered. If that isn't all, the next one failed, perhaps
    /// because its ticket names a slot that doesn't exist or holds no value.
    ///
    /// # Safety
    /// The batch's pointers, except `states`, must be aligned and valid for its length and strides. Each
    /// question must have room for a ticket.
    pub unsafe fn call(&mut self, call: usize, mut batch: Batch<u8, u8>) -> usize {
        let function = if call == LEAVE { self.calls.leave } else { self.calls.play.get(call).copied() };
        let Some(function) = function else { return batch.len };
        let start = self.memory.as_mut_ptr();
        batch.states = start.wrapping_add(start.align_offset(self.calls.state_align)).cast();
        // SAFETY: the caller vouches for the batch, and whoever called `trusting_tickets` for the tickets.
        let Some(filled) = &mut self.filled else { return unsafe { function(&batch) } };

        // Each value is destroyed in a call of its own, so that the check sees a second ticket for its slot.
        let at_once = if call == LEAVE { 1 } else { CHECKED_AT_ONCE };
        let mut done = 0;
        while done < batch.len {
            let questions = batch.questions.wrapping_add(done * batch.question_stride);
            let answers = batch.answers.wrapping_add(done * batch.answer_stride);
            let slots = (0..at_once.min(batch.len - done)).map(|index| {
                // SAFETY: this is one of the batch's questions, which starts with an aligned ticket.
                unsafe { (*questions.add(index * batch.question_stride).cast::<Ticket>()).slot as usize }
            });
            let is_usable =
                |&slot: &usize| filled.get(slot).is_some_and(|&is_filled| is_filled || call == ENTER);
            let len = slots.clone().take_while(is_usable).count();
            if len == 0 {
                // SAFETY: the caller vouches for the pointer.
                unsafe { batch.failure.write(failure_saying("was asked about a slot that holds no value")) };
                break;
            }
            // SAFETY: these questions are part of the caller's batch, and their slots were just checked. The
            // plugin API's calls check for themselves that each view and answer fits its stride.
            let answered = unsafe { function(&Batch { len, questions, answers, ..batch }) }.min(len);
            if call == ENTER || call == LEAVE {
                // A question that fails in either call leaves its slot empty.
                for (index, slot) in slots.take(len.min(answered + 1)).enumerate() {
                    filled[slot] = call == ENTER && index < answered;
                }
            }
            done += answered;
            if answered < len {
                break;
            }
        }
        done
    }
}
