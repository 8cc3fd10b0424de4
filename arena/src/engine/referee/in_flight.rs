//! A game in flight, as the referee keeps it. It is plain data.

use plugin_api::Rng;
use plugin_api::abi::Ticket;

use super::answers::RecentAnswers;
use crate::games::{Game, Outcome, SeatSet};

/// Each step moves a seat's generator 2³² draws on, so no two calls see the same numbers.
const STEP_JUMP: u64 = Rng::STRIDE << 32;

/// For the truel, this fills two cache lines.
#[repr(align(64))]
pub(super) struct GameInFlight<G: Game> {
    pub state: G::State,
    pub seats: G::PerSeat<Seat>,
    pub recent_answers: RecentAnswers,
    /// The game's number in its job.
    pub game: u16,
    pub step: u16,
    pub job: JobIndex,
    /// This has a meaning only once the game is over.
    pub outcome: Outcome,
    /// How many answers the step still needs.
    pub waiting: u8,
    /// The seats whose slots hold a value.
    pub holding: SeatSet,
    pub slow_path: SlowPathReason,
}

impl<G: Game> GameInFlight<G> {
    /// A game before its first question.
    #[inline(always)]
    pub fn new(game: &G, state: G::State, seats: G::PerSeat<Seat>, job: u32, number: u16) -> Self {
        Self {
            state,
            seats,
            job: JobIndex::new(job),
            game: number,
            step: 0,
            waiting: 0,
            holding: SeatSet::first(game.seats()),
            recent_answers: RecentAnswers::NONE,
            slow_path: SlowPathReason::None,
            outcome: Outcome::default(),
        }
    }
}

impl<G: Game> AsMut<G::State> for GameInFlight<G> {
    #[inline(always)]
    fn as_mut(&mut self) -> &mut G::State {
        &mut self.state
    }
}

/// An index into the referee's jobs. A fourth byte wouldn't fit in a truel's two cache lines.
#[derive(Clone, Copy)]
pub(super) struct JobIndex([u8; 3]);

impl JobIndex {
    #[inline(always)]
    pub fn new(index: u32) -> Self {
        let [low, middle, high, _] = index.to_le_bytes();
        Self([low, middle, high])
    }

    #[inline(always)]
    pub fn get(self) -> usize {
        let [low, middle, high] = self.0;
        u32::from_le_bytes([low, middle, high, 0]) as usize
    }
}

/// Why a game must be advanced by itself, and not with the others of its batch.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum SlowPathReason {
    None,
    /// A seat's worker couldn't be brought up to date, so the seat forfeits when it is next asked.
    LostValue,
    /// It is over, and its strategies' values are being destroyed.
    Leaving,
}

#[derive(Clone, Copy, Default)]
#[repr(C, packed(4))]
pub(super) struct Seat {
    pub rng: u64,
    pub entry: u16,
    pub slot: u16,
}

impl Seat {
    /// The head of a question for this seat, in a step.
    #[inline(always)]
    pub fn ticket(self, seat: usize, step: u16) -> Ticket {
        let rng = { self.rng }.wrapping_add(STEP_JUMP.wrapping_mul(step.into()));
        Ticket { slot: self.slot.into(), seat: seat as u32, rng }
    }
}
