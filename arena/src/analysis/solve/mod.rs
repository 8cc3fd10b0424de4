//! The truel's exact chances: under optimal play, or for three given entries.

mod chain;
mod fraction;
mod oracle;
mod quadrature;
#[cfg(test)]
mod tests;

use chain::Chain;
use fraction::{Exact, Fraction};
use oracle::Oracle;
use serde::Serialize;
use strategies::experts::equilibrium::{Mix, Node, Rule, Setting, Solver, State, Survival, blend};

use crate::engine::Conditions;
use crate::entries::Entry;
use crate::games::truel::{Bullets, Chance, FiringRule, Marksmanship, Truel, opening};

use crate::tournament::RunError;

/// The most bullets: for fractions, for decimals, and for a drawn marksmanship.
const fn bullet_limits(rule: Rule) -> [u32; 3] {
    match rule {
        Rule::Fixed => [100, 1000, 20],
        Rule::Random => [10, 30, 5],
        Rule::Simultaneous => [10, 100, 3],
    }
}
/// Longer denominators make fractions that take too long.
const MAX_DENOMINATOR: u128 = 10_000;
/// About how many states an integral may solve in all, for the equilibrium and for entries.
const WORK: [usize; 2] = [4_000_000, 500_000];
const MAX_WORK: usize = 3_000_000;
const NODES: (usize, usize) = (5, 24);
/// Of an integral's points, about so many are checked along histories.
const CHECKED_POINTS: usize = 60;

/// Why there is no solution.
#[derive(Debug, thiserror::Error)]
pub enum SolveError {
    /// The most that this rule and kind of marksmanship allow.
    #[error(
        "solve takes at most {0} bullets under this rule and marksmanship; give fewer, or unlimited, which plays much the same"
    )]
    TooManyBullets(u32),
    /// The entries' histories branch too far.
    #[error("these entries reach too many states; give fewer bullets, or estimate with arena play --games")]
    TooManyStates,
    /// An entry's name, and what it does.
    #[error("{0} {1}, so its chances can't be calculated; estimate them with arena play --games 1000000")]
    NotExact(String, &'static str),
    /// An entry's name.
    #[error("{0} fires in the air; leave out --no-air, or take another entry")]
    HoldsFire(String),
    /// An entry's name, and its fault.
    #[error("{0} failed: {1}; arena check shows more")]
    Fault(String, String),
    /// The machine's failure.
    #[error(transparent)]
    Run(#[from] RunError),
}

/// One seat's chance of survival.
#[derive(Clone, Debug, Serialize)]
pub struct SeatChance {
    /// Its entry's name.
    pub name: String,
    /// From 0 to 1.
    pub score: f64,
    /// As a fraction.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub exact: Option<String>,
}

/// What one seat does in one state with three alive.
#[derive(Clone, Debug, Serialize)]
pub struct Move {
    /// Who fires.
    pub seat: usize,
    /// What each seat has left, unless they are unlimited.
    pub bullets: Option<[u32; 3]>,
    /// The chance of aiming at each seat. Its own stands for the air.
    pub aim: Mix,
}

/// Chances, and how they come about.
#[derive(Debug, Default, Serialize)]
pub struct Solution {
    /// In seat order.
    pub seats: Vec<SeatChance>,
    /// Optimal play. With two left, each aims at the other.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub play: Vec<Move>,
    /// Under a drawn marksmanship: how often the best, the middle and the worst shot open by aiming at the
    /// better opponent, at the worse, and at the air.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub play_by_rank: Option<[[f64; 3]; 3]>,
    /// Other equilibria with a fight, where all choose at once.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub others: Vec<Solution>,
    /// For an integral: how far it is from a coarser one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub error: Option<f64>,
    /// The entries that are taken to decide from the status alone.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub assumed: Vec<String>,
}

/// A truel with one variant.
#[derive(Clone, Copy)]
pub struct Puzzle {
    /// Who fires when.
    pub rule: Rule,
    /// `None` is unlimited.
    pub bullets: Option<u32>,
    /// Where the chances of a hit come from.
    pub marksmanship: Marksmanship,
    /// Whether optimal play may miss on purpose.
    pub has_air: bool,
    opening: plugin_api::abi::truel::TruelFields,
    stand_off: u16,
}

impl Puzzle {
    /// It refuses what is past the limits.
    pub fn new(truel: &Truel, has_air: bool) -> Result<Self, SolveError> {
        let ((firing, count), marksmanship) = (truel.variants()[0], truel.marksmanship());
        let rule = match firing {
            FiringRule::Fixed => Rule::Fixed,
            FiringRule::Random => Rule::Random,
            FiringRule::Simultaneous => Rule::Simultaneous,
        };
        let bullets = if let Bullets::Finite(count) = count { Some(count) } else { None };
        let most = bullet_limits(rule)[if let Marksmanship::Given(_) = marksmanship { 1 } else { 2 }];
        if bullets > Some(most) {
            return Err(SolveError::TooManyBullets(most));
        }
        Ok(Self {
            rule,
            bullets,
            marksmanship,
            has_air,
            opening: opening(firing, count, [0.0; 3]),
            stand_off: truel.stand_off(),
        })
    }

    fn suits_fractions(&self, skill: [Chance; 3]) -> bool {
        self.bullets <= Some(bullet_limits(self.rule)[0])
            && (self.bullets <= Some(3) || skill.iter().all(|chance| chance.parts().1 <= MAX_DENOMINATOR))
    }

    /// A solver for any marksmanship.
    pub fn solver<N: strategies::experts::equilibrium::Number>(&self, skill: [N; 3]) -> Solver<N> {
        Solver::new(Setting { rule: self.rule, skill, bullets: self.bullets, has_air: self.has_air })
    }

    /// Optimal play.
    pub fn equilibrium(&self) -> Solution {
        let Marksmanship::Given(skill) = self.marksmanship else { return self.mean_equilibrium() };
        let (decimals, is_mixed) = self.equilibrium_in::<f64>(skill);
        let fractions =
            (!is_mixed && self.suits_fractions(skill)).then(|| self.equilibrium_in::<Fraction>(skill));
        fractions.filter(|(_, is_mixed)| !is_mixed).map_or(decimals, |(fractions, _)| fractions)
    }

    /// With whether any state needs a mix.
    fn equilibrium_in<N: Exact>(&self, skill: [Chance; 3]) -> (Solution, bool) {
        let (mut solver, start) = (self.solver(skill.map(N::of)), State::opening(self.bullets));
        let moves = |node: &Node<N>| {
            let (bullets, play) = (self.bullets.map(|_| node.state.bullets), node.play);
            (0..3).filter(move |&seat| play[seat] != Mix::default()).map(move |seat| Move {
                seat,
                bullets,
                aim: play[seat],
            })
        };
        let survival = solver.solve(start).survival.clone();
        let play: Vec<Move> =
            solver.nodes().iter().rev().filter(|node| node.state.alive == 0b111).flat_map(moves).collect();
        let (mut seen, mut others) = (vec![survival.clone()], Vec::new());
        for node in solver.alternatives(start) {
            if seen
                .iter()
                .all(|other| other.iter().zip(&node.survival).any(|(a, b)| a.exceeds(b) || b.exceeds(a)))
            {
                others.push(Solution {
                    seats: seats(["nash"; 3], &node.survival),
                    play: moves(&node).collect(),
                    ..Default::default()
                });
                seen.push(node.survival);
            }
        }
        let is_mixed = play.iter().any(|choice| !choice.aim.contains(&1.0));
        (Solution { seats: seats(["nash"; 3], &survival), play, others, ..Default::default() }, is_mixed)
    }

    fn mean_equilibrium(&self) -> Solution {
        let mut by_rank = [[0.0; 3]; 3];
        let integral = self.integrate(WORK[0], |skill, weight, is_final| {
            let (mut solver, start) = (self.solver(skill), State::opening(self.bullets));
            let mut ranked = [0, 1, 2];
            ranked.sort_by(|&a, &b| skill[b].total_cmp(&skill[a]));
            for (rank, &seat) in ranked.iter().enumerate().filter(|_| is_final) {
                // In fixed order, a seat's first shot comes after the earlier seats have missed.
                let waits = self.rule == Rule::Fixed && self.bullets.is_some();
                let first = State {
                    turn: if waits { seat } else { 0 },
                    bullets: [0, 1, 2].map(|other| start.bullets[other] - u32::from(waits && other < seat)),
                    ..start
                };
                let (aim, targets) = (
                    solver.solve(first).play[seat],
                    ranked.into_iter().filter(|&other| other != seat).chain([seat]),
                );
                by_rank[rank]
                    .iter_mut()
                    .zip(targets)
                    .for_each(|(share, target)| *share += weight * aim[target]);
            }
            Ok((
                solver.solve(start).survival,
                solver.nodes().len() + if self.rule == Rule::Fixed { 30 } else { 60 },
            ))
        });
        let (survival, error) = integral.expect("no entry is asked");
        Solution {
            seats: seats(["nash"; 3], &survival),
            play_by_rank: Some(by_rank),
            error: Some(error),
            ..Default::default()
        }
    }

    /// The chances of three entries, in seat order. Its recursion needs a few MiB of stack.
    pub fn among(&self, entries: &[Entry; 3], conditions: &Conditions) -> Result<Solution, SolveError> {
        let oracles = entries
            .iter()
            .enumerate()
            .map(|(seat, entry)| Oracle::new(entry, seat, self.opening, conditions));
        let (mut oracles, names) =
            (oracles.collect::<Result<Vec<_>, _>>()?, entries.each_ref().map(|entry| entry.name.as_str()));
        let mut assumed: Vec<String> = names
            .iter()
            .zip(&oracles)
            .filter(|(_, oracle)| !oracle.is_shipped)
            .map(|(name, _)| name.to_string())
            .collect();
        assumed.sort();
        assumed.dedup();
        let (is_checked, mut error) = (!assumed.is_empty(), None);
        let seats = match self.marksmanship {
            Marksmanship::Given(skill) if self.suits_fractions(skill) => {
                seats(names, &self.follow(skill.map(Fraction::of), &mut oracles, is_checked)?.0)
            }
            Marksmanship::Given(skill) => {
                seats(names, &self.follow(skill.map(f64::of), &mut oracles, is_checked)?.0)
            }
            _ => {
                let mut unchecked = 0.0;
                let (survival, gap) = self.integrate(WORK[1], |skill, weight, is_final| {
                    unchecked += weight * f64::from(u8::from(is_final && is_checked)) * CHECKED_POINTS as f64;
                    let is_due = unchecked >= 1.0;
                    unchecked %= 1.0;
                    self.follow(skill, &mut oracles, is_due)
                })?;
                error = Some(gap);
                seats(names, &survival)
            }
        };
        if let Some(seat) = oracles.iter().position(|oracle| oracle.holds_fire && !self.has_air) {
            return Err(SolveError::HoldsFire(names[seat].to_owned()));
        }
        Ok(Solution { seats, error, assumed, ..Default::default() })
    }

    /// With the number of states.
    fn follow<N: Exact>(
        &self,
        skill: [N; 3],
        oracles: &mut [Oracle],
        is_checked: bool,
    ) -> Result<(Survival<N>, usize), SolveError> {
        let is_plugin = oracles.iter().any(|oracle| !oracle.is_shipped);
        let mut attempt = |remembers_the_dead: bool| {
            let mut chain = Chain::new(self.rule, skill.clone(), self.opening, self.stand_off, oracles)?;
            (chain.remembers_the_dead, chain.is_checked) = (remembers_the_dead, is_checked);
            let survival = chain.survival()?;
            if is_checked {
                chain.confirm()?;
            }
            Ok((survival, chain.states() + 5))
        };
        // An integral checks only some of its points, so all must take the same states.
        let is_given = matches!(self.marksmanship, Marksmanship::Given(_));
        match attempt(!is_given && is_plugin) {
            Err(SolveError::NotExact(..)) if is_given && self.bullets.is_some() => attempt(true),
            solved => solved,
        }
    }

    /// The mean survival, and its distance from a coarser mean. `solve` gets a point, its weight and whether it
    /// is one of the final points, and also returns its cost.
    fn integrate(
        &self,
        work: usize,
        mut solve: impl FnMut([f64; 3], f64, bool) -> Result<(Survival<f64>, usize), SolveError>,
    ) -> Result<(Survival<f64>, f64), SolveError> {
        let cost = solve([0.3, 0.7, 0.5], 0.0, false)?.1;
        if 6 * NODES.0.pow(3) * cost > MAX_WORK {
            return Err(SolveError::TooManyStates);
        }
        let nodes = (((work / 6 / cost) as f64).cbrt() as usize).clamp(NODES.0, NODES.1);
        let mut mean = |nodes: usize, is_final: bool| {
            quadrature::points(self.marksmanship, nodes).into_iter().try_fold(
                [0.0; 3],
                |sum, (skill, weight)| {
                    Ok::<_, SolveError>(blend(sum, &weight, &solve(skill, weight, is_final)?.0))
                },
            )
        };
        let (coarse, fine) = (mean(nodes * 3 / 4, false)?, mean(nodes, true)?);
        Ok((fine, fine.iter().zip(coarse).map(|(fine, coarse)| (fine - coarse).abs()).fold(0.0, f64::max)))
    }
}

fn seats<N: Exact>(names: [&str; 3], survival: &Survival<N>) -> Vec<SeatChance> {
    names
        .iter()
        .zip(survival)
        .map(|(name, chance)| SeatChance {
            name: name.to_string(),
            score: chance.to_float(),
            exact: chance.spelled(),
        })
        .collect()
}
