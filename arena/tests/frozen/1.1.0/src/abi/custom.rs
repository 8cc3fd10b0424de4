//! The part of the ABI for strategies in a teacher's own game: the extension `arena.custom/1`.
//!
//! Such a plugin's record names the game `custom`. It also exports [`VIEW_SYMBOL`], a text that ends with a zero byte and
//! says which game and which view it was built for, as in `nim:int pile;int[21] taken;`.

use std::mem::size_of;

use super::batch::{answer_each, Batch, Call, Ticket};
use super::table::{Calls, Extension, States};
use crate::custom::Strategy;

pub const VIEW_SYMBOL: &str = "arena_plugin_view";
pub const DECLARATION_BYTES: usize = 4096;

/// A view that can be read in place.
///
/// # Safety
/// It is `#[repr(C)]`, and each of its fields is a [`Field`](crate::custom::Field).
pub unsafe trait Plain: Copy {}

/// The view follows it, laid out as C would. `enter_game` gets neither a view nor legal moves.
#[repr(C)]
pub struct StrategyQuestion {
    pub ticket: Ticket,
    pub legal_count: u32,
    /// So many bytes from the start of the view are the legal moves, each an `i32`. It is a multiple of 8.
    pub legal_start: u32,
}

#[repr(C)]
pub struct StrategyAnswer {
    pub chosen: i32,
    /// 1 if the call drew from its generator, else 0.
    pub drew: u32,
}

#[repr(C)]
pub struct StrategyCalls {
    pub states: States,
    pub enter_game: Call<StrategyQuestion, u8>,
    pub choose: Call<StrategyQuestion, StrategyAnswer>,
}

impl StrategyCalls {
    /// The calls that play `T`.
    pub const fn of<T: Strategy + Default>() -> Self {
        Self { states: States::of::<T>(), enter_game: enter_game::<T>, choose: choose::<T> }
    }
}

// SAFETY: this id stands for this layout for ever.
unsafe impl Extension for StrategyCalls {
    const ID: &'static str = "arena.custom/1\0";

    fn erased(&self) -> Calls {
        Calls::new(self.states, vec![Calls::erase(self.enter_game), Calls::erase(self.choose)])
    }
}

unsafe extern "C" fn enter_game<T: Strategy + Default>(batch: *const Batch<StrategyQuestion, u8>) -> usize {
    // SAFETY: the arena passes a valid batch, whose slots are free.
    unsafe {
        answer_each(batch, |value: *mut T, question, _| {
            let mut strategy = T::default();
            strategy.enter_game((*question).ticket.seat as usize);
            value.write(strategy);
        })
    }
}

unsafe extern "C" fn choose<T: Strategy>(batch: *const Batch<StrategyQuestion, StrategyAnswer>) -> usize {
    // SAFETY: the arena passes a valid batch, whose slots hold values from `enter_game`. It asks only a strategy whose view
    // is the rules' own, or is empty, and the assertion keeps both that and the legal moves within the question.
    unsafe {
        let room = (*batch).question_stride.saturating_sub(size_of::<StrategyQuestion>());
        answer_each(batch, |value: *mut T, question, answer| {
            let (count, start) = ((*question).legal_count as usize, (*question).legal_start as usize);
            let fits = size_of::<T::View>() <= start && start % 8 == 0 && start + 4 * count <= room;
            assert!(fits, "the question is too small for this strategy's view");
            let view = question.add(1).cast::<u8>();
            let legal = std::slice::from_raw_parts(view.add(start).cast(), count);
            let (chosen, drew) =
                (*question).ticket.with_rng(|rng| (*value).choose(&*view.cast(), legal, rng));
            answer.write(StrategyAnswer { chosen, drew });
        })
    }
}
