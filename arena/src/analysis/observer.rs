//! Plays jobs for `check`, and watches one entry's answers. It reads the clock.

use std::collections::BTreeMap;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::time::Instant;

use crate::engine::{AnyClient, AnyState, Fault, GameRef, Job};
use crate::games::{Blunder, Format, Outcomes};

/// Plays jobs until they or its time run out.
pub(super) struct Observer<'a> {
    format: &'a Format,
    subject: usize,
    /// The next to play is at the end.
    jobs: Vec<Job>,
    /// After this, only first repetitions are played.
    deadline: Option<Instant>,
    /// The jobs that it has handed out.
    pub played: Vec<Job>,
    answers: BTreeMap<GameRef, DefaultHasher>,
    /// By kind and game.
    pub blunders: BTreeMap<(&'static str, GameRef), Blunder>,
    pub faults: Vec<(GameRef, String)>,
}

impl<'a> Observer<'a> {
    pub fn new(format: &'a Format, subject: usize, mut jobs: Vec<Job>, deadline: Option<Instant>) -> Self {
        jobs.reverse();
        Self {
            format,
            subject,
            jobs,
            deadline,
            played: Vec::new(),
            answers: BTreeMap::new(),
            blunders: BTreeMap::new(),
            faults: Vec::new(),
        }
    }

    /// The first game in which the subject answered differently for `other`.
    pub fn first_difference(&self, other: &Self) -> Option<GameRef> {
        let differs = |(game, digest): &(&GameRef, &DefaultHasher)| {
            other.answers.get(game).map(Hasher::finish) != Some(digest.finish())
        };
        self.answers.iter().find(differs).map(|(game, _)| *game)
    }
}

impl AnyClient for Observer<'_> {
    fn watches(&self) -> bool {
        true
    }

    fn next_job(&mut self) -> Option<Job> {
        let has_time = self.deadline.is_none_or(|deadline| Instant::now() < deadline);
        let job = self.jobs.pop().filter(|job| has_time || job.repetitions.start == 0)?;
        self.played.push(job.clone());
        Some(job)
    }

    fn job_done(&mut self, job: &Job, _outcomes: Outcomes<'_>, faults: &[Fault]) {
        let own =
            faults.iter().filter(|fault| job.game(fault.game).entry(self.format, fault.seat) == self.subject);
        self.faults.extend(own.map(|fault| (job.game(fault.game), fault.describe())));
    }

    fn answered(&mut self, game: GameRef, state: &dyn AnyState, call: usize, seat: usize, answer: &[u8]) {
        if game.entry(self.format, seat) == self.subject {
            answer.hash(self.answers.entry(game).or_default());
            if let Some(blunder) = state.review(call, seat, answer) {
                self.blunders.entry((blunder.what, game)).or_insert(blunder);
            }
        }
    }
}
