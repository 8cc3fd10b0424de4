//! The [`Game`] that one referee plays a teacher's rules through. Unlike any other it isn't pure: it advances its games by
//! asking a worker. Once the rules have failed it ends every game, and the referee's owner reports the failure.

use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

use plugin_api::Rng;
use plugin_api::abi::custom::StrategyAnswer;

use crate::engine::custom::{Position, RulesWorker, Trouble};
use crate::games::custom::{self, ANY_STRATEGY, CHOOSE, Event, Facts};
use crate::games::{
    Audience, BadOption, Counts, Format, Game, Info, MAX_SEATS, Options, Purpose, SeatRef, Step,
};

pub(super) struct Table {
    pub facts: Arc<Facts>,
    pub format: Format,
    /// It is there whenever the referee plays.
    pub worker: Mutex<Option<RulesWorker>>,
    /// All of a game's tables share it.
    pub trouble: Arc<OnceLock<Trouble>>,
}

impl Table {
    pub fn worker(&self) -> MutexGuard<'_, Option<RulesWorker>> {
        self.worker.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Returns whether the rules are still sound afterwards.
    fn ask_rules(&self, ask: impl FnOnce(&mut RulesWorker) -> Result<(), Trouble>) -> bool {
        if self.trouble.get().is_some() {
            return false;
        }
        let asked = ask(self.worker().as_mut().expect("a referee has one while it plays"));
        asked.map_err(|trouble| self.trouble.set(trouble)).is_ok()
    }
}

impl Game for Table {
    const INFO: &'static Info = ANY_STRATEGY;
    const IS_CUSTOM: bool = true;

    type PerSeat<T: Copy + Default + Send> = [T; MAX_SEATS];
    type Deal = ();
    type State = Position;
    type Event = Event;

    fn configure(_options: &Options, _purpose: Purpose) -> Result<Self, BadOption> {
        unreachable!("a table is made by its CustomGame")
    }

    fn format(&self) -> &Format {
        &self.format
    }

    #[inline]
    fn view_size(&self) -> usize {
        self.facts.view.question_size(self.facts.most_moves)
    }

    #[inline]
    fn answer_size(&self) -> usize {
        size_of::<StrategyAnswer>()
    }

    /// Nothing is public, since only the rules know which of their draws are secrets.
    fn deal(&self, _variant: usize, _public: Rng) {}

    fn start(&self, (): &(), hidden: Rng) -> Position {
        Position::new(hidden)
    }

    #[inline]
    fn view(&self, state: &Position, call: usize, seat: usize, view: &mut [u8]) {
        if let Some(sight) = state.sight(&self.facts, seat) {
            view[..sight.bytes.len()].copy_from_slice(sight.bytes);
        } else if call == CHOOSE {
            // The game was abandoned while this question waited. It is made up, so that it can be answered.
            let legal_start = self.facts.view.question_size(0) - 8;
            view.fill(0);
            view[..8].copy_from_slice(bytemuck::bytes_of(&[1, legal_start as u32]));
        }
    }

    #[inline]
    fn answer(&self, state: &mut Position, _call: usize, seat: usize, answer: &[u8]) -> Result<(), String> {
        // Nobody is to move while the strategies enter the game.
        let Some(sight) = state.sight(&self.facts, seat) else { return Ok(()) };
        let chosen = bytemuck::pod_read_unaligned(&answer[..4]);
        if !sight.allows(chosen) {
            let legal = self.facts.list_moves(sight.legal());
            let were =
                if sight.legal_count() == 1 { "the only legal move was" } else { "the legal moves were" };
            return Err(format!("played the illegal move {chosen}, where {were} {legal}"));
        }
        state.choose(seat, chosen);
        Ok(())
    }

    fn forfeit(&self, state: &mut Position, seat: usize) {
        state.forfeit(seat);
    }

    #[inline]
    fn advance(&self, state: &mut Position, log: &mut impl FnMut(Event)) -> Step {
        if !state.is_ahead {
            self.advance_ahead(std::slice::from_mut(state), &[SeatRef::new(0, 0)]);
        }
        state.is_ahead = false;
        if !state.events.is_empty() {
            state.events.drain(..).for_each(log);
        }
        match state.outcome {
            Some(outcome) => Step::over(outcome.winners, outcome.ending),
            None => Step::ask(CHOOSE, state.to_ask()),
        }
    }

    fn advance_ahead<T: AsMut<Position>>(&self, states: &mut [T], ready: &[SeatRef]) {
        let mut places = Vec::with_capacity(ready.len());
        for seat in ready {
            // A game that is over is ready once its strategies' values are destroyed.
            let game = states[seat.place()].as_mut();
            game.is_ahead = true;
            if game.outcome.is_none() {
                places.push(seat.place());
            }
        }
        if !self.ask_rules(|rules| rules.advance(states, places)) {
            ready.iter().for_each(|seat| states[seat.place()].as_mut().abandon());
        }
    }

    fn counts(&self, state: &Position) -> Counts {
        state.counts
    }

    fn prepare_retrace(&self, first: &mut Position, current: &Position) {
        self.ask_rules(|rules| rules.prepare_retrace(first, current));
    }

    fn scene(&self, _state: &Position, events: &[Event]) -> serde_json::Value {
        custom::scene(&self.facts, events)
    }

    fn introduce(&self, _state: &Position, audience: &Audience) -> Vec<String> {
        custom::introduce(&self.facts, audience)
    }

    fn tell(&self, event: &Event, audience: &Audience) -> String {
        custom::tell(&self.facts, event, audience)
    }
}
