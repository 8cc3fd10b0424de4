//! Exchanges batches with workers: with one by itself, or with several at once.
//!
//! Workers that are woken together follow each other on the core, which halves the cost of an exchange. But their batches
//! are all out of their queues at once, and a failure can be judged only while every other question is in its queue. So an
//! entry that crashes, panics or hangs in company only gets a new worker, and is served by itself from then on, where it will fail again.

use std::mem;

use super::Client;
use super::batch::{Exchange, State};
use super::state::{Referee, link_of};
use super::young::Written;
use crate::engine::Halt;
use crate::games::Game;
use crate::worker::{Cause, ENTER};

impl<G: Game> Referee<'_, G> {
    fn post(&mut self, entry: usize, exchange: &mut Exchange) {
        let Written { enters, turns } = self.young.written[entry];
        (exchange.entry, exchange.young, exchange.state) = (entry, enters + turns, State::Awaited);
        exchange.batch.lanes.iter_mut().for_each(Vec::clear);
        self.queues.take(entry, exchange.young, &mut exchange.batch);
        self.write_questions(entry, exchange.young, &exchange.batch);
        let mut counts = exchange.batch.lanes.each_ref().map(Vec::len);
        counts[ENTER] += enters;
        counts[1] += turns;
        self.batches += 1;
        let link = link_of(&mut self.links, entry);
        link.last_used = self.batches;
        link.post(counts, enters);
    }

    /// Serves an entry that has no young games.
    pub(super) fn serve_alone(&mut self, entry: usize, client: &mut dyn Client<G>) -> Result<(), Halt> {
        let mut exchange = self.exchanges.pop().unwrap_or_default();
        self.post(entry, &mut exchange);
        let Exchange { batch, reply, .. } = &mut exchange;
        let failure = match link_of(&mut self.links, entry).await_reply(reply, self.contest.cancel_flag()) {
            Ok(()) if reply.panics.is_empty() => None,
            Ok(()) => self.doubted_panic(entry, reply),
            Err(stop) => Some(Halt::unless_fault(stop)?),
        };
        if let Some(failure) = failure {
            self.drop_batch(entry, batch, failure)?;
        } else {
            if client.overruled() == Some(entry) {
                self.overrule(batch, reply, client);
            }
            self.take_answers(0, batch, reply, client);
            if !self.fouls.is_empty() {
                self.judge_fouls(entry, client)?;
            }
        }
        self.exchanges.push(exchange);
        Ok(())
    }

    /// Serves entries that have had no trouble, in a game that has no fouls.
    pub(super) fn serve_together(
        &mut self,
        entries: &[usize],
        client: &mut dyn Client<G>,
    ) -> Result<(), Halt> {
        let mut all = mem::take(&mut self.exchanges);
        all.resize_with(all.len().max(entries.len()), Default::default);
        let exchanges = &mut all[..entries.len()];
        for (&entry, exchange) in entries.iter().zip(exchanges.iter_mut()) {
            link_of(&mut self.links, entry).worker.join_company();
            self.post(entry, exchange);
        }
        while !self.poll_all(exchanges)? {}
        for Exchange { entry, young, batch, reply, state } in exchanges.iter_mut() {
            if let State::Answered = state {
                if *young > 0 {
                    self.young.take_answers(self.game, *entry, &reply.answers);
                }
                self.take_answers(*young, batch, reply, client);
            } else {
                self.queues.put_back(*entry, batch);
            }
        }
        for Exchange { entry, state, .. } in exchanges {
            if let State::Failed(cause) = state {
                self.set_apart(*entry, client);
                self.replace_without_blame(*entry, cause)?;
            } else if link_of(&mut self.links, *entry).worker.has_slept() {
                // Blocked time is taken by the clock, so in company a sleeper would pay for its neighbours too.
                self.set_apart(*entry, client);
            }
        }
        self.exchanges = all;
        Ok(())
    }

    /// From now on the entry is served by itself, so none of its games may stay young.
    #[cold]
    fn set_apart(&mut self, entry: usize, client: &mut dyn Client<G>) {
        self.is_apart[entry] = true;
        self.take_over_all(client);
    }

    /// Waits a little for the worker that was woken last, and returns whether all are done.
    fn poll_all(&mut self, exchanges: &mut [Exchange]) -> Result<bool, Halt> {
        let (mut may_sleep, mut are_done) = (true, true);
        for Exchange { entry, reply, state, .. } in exchanges.iter_mut().rev() {
            if !matches!(state, State::Awaited) {
                continue;
            }
            let link = link_of(&mut self.links, *entry);
            match link.poll(mem::take(&mut may_sleep), reply, self.contest.cancel_flag()) {
                Ok(false) => are_done = false,
                Ok(true) if reply.panics.is_empty() => *state = State::Answered,
                Ok(true) => *state = State::Failed(Cause::Panic(String::new())),
                Err(stop) => *state = State::Failed(Halt::unless_fault(stop)?.0),
            }
        }
        Ok(are_done)
    }
}
