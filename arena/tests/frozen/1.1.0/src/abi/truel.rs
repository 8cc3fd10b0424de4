//! The truel's part of the ABI.

use abi_stable::StableAbi;

use super::batch::{answer_each, Batch, Ticket};
use super::table::{no_extension, Calls, PluginTable, States};
use crate::truel::{Target, TruelStatus, Trueller};

/// The inside of a [`TruelStatus`].
#[repr(C)]
#[derive(Clone, Copy, PartialEq, StableAbi)]
#[cfg_attr(feature = "host", derive(bytemuck::Pod, bytemuck::Zeroable))]
pub struct TruelFields {
    pub marksmanship: [f64; 3],
    /// A count, or [`UNLIMITED`].
    pub bullets: [u32; 3],
    /// A bit for each seat.
    pub alive: u8,
    /// [`FIXED`], [`RANDOM`] or [`SIMULTANEOUS`].
    pub rule: u8,
    /// Bit `4 * shooter + target`.
    pub shot_at: u16,
    /// Zero.
    pub reserved: u64,
}

pub const UNLIMITED: u32 = u32::MAX;
pub const FIXED: u8 = 0;
pub const RANDOM: u8 = 1;
pub const SIMULTANEOUS: u8 = 2;
/// The usual [`TruelAnswer::target`] for the air.
pub const AIR: i32 = -1;

#[repr(C)]
#[derive(StableAbi)]
pub struct TruelQuestion {
    pub ticket: Ticket,
    pub status: TruelStatus,
}

#[repr(C)]
#[derive(Clone, Copy, StableAbi)]
#[cfg_attr(feature = "host", derive(bytemuck::Pod, bytemuck::Zeroable))]
pub struct TruelAnswer {
    /// A seat. Any other number is the air.
    pub target: i32,
    /// 1 if the call drew from its generator, else 0.
    pub drew: u32,
}

#[repr(C)]
#[derive(StableAbi)]
pub struct TruelCalls {
    pub states: States,
    /// Writes no answers.
    pub enter_game: unsafe extern "C" fn(batch: *const Batch<TruelQuestion, u8>) -> usize,
    pub shoot: unsafe extern "C" fn(batch: *const Batch<TruelQuestion, TruelAnswer>) -> usize,
}

impl TruelCalls {
    /// The calls that play `T`.
    pub const fn of<T: Trueller + Default>() -> Self {
        Self { states: States::of::<T>(), enter_game: enter_game::<T>, shoot: shoot::<T> }
    }

    pub const fn table(&'static self) -> PluginTable {
        PluginTable { revision: super::REVISION, reserved: 0, extension: no_extension, truel: Some(self) }
    }

    /// `enter_game`, then `shoot`.
    pub fn erased(&self) -> Calls {
        let play = vec![Calls::erase(self.enter_game), Calls::erase(self.shoot)];
        Calls::new(self.states, play)
    }
}

unsafe extern "C" fn enter_game<T: Trueller + Default>(batch: *const Batch<TruelQuestion, u8>) -> usize {
    // SAFETY: the arena passes a valid batch, whose slots are free.
    unsafe {
        answer_each(batch, |state: *mut T, question, _| {
            let mut trueller = T::default();
            trueller.enter_game((*question).ticket.seat as usize, &(*question).status);
            state.write(trueller);
        })
    }
}

unsafe extern "C" fn shoot<T: Trueller>(batch: *const Batch<TruelQuestion, TruelAnswer>) -> usize {
    // SAFETY: the arena passes a valid batch, whose slots hold values from `enter_game`.
    unsafe {
        answer_each(batch, |state: *mut T, question, answer| {
            let TruelQuestion { ticket, status } = &*question;
            let (target, drew) = ticket.with_rng(|rng| (*state).shoot(status, rng));
            let target = match target {
                Target::Seat(seat) => i32::try_from(seat).unwrap_or(i32::MAX),
                Target::Air => AIR,
            };
            answer.write(TruelAnswer { target, drew });
        })
    }
}

impl From<TruelFields> for TruelStatus {
    #[inline]
    fn from(fields: TruelFields) -> Self {
        Self { fields }
    }
}
