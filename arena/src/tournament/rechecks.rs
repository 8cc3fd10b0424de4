//! Finds the entries that change as a run goes on. It asks each one's workers the questions of its trial again, and
//! reads the clock.
//!
//! An interval takes an entry to play one way. So it says too little of one that counts its games in a `static`, or
//! that differs from process to process. Those are flagged, and their scores stand.

use std::sync::atomic::Ordering;
use std::time::Instant;

use super::{Checkpoint, Referees, Trials};

/// The first recheck is after this many seconds, and each later one after this many times as long as the last.
const GROWTH: f64 = 4.0;

pub(super) struct Rechecks<'a> {
    trials: &'a Trials<'a>,
    began: Instant,
    due: f64,
}

impl<'a> Rechecks<'a> {
    pub fn new(trials: &'a Trials<'a>) -> Self {
        Self { trials, began: Instant::now(), due: GROWTH }
    }

    /// No game may be in flight.
    pub fn when_due(&mut self, referees: &mut Referees<'_>, checkpoint: &mut Checkpoint) {
        if self.began.elapsed().as_secs_f64() > self.due {
            self.now(referees, checkpoint);
            self.due = GROWTH * self.began.elapsed().as_secs_f64();
        }
    }

    pub fn now(&mut self, referees: &mut Referees<'_>, checkpoint: &mut Checkpoint) {
        let contest = referees.contest;
        if contest.cancel_flag().load(Ordering::Relaxed) {
            return;
        }
        for (index, entry) in contest.entries.iter().enumerate() {
            let sample = self.trials.findings(entry).and_then(|findings| findings.sample.as_ref());
            let Some((script, answers)) = sample.filter(|_| !checkpoint.impure.contains(&entry.name)) else {
                continue;
            };
            if referees.answers_differ(index, script, *answers) {
                checkpoint.impure.insert(entry.name.clone());
            }
        }
    }
}
