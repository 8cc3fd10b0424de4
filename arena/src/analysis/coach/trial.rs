//! The candidate's matches, with some of its answers changed. It only lists jobs and adds up their results.

use plugin_api::abi::truel::{TruelAnswer, TruelFields};

use super::situation::{Change, Traits, traits};
use crate::analysis::sampling::Matches;
use crate::engine::{Fault, GameRef, Job};
use crate::games::truel::Aim;
use crate::games::{Outcomes, Question, write_value};
use crate::tournament::Work;

pub(super) struct Trial<'a> {
    pub matches: &'a Matches<'a>,
    pub candidate: usize,
    /// The first that applies is made.
    pub changes: &'a [Change],
}

/// A game in which an answer was changed, and the first such answer.
#[derive(Clone, Copy)]
pub(super) struct Changed {
    /// The match's number, and the game's number in it.
    pub place: (u64, usize),
    pub game: GameRef,
    pub traits: Traits,
    /// What the entry chose.
    pub own: Aim,
}

#[derive(Default)]
pub(super) struct Played {
    /// A match's number, and whether each of its games was won.
    pub wins: Vec<(u64, Vec<bool>)>,
    pub changed: Vec<Changed>,
}

impl Played {
    /// All referees' results, in the order of the matches.
    pub fn joined(parts: Vec<Self>) -> Self {
        let mut parts = parts.into_iter();
        let mut all = parts.next().unwrap_or_default();
        for part in parts {
            all.wins.extend(part.wins);
            all.changed.extend(part.changed);
        }
        all.wins.sort_unstable_by_key(|(number, _)| *number);
        all.changed.sort_by_key(|changed| changed.place);
        all.changed.dedup_by_key(|changed| changed.place);
        all
    }

    pub fn has_won(&self, (number, game): (u64, usize)) -> bool {
        self.wins[(number - self.wins[0].0) as usize].1[game]
    }

    /// The wins in each match.
    pub fn totals(&self) -> impl Iterator<Item = i64> {
        self.wins.iter().map(|(_, wins)| wins.iter().filter(|&&won| won).count() as i64)
    }
}

impl Work for Trial<'_> {
    type Sum = Played;

    fn jobs(&self) -> u64 {
        self.matches.jobs()
    }

    fn job(&self, index: u64) -> Job {
        self.matches.job(index)
    }

    fn overruled(&self) -> Option<usize> {
        (!self.changes.is_empty()).then_some(self.candidate)
    }

    fn overrule(&self, sum: &mut Played, job: &Job, game: usize, question: Question<'_>, answer: &mut [u8]) {
        let status: TruelFields = bytemuck::pod_read_unaligned(question.view);
        let seat = question.seat;
        let Some(target) = self.changes.iter().find_map(|change| change.target(&status, seat)) else {
            return;
        };
        let own = Aim::of(&status, seat, bytemuck::pod_read_unaligned::<TruelAnswer>(answer).target);
        if own != Aim::of(&status, seat, target) {
            write_value(answer, &TruelAnswer { target, drew: 0 });
            sum.changed.push(Changed {
                place: (job.repetitions.start, game),
                game: job.game(game),
                traits: traits(&status, seat),
                own,
            });
        }
    }

    fn empty_sum(&self) -> Played {
        Played::default()
    }

    fn add(&self, sum: &mut Played, job: &Job, outcomes: Outcomes<'_>, _faults: &[Fault]) -> u64 {
        let seats: Vec<usize> = job.seatings.clone().map(|seating| self.matches.seat(job, seating)).collect();
        let wins =
            outcomes.games.iter().zip(seats.iter().cycle()).map(|(outcome, &seat)| outcome.winners.has(seat));
        sum.wins.push((job.repetitions.start, wins.collect()));
        outcomes.len() as u64
    }
}
