//! The batch: many questions for one call, and the loop that answers them inside the plugin.

use std::ffi::c_void;
use std::mem::size_of;

use abi_stable::StableAbi;

use super::guard::guarded;
use crate::Rng;

/// Answers a batch in order, and returns how many questions it answered. Fewer than
/// [`Batch::len`] means that the next one failed, and [`Batch::failure`] says how.
///
/// The batch and all that it points to are borrowed for the call.
pub type Call<Q, A> = unsafe extern "C" fn(batch: *const Batch<Q, A>) -> usize;

/// Questions of type `Q`, each from another seat, and room for their answers of type `A`.
#[repr(C)]
#[derive(StableAbi)]
pub struct Batch<Q, A> {
    pub len: usize,
    /// Each question starts with a [`Ticket`].
    pub questions: *const Q,
    /// Bytes from one question to the next. A question may be followed by data of its own.
    pub question_stride: usize,
    pub answers: *mut A,
    pub answer_stride: usize,
    /// An array of the strategy's values, indexed by [`Ticket::slot`]. It never moves.
    pub states: *mut c_void,
    /// The plugin stores each question's index here before it starts on it.
    pub progress: *mut u32,
    pub failure: *mut Failure,
    /// Zero.
    pub reserved: [usize; 4],
}

/// Whom a question is for.
#[repr(C)]
#[derive(Clone, Copy, StableAbi)]
#[cfg_attr(feature = "host", derive(bytemuck::Pod, bytemuck::Zeroable))]
pub struct Ticket {
    pub slot: u32,
    pub seat: u32,
    /// The state of this call's [`Rng`].
    pub rng: u64,
}

/// The text of a panic or an exception: `len` bytes of UTF-8.
#[repr(C)]
#[derive(Clone, Copy, StableAbi)]
#[cfg_attr(feature = "host", derive(bytemuck::Pod, bytemuck::Zeroable))]
pub struct Failure {
    pub len: u32,
    pub text: [u8; 508],
}

impl Ticket {
    /// Runs `decide` with this call's generator, and also returns 1 if it drew from it.
    #[inline]
    pub(super) fn with_rng<R>(&self, decide: impl FnOnce(&mut Rng) -> R) -> (R, u32) {
        let mut rng = Rng::new(self.rng);
        let decision = decide(&mut rng);
        (decision, u32::from(rng != Rng::new(self.rng)))
    }
}

/// The `count` items that follow a question. It panics if they would reach into the next question.
///
/// # Safety
/// `question` must be one that [`answer_each`] gave for `batch`, and be valid for `'a`. Any bits
/// must be a valid `I`, whose alignment is at most `Q`'s.
#[inline]
pub(super) unsafe fn items_after<'a, Q, A, I>(
    batch: *const Batch<Q, A>,
    question: *const Q,
    count: usize,
) -> &'a [I] {
    // SAFETY: the caller vouches for the batch.
    let room = unsafe { (*batch).question_stride } - size_of::<Q>();
    assert!(count <= room / size_of::<I>(), "the view claims more data than its question holds");
    // SAFETY: the items lie within this question's stride.
    unsafe { std::slice::from_raw_parts(question.add(1).cast(), count) }
}

/// Calls `answer` with each question's slot, the question, and the place for its answer. The first
/// question fails if the strides are too short for these types, as another game's may be.
///
/// # Safety
/// `batch` must be as [`Batch`] describes it, with `states` an array of `T`.
#[inline]
pub(super) unsafe fn answer_each<T, Q, A>(
    batch: *const Batch<Q, A>,
    mut answer: impl FnMut(*mut T, *const Q, *mut A),
) -> usize {
    // SAFETY: the caller vouches for the batch. A copy lets the loop keep it in registers.
    let batch = unsafe { batch.read() };
    let mut answered = 0;
    let all = || {
        // A call that writes no answers has `u8` for `A`, and needs no room.
        let fits = size_of::<Q>() <= batch.question_stride && size_of::<A>() <= batch.answer_stride.max(1);
        assert!(fits, "the questions or the answers are too small for this strategy's game");
        while answered < batch.len {
            // SAFETY: the index is below `len`, and a question starts with a ticket.
            unsafe {
                batch.progress.write_volatile(answered as u32);
                let question = batch.questions.cast::<u8>().add(answered * batch.question_stride);
                let reply = batch.answers.cast::<u8>().add(answered * batch.answer_stride);
                let slot = (*question.cast::<Ticket>()).slot as usize;
                answer(batch.states.cast::<T>().add(slot), question.cast(), reply.cast());
            }
            answered += 1;
        }
    };
    // SAFETY: `failure` is writable for the whole call.
    unsafe { guarded(batch.failure, all) };
    answered
}

/// Drops each ticket's value.
pub(super) unsafe extern "C" fn leave<T>(batch: *const Batch<Ticket, u8>) -> usize {
    // SAFETY: the arena asks once, and only for a slot that holds a value.
    unsafe { answer_each(batch, |state: *mut T, _, _| state.drop_in_place()) }
}
