//! Schwarzer Peter's part of the ABI: the extension `arena.peter/1`.

use super::batch::{answer_each, Batch, Call, Ticket};
use super::table::{Calls, Extension, States};
use crate::peter::{Card, PeterPlayer, PeterStatus};

/// The room for a hand. None has more than one card of each rank.
pub const MOST_CARDS: usize = 12;
/// A game ends after this many.
pub const MOST_DRAWS: usize = 1000;

/// A question's view. [`MOST_DRAWS`] values of `u16` follow it, of which `draw_count` are past draws:
/// from the lowest bit, 2 bits of drawer, 2 of giver, 4 of position, 4 of hand size, and 1 for a pair.
#[repr(C)]
#[derive(Clone, Copy)]
#[cfg_attr(feature = "host", derive(bytemuck::Pod, bytemuck::Zeroable))]
pub struct PeterFields {
    /// The recipient's own. Each is twice its rank, and 1 more for a heart. The rest are zero.
    pub hand: [Card; MOST_CARDS],
    pub hand_sizes: [u8; 4],
    pub players: u8,
    pub me: u8,
    pub drawer: u8,
    pub giver: u8,
    /// A bit for each rank.
    pub laid_down: u16,
    pub draw_count: u16,
    /// For each seat without cards: the draws there had been when it dropped out.
    pub out_after: [u16; 4],
    /// Zero.
    pub reserved: [u64; 2],
}

impl PeterFields {
    pub const EMPTY: Self = Self {
        hand: [Card(0); MOST_CARDS],
        hand_sizes: [0; 4],
        players: 0,
        me: 0,
        drawer: 0,
        giver: 0,
        laid_down: 0,
        draw_count: 0,
        out_after: [0; 4],
        reserved: [0; 2],
    };
}

#[repr(C)]
pub struct PeterQuestion {
    pub ticket: Ticket,
    pub status: PeterStatus,
}

#[repr(C)]
#[derive(Clone, Copy)]
#[cfg_attr(feature = "host", derive(bytemuck::Pod, bytemuck::Zeroable))]
pub struct PeterAnswer {
    /// From `arrange`: the hand in its new order.
    pub hand: [Card; MOST_CARDS],
    /// From `draw`.
    pub position: i32,
    /// 1 if the call drew from its generator, else 0.
    pub drew: u32,
    /// Zero.
    pub reserved: u32,
}

#[repr(C)]
pub struct PeterCalls {
    pub states: States,
    pub enter_game: Call<PeterQuestion, u8>,
    pub arrange: Call<PeterQuestion, PeterAnswer>,
    pub draw: Call<PeterQuestion, PeterAnswer>,
}

impl PeterCalls {
    /// The calls that play `T`.
    pub const fn of<T: PeterPlayer + Default>() -> Self {
        Self {
            states: States::of::<T>(),
            enter_game: enter_game::<T>,
            arrange: arrange::<T>,
            draw: draw::<T>,
        }
    }
}

// SAFETY: this id stands for this layout for ever.
unsafe impl Extension for PeterCalls {
    const ID: &'static str = "arena.peter/1\0";

    fn erased(&self) -> Calls {
        Calls::new(
            self.states,
            vec![Calls::erase(self.enter_game), Calls::erase(self.arrange), Calls::erase(self.draw)],
        )
    }
}

unsafe extern "C" fn enter_game<T: PeterPlayer + Default>(batch: *const Batch<PeterQuestion, u8>) -> usize {
    // SAFETY: the arena passes a valid batch, whose slots are free.
    unsafe {
        answer_each(batch, |value: *mut T, question, _| {
            let mut player = T::default();
            player.enter_game((*question).ticket.seat as usize, &(*question).status);
            value.write(player);
        })
    }
}

unsafe extern "C" fn arrange<T: PeterPlayer>(batch: *const Batch<PeterQuestion, PeterAnswer>) -> usize {
    // SAFETY: the arena passes a valid batch, whose slots hold values from `enter_game`.
    unsafe {
        answer_each(batch, |value: *mut T, question, answer| {
            let PeterQuestion { ticket, status } = &*question;
            let mut hand = status.fields.hand;
            let ((), drew) =
                ticket.with_rng(|rng| (*value).arrange(&mut hand[..status.hand().len()], status, rng));
            answer.write(PeterAnswer { hand, position: 0, drew, reserved: 0 });
        })
    }
}

unsafe extern "C" fn draw<T: PeterPlayer>(batch: *const Batch<PeterQuestion, PeterAnswer>) -> usize {
    // SAFETY: as for `arrange`.
    unsafe {
        answer_each(batch, |value: *mut T, question, answer| {
            let PeterQuestion { ticket, status } = &*question;
            let (position, drew) = ticket.with_rng(|rng| (*value).draw(status, rng));
            let position = i32::try_from(position).unwrap_or(i32::MAX);
            answer.write(PeterAnswer { hand: PeterFields::EMPTY.hand, position, drew, reserved: 0 });
        })
    }
}
