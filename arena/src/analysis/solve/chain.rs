//! The survival of three given strategies: a Markov chain over the truel's states.

use plugin_api::Rng;
use plugin_api::abi::truel::{TruelFields, UNLIMITED};
use rustc_hash::{FxHashMap, FxHashSet};
use strategies::experts::equilibrium::{Number, Rule, Survival, blend, certain};

use super::SolveError;
use super::oracle::Oracle;
use crate::games::SeatSet;

/// The most states, which bounds the time and the memory.
const MAX_STATES: usize = 300_000;
/// Games that are walked through at random to check a plugin, and their most steps.
const WALKS: (usize, usize) = (40, 300);

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Moment {
    alive: u8,
    /// In fixed order, who fires.
    turn: u8,
    bullets: [u32; 3],
    shot_at: u16,
    /// Towards a stand-off. They are counted only where they can matter.
    harmless: [u16; 3],
}

impl Moment {
    fn armed(self) -> SeatSet {
        SeatSet(self.alive).filter(|&seat| self.bullets[seat] > 0).collect()
    }
}

/// One thing that can happen next.
struct Edge<N> {
    chance: N,
    shooters: SeatSet,
    next: Moment,
}

pub(super) struct Chain<'a, N> {
    rule: Rule,
    skill: [N; 3],
    opening: TruelFields,
    stand_off: u16,
    oracles: &'a mut [Oracle],
    /// Whether the bullets that the dead had left are kept. They multiply the states, and seldom matter.
    pub remembers_the_dead: bool,
    /// Whether [`Chain::confirm`] is to follow.
    pub is_checked: bool,
    known: FxHashMap<Moment, Survival<N>>,
    /// How each moment was first reached, if it is checked.
    parents: FxHashMap<Moment, (Moment, SeatSet)>,
}

impl<'a, N: Number> Chain<'a, N> {
    pub fn new(
        rule: Rule,
        skill: [N; 3],
        opening: TruelFields,
        stand_off: u16,
        oracles: &'a mut [Oracle],
    ) -> Result<Self, SolveError> {
        let opening = TruelFields { marksmanship: skill.each_ref().map(N::to_float), ..opening };
        oracles.iter_mut().try_for_each(|oracle| oracle.move_to(opening.marksmanship))?;
        Ok(Self {
            rule,
            skill,
            opening,
            stand_off,
            oracles,
            remembers_the_dead: false,
            is_checked: false,
            known: FxHashMap::default(),
            parents: FxHashMap::default(),
        })
    }

    fn start(&self) -> Moment {
        Moment { alive: 0b111, turn: 0, bullets: self.opening.bullets, shot_at: 0, harmless: [0; 3] }
    }

    pub fn survival(&mut self) -> Result<Survival<N>, SolveError> {
        self.survival_from(self.start())
    }

    pub fn states(&self) -> usize {
        self.known.len()
    }

    fn status(&self, moment: Moment) -> TruelFields {
        TruelFields { alive: moment.alive, bullets: moment.bullets, shot_at: moment.shot_at, ..self.opening }
    }

    fn is_over(&self, moment: Moment) -> bool {
        moment.alive.count_ones() < 2
            || moment.armed().is_empty()
            || SeatSet(moment.alive).all(|seat| moment.harmless[seat] >= self.stand_off)
    }

    /// The only loop is a run of shots that change nothing but the turn, and it is summed as a series.
    fn survival_from(&mut self, from: Moment) -> Result<Survival<N>, SolveError> {
        if self.is_over(from) {
            return Ok(certain(from.alive));
        }
        if let Some(known) = self.known.get(&from) {
            return Ok(known.clone());
        }
        if self.known.len() >= MAX_STATES {
            return Err(SolveError::TooManyStates);
        }
        let (mut here, mut reach, mut leaves, mut total) =
            (from, N::from_float(1.0), N::from_float(0.0), certain(0));
        loop {
            let mut stays = (N::from_float(0.0), from);
            for Edge { chance, shooters, next } in self.edges(here)? {
                if self.is_checked && next != self.start() {
                    self.parents.entry(next).or_insert((here, shooters));
                }
                if (Moment { turn: from.turn, ..next }) == from {
                    stays = (stays.0 + chance, next);
                } else {
                    let chance = reach.clone() * chance;
                    (total, leaves) = (blend(total, &chance, &self.survival_from(next)?), leaves + chance);
                }
            }
            (reach, here) = (reach * stays.0, stays.1);
            if here == from {
                break;
            }
        }
        let survival =
            if leaves.is_possible() { total.map(|part| part / leaves.clone()) } else { certain(from.alive) };
        self.known.insert(from, survival.clone());
        Ok(survival)
    }

    fn edges(&mut self, from: Moment) -> Result<Vec<Edge<N>>, SolveError> {
        let (status, armed, mut edges) = (self.status(from), from.armed(), Vec::new());
        let volleys: Vec<SeatSet> = match self.rule {
            Rule::Fixed => vec![SeatSet::only(from.turn.into())],
            Rule::Random => armed.map(SeatSet::only).collect(),
            Rule::Simultaneous => vec![armed],
        };
        let (noticed, counts_harmless) = (self.noticed(), self.counts_harmless(from)?);
        for &shooters in &volleys {
            let mut outcomes = vec![(N::from_float(1.0) / N::from_float(volleys.len() as f64), from)];
            for seat in shooters {
                let targets = self.oracles[seat].targets(&status)?;
                let share = N::from_float(1.0) / N::from_float(targets.len() as f64);
                let ways = targets.iter().flat_map(|&target| [(target, false), (target, true)]);
                let shots = outcomes
                    .iter()
                    .flat_map(|outcome| ways.clone().map(move |way| (outcome, way)))
                    .map(|((chance, moment), (target, hits))| {
                        let skill = target.map_or(N::from_float(0.0), |target| {
                            if target == seat { N::from_float(1.0) } else { self.skill[seat].clone() }
                        });
                        let mut next = *moment;
                        next.bullets[seat] -= u32::from(next.bullets[seat] != UNLIMITED);
                        next.shot_at |= noticed & target.map_or(0, |target| 1 << (4 * seat + target));
                        next.alive &= !target.filter(|_| hits).map_or(0, |target| 1 << target);
                        next.harmless[seat] = (next.harmless[seat] + 1).min(self.stand_off);
                        (chance.clone() * share.clone() * if hits { skill } else { skill.complement() }, next)
                    });
                outcomes = shots.filter(|(chance, _)| chance.is_possible()).collect();
            }
            edges.extend(outcomes.into_iter().map(|(chance, mut next)| {
                for seat in SeatSet(7 & !next.alive)
                    .filter(|_| !self.remembers_the_dead && from.bullets[0] != UNLIMITED)
                {
                    next.bullets[seat] = 0;
                }
                let mut waiting =
                    (1..=3).map(|step| (from.turn + step) % 3).filter(|&seat| next.armed().has(seat.into()));
                next.turn = waiting.next().filter(|_| self.rule == Rule::Fixed).unwrap_or(0);
                Edge {
                    chance,
                    shooters,
                    next: Moment { harmless: if counts_harmless { next.harmless } else { [0; 3] }, ..next },
                }
            }));
        }
        Ok(edges)
    }

    /// The bits of `shot_at` that anyone may care about.
    fn noticed(&self) -> u16 {
        self.oracles.iter().fold(0, |bits, oracle| bits | oracle.noticed)
    }

    /// Whether a stand-off can come before a fight: nobody is in danger, but a hopeless shot may yet provoke someone.
    fn counts_harmless(&mut self, moment: Moment) -> Result<bool, SolveError> {
        let status = self.status(moment);
        if moment.bullets[0] != UNLIMITED || !status.marksmanship.contains(&0.0) || self.noticed() == 0 {
            return Ok(false);
        }
        let mut may_provoke = false;
        for seat in SeatSet(moment.alive) {
            for target in self.oracles[seat].targets(&status)?.into_iter().flatten() {
                if target == seat || status.marksmanship[seat] > 0.0 {
                    return Ok(false);
                }
                may_provoke |= self.noticed() & !moment.shot_at & 1 << (4 * seat + target) != 0;
            }
        }
        Ok(may_provoke)
    }

    /// Asks each plugin about every state again, along the way that first led there, and along games in
    /// which most shots miss.
    pub fn confirm(&mut self) -> Result<(), SolveError> {
        let mut moments: Vec<Moment> =
            self.parents.keys().copied().filter(|&moment| self.is_over(moment)).collect();
        moments.extend(self.known.keys());
        // The way to a moment is asked along with the way to any later one.
        let passed: FxHashSet<Moment> = self.parents.values().map(|&(parent, _)| parent).collect();
        for last in moments.into_iter().filter(|moment| !passed.contains(moment)) {
            let mut game: Vec<_> = std::iter::successors(self.parents.get(&last).copied(), |(moment, _)| {
                self.parents.get(moment).copied()
            })
            .collect();
            game.reverse();
            self.confirm_along(&game)?;
        }
        let mut rng = Rng::new(0);
        for walk in 0..WALKS.0 {
            let (mut here, mut game) = (self.start(), Vec::new());
            while !self.is_over(here) && game.len() < WALKS.1 {
                let edges = self.edges(here)?;
                let spares = !rng.chance(0.5f64.powi(walk as i32 % 8))
                    && edges.iter().any(|edge| edge.next.alive == here.alive);
                let edges: Vec<_> =
                    edges.iter().filter(|edge| !spares || edge.next.alive == here.alive).collect();
                let edge = edges[rng.below(edges.len())];
                game.push((here, edge.shooters));
                here = edge.next;
                if self.would_stand_off(&game)? {
                    break;
                }
            }
            self.confirm_along(&game)?;
        }
        Ok(())
    }

    /// Whether a real game would have ended by now, so that what a plugin does later doesn't count.
    fn would_stand_off(&mut self, game: &[(Moment, SeatSet)]) -> Result<bool, SolveError> {
        let (mut harmless, last) = ([0; 3], game[game.len() - 1].0);
        for &(moment, shooters) in game.iter().rev().take_while(|(moment, _)| moment.bullets[0] == UNLIMITED)
        {
            for seat in shooters {
                let status = self.status(moment);
                if status.marksmanship[seat] > 0.0 && self.oracles[seat].targets(&status)? != [None] {
                    return Ok(false);
                }
                harmless[seat] += 1;
            }
            if SeatSet(last.alive).all(|seat| harmless[seat] >= self.stand_off) {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn confirm_along(&mut self, game: &[(Moment, SeatSet)]) -> Result<(), SolveError> {
        for seat in (0..3).filter(|&seat| !self.oracles[seat].is_shipped).collect::<Vec<_>>() {
            let (mut bullets, mut history) = (self.opening.bullets, Vec::new());
            for &(moment, shooters) in game {
                history.extend(
                    shooters
                        .has(seat)
                        .then(|| (TruelFields { bullets, ..self.status(moment) }, self.status(moment))),
                );
                shooters.for_each(|shooter| bullets[shooter] -= u32::from(bullets[shooter] != UNLIMITED));
            }
            self.oracles[seat].confirm(&history)?;
        }
        Ok(())
    }
}
