//! Solves one variant of the truel, for optimal play or for three entries. Only the entries' oracles start processes.

use plugin_api::abi::truel::TruelFields;
use strategies::experts::equilibrium::{Mix, Node, Number, Rule, Setting, Solver, State, Survival, blend};

use super::chain::Chain;
use super::fraction::{Exact, Fraction};
use super::oracle::Oracle;
use super::quadrature;
use super::solution::{Move, SeatChance, Solution, SolveError};
use crate::engine::Conditions;
use crate::entries::Entry;
use crate::games::truel::{Bullets, Chance, FiringRule, Marksmanship, Truel, opening};

/// The most bullets for which a firing rule is solved: in fractions, in decimals, and over a drawn marksmanship.
const fn bullet_limits(rule: Rule) -> [u32; 3] {
    match rule {
        Rule::Fixed => [100, 1000, 20],
        Rule::Random => [10, 30, 5],
        Rule::Simultaneous => [10, 100, 3],
    }
}
/// Longer denominators make fractions that take too long.
const MAX_DENOMINATOR: u128 = 10_000;
/// About how many states an integral solves in all, for the equilibrium and for given entries.
const EQUILIBRIUM_WORK: usize = 4_000_000;
const ENTRIES_WORK: usize = 500_000;
/// An integral is refused if it needs more states than this even with [`MIN_POINTS`] on each axis.
const MAX_WORK: usize = 3_000_000;
const MIN_POINTS: usize = 5;
const MAX_POINTS: usize = 24;
/// At about this many of an integral's points, plugins are checked for deciding from the status alone.
const CHECKED_POINTS: usize = 60;

/// A truel with one variant.
#[derive(Clone, Copy)]
pub struct Puzzle {
    pub rule: Rule,
    /// `None` is unlimited.
    pub bullets: Option<u32>,
    pub marksmanship: Marksmanship,
    /// Whether optimal play may miss on purpose.
    pub has_air: bool,
    opening: TruelFields,
    stand_off: u16,
}

impl Puzzle {
    /// Takes the truel's first variant, unless it has too many bullets.
    pub fn new(truel: &Truel, has_air: bool) -> Result<Self, SolveError> {
        let (firing, count) = truel.variants()[0];
        let marksmanship = truel.marksmanship();
        let rule = match firing {
            FiringRule::Fixed => Rule::Fixed,
            FiringRule::Random => Rule::Random,
            FiringRule::Simultaneous => Rule::Simultaneous,
        };
        let bullets = if let Bullets::Finite(count) = count { Some(count) } else { None };
        let most = bullet_limits(rule)[if let Marksmanship::Given(_) = marksmanship { 1 } else { 2 }];
        if bullets.is_some_and(|count| count > most) {
            return Err(SolveError::TooManyBullets(most));
        }
        let opening = opening(firing, count, [0.0; 3]);
        Ok(Self { rule, bullets, marksmanship, has_air, opening, stand_off: truel.stand_off() })
    }

    fn suits_fractions(&self, skill: [Chance; 3]) -> bool {
        // Unlimited bullets aren't counted, so they make the fewest states.
        let counted = self.bullets.unwrap_or(0);
        counted <= bullet_limits(self.rule)[0]
            && (counted <= 3 || skill.iter().all(|chance| chance.parts().1 <= MAX_DENOMINATOR))
    }

    /// A solver for any marksmanship.
    pub fn solver<N: Number>(&self, skill: [N; 3]) -> Solver<N> {
        Solver::new(Setting { rule: self.rule, skill, bullets: self.bullets, has_air: self.has_air })
    }

    /// The chances under optimal play, and that play.
    pub fn equilibrium(&self) -> Solution {
        let Marksmanship::Given(skill) = self.marksmanship else { return self.mean_equilibrium() };
        let (decimals, is_mixed) = self.equilibrium_in::<f64>(skill);
        let fractions =
            (!is_mixed && self.suits_fractions(skill)).then(|| self.equilibrium_in::<Fraction>(skill));
        fractions.filter(|(_, is_mixed)| !is_mixed).map_or(decimals, |(fractions, _)| fractions)
    }

    /// Also returns whether any state needs a mixed strategy.
    fn equilibrium_in<N: Exact>(&self, skill: [Chance; 3]) -> (Solution, bool) {
        let mut solver = self.solver(skill.map(N::of));
        let start = State::opening(self.bullets);
        let moves = |&Node { state, play, .. }: &Node<N>| {
            let bullets = self.bullets.map(|_| state.bullets);
            let firing = (0..3).filter(move |&seat| play[seat] != Mix::default());
            firing.map(move |seat| Move { seat, bullets, aim: play[seat] })
        };
        let survival = solver.solve(start).survival.clone();
        let play: Vec<Move> =
            solver.nodes().iter().rev().filter(|node| node.state.alive == 0b111).flat_map(moves).collect();
        let mut seen = vec![survival.clone()];
        let mut others = Vec::new();
        for node in solver.alternatives(start) {
            let differs = |(a, b): (&N, &N)| a.exceeds(b) || b.exceeds(a);
            if seen.iter().all(|other| other.iter().zip(&node.survival).any(differs)) {
                let seats = seats(["nash"; 3], &node.survival);
                others.push(Solution { seats, play: moves(&node).collect(), ..Default::default() });
                seen.push(node.survival);
            }
        }
        let is_mixed = play.iter().any(|choice| !choice.aim.contains(&1.0));
        (Solution { seats: seats(["nash"; 3], &survival), play, others, ..Default::default() }, is_mixed)
    }

    fn mean_equilibrium(&self) -> Solution {
        let mut by_rank = [[0.0; 3]; 3];
        let integral = self.integrate(EQUILIBRIUM_WORK, |skill, weight, is_final| {
            let mut solver = self.solver(skill);
            let start = State::opening(self.bullets);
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
                let aim = solver.solve(first).play[seat];
                let targets = ranked.into_iter().filter(|&other| other != seat).chain([seat]);
                for (share, target) in by_rank[rank].iter_mut().zip(targets) {
                    *share += weight * aim[target];
                }
            }
            // Setting up a solver costs about as much as this many states.
            let overhead = if self.rule == Rule::Fixed { 30 } else { 60 };
            Ok((solver.solve(start).survival, solver.nodes().len() + overhead))
        });
        let (survival, error) =
            integral.expect("no entry is asked, and the bullet limits keep the states few");
        let seats = seats(["nash"; 3], &survival);
        Solution { seats, play_by_rank: Some(by_rank), error: Some(error), ..Default::default() }
    }

    /// The chances of three entries, in seat order. Its recursion needs a few MiB of stack.
    pub fn among(&self, entries: &[Entry; 3], conditions: &Conditions) -> Result<Solution, SolveError> {
        let oracle = |seat: usize| Oracle::new(&entries[seat], seat, self.opening, conditions);
        let mut oracles = [oracle(0)?, oracle(1)?, oracle(2)?];
        let names = entries.each_ref().map(|entry| entry.name.as_str());
        let mut assumed: Vec<String> =
            (0..3).filter(|&seat| !oracles[seat].is_shipped).map(|seat| names[seat].to_owned()).collect();
        assumed.sort();
        assumed.dedup();
        let is_checked = !assumed.is_empty();
        let mut error = None;
        let seats = match self.marksmanship {
            Marksmanship::Given(skill) if self.suits_fractions(skill) => {
                seats(names, &self.solve_chain(skill.map(Fraction::of), &mut oracles, is_checked)?.0)
            }
            Marksmanship::Given(skill) => {
                seats(names, &self.solve_chain(skill.map(f64::of), &mut oracles, is_checked)?.0)
            }
            _ => {
                let mut unchecked = 0.0;
                let (survival, gap) = self.integrate(ENTRIES_WORK, |skill, weight, is_final| {
                    unchecked += weight * f64::from(u8::from(is_final && is_checked)) * CHECKED_POINTS as f64;
                    let is_due = unchecked >= 1.0;
                    unchecked %= 1.0;
                    self.solve_chain(skill, &mut oracles, is_due)
                })?;
                error = Some(gap);
                seats(names, &survival)
            }
        };
        if let Some(seat) = oracles.iter().position(|oracle| oracle.has_fired_in_air && !self.has_air) {
            return Err(SolveError::HoldsFire(names[seat].to_owned()));
        }
        Ok(Solution { seats, error, assumed, ..Default::default() })
    }

    /// The entries' chances under one marksmanship, and about how many states that took.
    fn solve_chain<N: Exact>(
        &self,
        skill: [N; 3],
        oracles: &mut [Oracle],
        is_checked: bool,
    ) -> Result<(Survival<N>, usize), SolveError> {
        let is_plugin = oracles.iter().any(|oracle| !oracle.is_shipped);
        let mut attempt = |keeps_bullets_of_the_dead: bool| {
            let mut chain = Chain::new(self.rule, skill.clone(), self.opening, self.stand_off, oracles)?;
            chain.keeps_bullets_of_the_dead = keeps_bullets_of_the_dead;
            chain.is_checked = is_checked;
            let survival = chain.survival()?;
            if is_checked {
                chain.confirm()?;
            }
            // Setting up a chain costs about as much as five states.
            Ok((survival, chain.states() + 5))
        };
        // Forgetting the dead's bullets is quicker, but wrong for a plugin that looks at them. With one marksmanship the
        // check finds that out. An integral checks only some of its points, so there they are always kept for a plugin.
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
        // An integral has as many points for each of the six orders of the marksmanships.
        if 6 * MIN_POINTS.pow(3) * cost > MAX_WORK {
            return Err(SolveError::TooManyStates);
        }
        let per_axis = (((work / 6 / cost) as f64).cbrt() as usize).clamp(MIN_POINTS, MAX_POINTS);
        let mut mean = |per_axis: usize, is_final: bool| {
            let mut sum = [0.0; 3];
            for (skill, weight) in quadrature::points(self.marksmanship, per_axis) {
                sum = blend(sum, &weight, &solve(skill, weight, is_final)?.0);
            }
            Ok::<_, SolveError>(sum)
        };
        let coarse = mean(per_axis * 3 / 4, false)?;
        let fine = mean(per_axis, true)?;
        Ok((fine, fine.iter().zip(coarse).map(|(fine, coarse)| (fine - coarse).abs()).fold(0.0, f64::max)))
    }
}

fn seats<N: Exact>(names: [&str; 3], survival: &Survival<N>) -> Vec<SeatChance> {
    let seat = |(name, chance): (&str, &N)| SeatChance {
        name: name.to_owned(),
        score: chance.to_float(),
        exact: chance.spelled(),
    };
    names.into_iter().zip(survival).map(seat).collect()
}
