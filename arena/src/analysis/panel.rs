//! A score that doesn't depend on classmates: every entry meets the same built-ins, on the same dice.

use std::sync::atomic::AtomicBool;

use serde::{Deserialize, Serialize};

use super::sampling::{Cast, Difference, Gaps, Matches, Scored};
use crate::engine::{Conditions, Halt, Stage};
use crate::entries::Entry;
use crate::games::Game;
use crate::tournament::{Crew, Estimate};

/// How many of a game's built-ins sit on the panel. The first is the one to beat.
const MEMBERS: usize = 3;

/// How an entry did against the panel.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct PanelScore {
    /// The share of games that it won.
    #[serde(flatten)]
    pub estimate: Estimate,
    /// The games that it played.
    pub games: u64,
    /// Its score, less that of the first built-in in its place.
    pub lead: Difference,
}

impl PanelScore {
    /// Whether it beats the first built-in.
    pub fn verdict(&self) -> &'static str {
        match (self.lead.is_clear(), self.lead.difference > 0.0) {
            (false, _) => "tie",
            (true, true) => "yes",
            (true, false) => "no",
        }
    }
}

pub(super) struct Panel<'a, G> {
    game: &'a G,
    conditions: &'a Conditions,
    jobs: usize,
    members: Vec<Entry>,
    matches: u64,
    /// The first built-in's wins in each match, once it has played.
    benchmark: Vec<i64>,
}

impl<'a, G: Game> Panel<'a, G> {
    /// It plays to three times the game's precision, but a short run gets a short panel.
    pub fn new(game: &'a G, conditions: &'a Conditions, jobs: usize, games_per_entry: u64) -> Self {
        let builtins =
            G::INFO.builtins.iter().take(MEMBERS).cycle().take(MEMBERS.max(game.format().seats - 1));
        let members = builtins
            .enumerate()
            .map(|(index, builtin)| Entry { name: format!("panel {index}"), ..Entry::builtin(builtin) });
        let games = ((98.0 / (3.0 * G::INFO.precision)).powi(2) as u64).min(games_per_entry / 3);
        Self {
            game,
            conditions,
            jobs,
            members: members.collect(),
            matches: (games / game.format().match_size() as u64).max(2),
            benchmark: Vec::new(),
        }
    }

    pub fn score(&mut self, entry: &Entry, go_on: &mut dyn FnMut(u64) -> bool) -> Result<PanelScore, Halt> {
        if self.benchmark.is_empty() {
            self.benchmark = self.wins(&self.members[0], go_on)?;
        }
        let (mut own, mut lead, size) = (Gaps::default(), Gaps::default(), self.game.format().match_size());
        for (wins, benchmark) in self.wins(entry, go_on)?.into_iter().zip(&self.benchmark) {
            own.add(wins);
            lead.add(wins - benchmark);
        }
        let own = own.estimate(size, 0.05);
        let estimate = Estimate { score: own.difference, interval: own.interval.map(|end| end.max(0.0)) };
        Ok(PanelScore { estimate, games: self.matches * size as u64, lead: lead.estimate(size, 0.05) })
    }

    fn wins(&self, entry: &Entry, go_on: &mut dyn FnMut(u64) -> bool) -> Result<Vec<i64>, Halt> {
        let (cast, cancel) = (Cast::new(&self.members, entry), AtomicBool::new(false));
        let stage = Stage::new(self.game, &cast.entries, self.conditions, &cancel);
        let matches = Matches::new(self.game.format(), &cast, self.conditions.seed, 0..self.matches);
        let scored = Scored::joined(Crew::new(&stage, self.jobs, &cancel).play(&matches, go_on)?);
        Ok(scored.wins.iter().map(|(_, wins)| wins.iter().map(|&wins| i64::from(wins)).sum()).collect())
    }
}
