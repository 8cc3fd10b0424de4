//! The referee's main loop, which decides whether to sweep the young games or to serve some of the ordinary ones.

use std::mem;
use std::sync::atomic::Ordering;

use super::Client;
use super::state::Referee;
use super::young::Written;
use crate::engine::{Halt, Until};
use crate::games::Game;

/// The most workers that are woken at once. Together they should take under a millisecond, or their watchdogs get busy.
const MOST_TOGETHER: usize = 16;

impl<'a, G: Game> Referee<'a, G> {
    /// Plays until the client has no more jobs. With [`Until::Started`] it may leave games in flight for the next
    /// call, whose client then gets their results. After a [`Halt`] the referee can't play on.
    pub fn play_until(&mut self, until: Until, client: &mut dyn Client<G>) -> Result<(), Halt> {
        self.is_watched = client.watches();
        self.may_sweep =
            self.game.answers_in_columns() > 0 && !self.is_watched && client.overruled().is_none();
        loop {
            if self.contest.cancel_flag().load(Ordering::Relaxed) {
                return Err(Halt::Cancelled);
            }
            if !self.paused.is_empty() {
                self.resume_games(client)?;
            }
            if self.paused.is_empty() && self.start_waiting_games(client)? && until == Until::Started {
                return Ok(());
            }
            // Ordinary games ride along in the sweeps. They get batches of their own only while they may be what keeps new games
            // from starting.
            let is_crowded = self.ordinary_places() == 0;
            let has_served = (is_crowded || self.young_places() > 0) && self.serve_most_overdue(client)?;
            if self.young.games > 0 && !(is_crowded && has_served) {
                self.sweep(client)?;
            } else if !has_served {
                return Ok(());
            }
        }
    }

    /// Returns whether any entry had a question.
    fn serve_most_overdue(&mut self, client: &mut dyn Client<G>) -> Result<bool, Halt> {
        let mut entries = mem::take(&mut self.chosen);
        let most = if self.may_sweep { MOST_TOGETHER } else { 1 };
        self.queues.most_overdue(most, self.game.format().in_flight, &mut entries);
        let Some(&first) = entries.first() else { return Ok(false) };
        if self.may_sweep && !self.is_apart[first] {
            entries.retain(|&entry| !self.is_apart[entry]);
            self.serve_together(&entries, client)?;
        } else {
            self.serve_alone(first, client)?;
        }
        self.chosen = entries;
        Ok(true)
    }

    /// Takes all young games one answer further.
    fn sweep(&mut self, client: &mut dyn Client<G>) -> Result<(), Halt> {
        // This also lets the compiler leave out the rest, for the other games.
        assert!(self.game.answers_in_columns() > 0, "only a game with columns has young games");
        self.young.sweep(self.game, &mut self.links);
        self.end_young_games(client);
        while let Some(leaver) = self.young.grown.pop() {
            self.take_over(&leaver, client);
        }
        let mut entries = mem::take(&mut self.chosen);
        let mut others = 0..self.links.len();
        loop {
            let asked = others.by_ref().filter(|&entry| self.young.written[entry] != Written::default());
            entries.clear();
            entries.extend(asked.take(MOST_TOGETHER));
            if entries.is_empty() {
                self.chosen = entries;
                return Ok(());
            }
            self.serve_together(&entries, client)?;
        }
    }
}
