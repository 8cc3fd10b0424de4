//! A score that doesn't depend on classmates: every entry meets the same few built-ins, the *reference opponents*, on
//! the same dice. It starts workers.

use serde::{Deserialize, Serialize};

use super::sampling::{CandidateField, Difference, Gaps, Matches, Scored};
use crate::engine::{AnyGame, Conditions, Contest, Halt, Verdict};
use crate::entries::Entry;
use crate::games::{Builtin, Info};
use crate::tournament::{Estimate, Referees, Results};

/// How many of a game's built-ins are reference opponents. The first is the one to beat.
const OPPONENTS: usize = 3;

pub(crate) fn reference_builtins(game: &Info) -> &[Builtin] {
    &game.builtins[..OPPONENTS.min(game.builtins.len())]
}

/// How an entry did against the reference opponents.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct ReferenceScore {
    #[serde(flatten)]
    pub estimate: Estimate,
    pub games: u64,
    /// Its score, less that of the first built-in in its place.
    pub lead: Difference,
}

impl ReferenceScore {
    /// Whether it beats the first built-in.
    pub fn verdict(&self) -> &'static str {
        match (self.lead.is_clear(), self.lead.difference > 0.0) {
            (false, _) => "tie",
            (true, true) => "yes",
            (true, false) => "no",
        }
    }
}

pub(crate) struct ReferenceOpponents<'a> {
    game: &'a dyn AnyGame,
    conditions: &'a Conditions,
    jobs: usize,
    members: Vec<Entry>,
    matches: u64,
    /// The wins in each match of the one to beat, once it has played.
    benchmark: Vec<i64>,
}

impl<'a> ReferenceOpponents<'a> {
    /// They play to three times the game's precision, but no more than a third of an entry's games in the run.
    pub fn new(game: &'a dyn AnyGame, conditions: &'a Conditions, jobs: usize, results: &Results) -> Self {
        let games_per_entry = results.games_per_entry(game.format());
        let builtins =
            reference_builtins(game.info()).iter().cycle().take(OPPONENTS.max(game.format().seats - 1));
        // Dice depend on names, so these must never change.
        let named = |(index, builtin)| Entry { name: format!("panel {index}"), ..Entry::builtin(builtin) };
        let members = builtins.enumerate().map(named).collect();
        let games = ((98.0 / (3.0 * game.info().precision)).powi(2) as u64).min(games_per_entry / 3);
        let matches = (games / game.format().match_size() as u64).max(2);
        Self { game, conditions, jobs, members, matches, benchmark: Vec::new() }
    }

    /// The same with `rival` among them. Nobody chose a teacher's game's built-ins for their strength, and where every
    /// sensible entry beats them always, they tell no two apart.
    pub fn joined_by(&self, rival: &Entry) -> Self {
        let rival = Entry { name: "panel rival".into(), ..rival.clone() };
        Self { members: [&self.members[..], &[rival]].concat(), benchmark: Vec::new(), ..*self }
    }

    /// Whether the verdict of a halt of [`Self::score`] is on one of the opponents, and not on the entry.
    pub fn is_at_fault(&self, verdict: &Verdict) -> bool {
        verdict.entry != CandidateField::new(&self.members, &self.members[0]).candidate
    }

    /// Has `entry` take the place of the first built-in as the one to beat.
    pub fn set_benchmark(&mut self, entry: &Entry, go_on: &mut dyn FnMut(u64) -> bool) -> Result<(), Halt> {
        self.benchmark = self.wins(entry, go_on)?;
        Ok(())
    }

    pub fn score(
        &mut self,
        entry: &Entry,
        go_on: &mut dyn FnMut(u64) -> bool,
    ) -> Result<ReferenceScore, Halt> {
        if self.benchmark.is_empty() {
            self.benchmark = self.wins(&self.members[0], go_on)?;
        }
        let (mut own, mut lead) = (Gaps::default(), Gaps::default());
        let (size, scale) = (self.game.format().match_size(), self.game.format().scale());
        for (wins, benchmark) in self.wins(entry, go_on)?.into_iter().zip(&self.benchmark) {
            own.add(wins);
            lead.add(wins - benchmark);
        }
        let estimate = own.score(size, scale);
        Ok(ReferenceScore {
            estimate,
            games: self.matches * size as u64,
            lead: lead.estimate(size, scale, 0.05),
        })
    }

    /// One entry's score less another's, match by match, which is surer than the gap between their scores.
    pub fn lead(
        &self,
        entry: &Entry,
        rival: &Entry,
        go_on: &mut dyn FnMut(u64) -> bool,
    ) -> Result<Difference, Halt> {
        let mut lead = Gaps::default();
        for (own, theirs) in self.wins(entry, go_on)?.into_iter().zip(self.wins(rival, go_on)?) {
            lead.add(own - theirs);
        }
        Ok(lead.estimate(self.game.format().match_size(), self.game.format().scale(), 0.05))
    }

    fn wins(&self, entry: &Entry, go_on: &mut dyn FnMut(u64) -> bool) -> Result<Vec<i64>, Halt> {
        let field = CandidateField::new(&self.members, entry);
        let contest = Contest::new(self.game, &field.entries, self.conditions);
        let matches = Matches::new(self.game.format(), &field, self.conditions.seed, 0..self.matches);
        let scored = Scored::joined(Referees::new(&contest, self.jobs).play(&matches, go_on)?);
        Ok(scored.wins.iter().map(|(_, wins)| wins.iter().sum()).collect())
    }
}
