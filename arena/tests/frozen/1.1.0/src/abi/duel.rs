//! The duel's part of the ABI: the extension `arena.duel/1`.

use super::batch::{answer_each, items_after, Batch, Call, Ticket};
use super::table::{Calls, Extension, States};
use crate::duel::{DuelStatus, Duellist};

/// A question's view. `leaf_count` values of `u32` follow it.
#[repr(C)]
#[derive(Clone, Copy, Default)]
#[cfg_attr(feature = "host", derive(bytemuck::Pod, bytemuck::Zeroable))]
pub struct DuelFields {
    pub depth: u32,
    pub branches: u32,
    pub level: u32,
    pub node: u32,
    pub least: u32,
    pub greatest: u32,
    pub leaf_count: u32,
    /// Zero.
    pub reserved: [u32; 3],
}

#[repr(C)]
pub struct DuelQuestion {
    pub ticket: Ticket,
    pub fields: DuelFields,
}

#[repr(C)]
#[derive(Clone, Copy)]
#[cfg_attr(feature = "host", derive(bytemuck::Pod, bytemuck::Zeroable))]
pub struct DuelAnswer {
    /// Zero in `enter_game`.
    pub branch: i32,
    /// 1 if the call drew from its generator, else 0.
    pub drew: u32,
    pub leaves_read: u64,
}

#[repr(C)]
pub struct DuelCalls {
    pub states: States,
    pub enter_game: Call<DuelQuestion, DuelAnswer>,
    pub choose: Call<DuelQuestion, DuelAnswer>,
}

impl DuelCalls {
    /// The calls that play `T`.
    pub const fn of<T: Duellist + Default>() -> Self {
        Self { states: States::of::<T>(), enter_game: enter_game::<T>, choose: choose::<T> }
    }
}

// SAFETY: this id stands for this layout for ever.
unsafe impl Extension for DuelCalls {
    const ID: &'static str = "arena.duel/1\0";

    fn erased(&self) -> Calls {
        Calls::new(self.states, vec![Calls::erase(self.enter_game), Calls::erase(self.choose)])
    }
}

/// # Safety
/// `question` must be one that `answer_each` gave for `batch`, and be valid for `'a`.
unsafe fn status_of<'a>(
    batch: *const Batch<DuelQuestion, DuelAnswer>,
    question: *const DuelQuestion,
) -> DuelStatus<'a> {
    // SAFETY: the caller vouches for both, and any bits are a leaf.
    let (fields, leaves) = unsafe {
        let fields = (*question).fields;
        (fields, items_after(batch, question, fields.leaf_count as usize))
    };
    let [depth, branches, level, node] =
        [fields.depth, fields.branches, fields.level, fields.node].map(|number| number as usize);
    DuelStatus {
        depth,
        branches,
        level,
        node,
        range: (fields.least, fields.greatest),
        leaves,
        read: 0.into(),
    }
}

unsafe extern "C" fn enter_game<T: Duellist + Default>(
    batch: *const Batch<DuelQuestion, DuelAnswer>,
) -> usize {
    // SAFETY: the arena passes a valid batch, whose slots are free.
    unsafe {
        answer_each(batch, |value: *mut T, question, answer| {
            let (mut duellist, status) = (T::default(), status_of(batch, question));
            duellist.enter_game((*question).ticket.seat as usize, &status);
            value.write(duellist);
            answer.write(DuelAnswer { branch: 0, drew: 0, leaves_read: status.leaves_read() });
        })
    }
}

unsafe extern "C" fn choose<T: Duellist>(batch: *const Batch<DuelQuestion, DuelAnswer>) -> usize {
    // SAFETY: the arena passes a valid batch, whose slots hold values from `enter_game`.
    unsafe {
        answer_each(batch, |value: *mut T, question, answer| {
            let status = status_of(batch, question);
            let (branch, drew) = (*question).ticket.with_rng(|rng| (*value).choose(&status, rng));
            answer.write(DuelAnswer {
                branch: i32::try_from(branch).unwrap_or(i32::MAX),
                drew,
                leaves_read: status.leaves_read(),
            });
        })
    }
}
