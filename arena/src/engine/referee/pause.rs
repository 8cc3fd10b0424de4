//! Pauses the games of a worker that has ended, and takes them up again with its successor.
//!
//! The new worker is asked each game's earlier questions, and its answers to those are dropped: the kept ones stand.
//! So it can take no move back, no living worker sees a roll twice, and the other seats' workers notice nothing.

use std::collections::BTreeMap;

use super::Client;
use super::in_flight::SlowPathReason;
use super::state::{Paused, Referee, link_of};
use crate::engine::Halt;
use crate::games::{Game, SeatRef};

impl<G: Game> Referee<'_, G> {
    /// Pauses every game that `entry` is in. `taken` are those of its questions, with their lanes, that have left their
    /// queue unanswered. The game at `first` will be taken up first.
    pub(super) fn pause_games_of(&mut self, entry: usize, taken: &[(usize, SeatRef)], first: usize) {
        let mut paused: BTreeMap<_, _> = self.paused.drain(..).map(|game| (game.index, game)).collect();
        for index in (0..self.in_flight.len()).filter(|&index| self.in_flight[index].waiting > 0) {
            for seat in self.seats_of(index, entry) {
                let game = paused.entry(index).or_insert(Paused { index, ..Default::default() });
                game.unseated = game.unseated.with(seat);
            }
        }
        let mut hold_back = |lane, asker: &SeatRef| {
            let Some(game) = paused.get_mut(&asker.place()) else { return false };
            (game.lane, game.unanswered) = (lane, game.unanswered.with(asker.seat()));
            true
        };
        taken.iter().for_each(|(lane, asker)| _ = hold_back(*lane, asker));
        for &other in &self.linked {
            for (lane, askers) in self.queues.waiting[other].lanes.iter_mut().enumerate() {
                askers.retain(|asker| !hold_back(lane, asker));
            }
            self.queues.count_again(other);
        }
        let first = paused.remove(&first);
        self.paused = paused.into_values().chain(first).collect();
    }

    /// Takes up the paused games that their workers have room for.
    ///
    /// A game gets all its slots at once. So the worker that ended last has seats only in games that can go on, and no
    /// two workers ever wait for each other's games.
    #[cold]
    pub(super) fn resume_games(&mut self, client: &mut dyn Client<G>) -> Result<(), Halt> {
        loop {
            // Looking past the next game takes long, and is needed only if nothing else can go on.
            let is_stuck = self.queues.is_empty();
            let mut found = None;
            for place in (0..self.paused.len()).rev().take(if is_stuck { usize::MAX } else { 1 }) {
                if self.has_room_for(self.paused[place])? {
                    found = Some(place);
                    break;
                }
            }
            let Some(place) = found else {
                assert!(!is_stuck || self.paused.is_empty(), "some paused game can always go on");
                return Ok(());
            };
            let game = self.paused.remove(place);
            self.resume(game, client)?;
        }
    }

    fn has_room_for(&mut self, game: Paused) -> Result<bool, Halt> {
        for seat in game.unseated {
            let entry = self.in_flight[game.index].seats.as_ref()[seat].entry.into();
            if self.room_in(entry, self.seats_of(game.index, entry).count())? == 0 {
                return Ok(false);
            }
        }
        Ok(true)
    }

    fn resume(&mut self, mut game: Paused, client: &mut dyn Client<G>) -> Result<(), Halt> {
        let index = game.index;
        // An entry's seats go together. If another's worker failed between them, this one would have no room for the rest.
        let mut seats: Vec<_> = game.unseated.collect();
        seats.sort_by_key(|&seat| self.in_flight[index].seats.as_ref()[seat].entry);
        for seat in seats {
            let current = &mut self.in_flight[index];
            let has_left = current.slow_path == SlowPathReason::Leaving && !game.unanswered.has(seat);
            let has_value = current.holding.has(seat);
            let player = &mut current.seats.as_mut()[seat];
            let entry = player.entry.into();
            let slot = link_of(&mut self.links, entry).take_slot(has_value);
            player.slot = slot;
            game.unseated = game.unseated.without(seat);
            if has_value && !has_left {
                let script = self.script_of(index, seat, game.unanswered, usize::MAX);
                let asked = link_of(&mut self.links, entry).ask(&script, slot, self.contest.cancel_flag());
                if let Err(stop) = asked {
                    self.paused.push(game);
                    let asker = SeatRef::new(index, seat);
                    return self.recover(entry, &[], (game.lane, asker), Halt::unless_fault(stop)?.0);
                }
            }
        }
        self.in_flight[index].waiting = 0;
        if !self.ask_unless_failed(index, game.lane, game.unanswered) {
            self.advance_slowly(index, client);
        }
        Ok(())
    }
}
