//! Calculates three given strategies' chances of survival, as a Markov chain over the truel's states. It asks the
//! strategies through their oracles.

use plugin_api::Rng;
use plugin_api::abi::truel::{TruelFields, UNLIMITED};
use rustc_hash::{FxHashMap, FxHashSet};
use strategies::experts::equilibrium::{Number, Rule, Survival, blend, certain};

use super::oracle::Oracle;
use super::solution::SolveError;
use crate::games::SeatSet;

/// The most states, which bounds the time and the memory.
const MAX_STATES: usize = 300_000;
/// How many games are walked through at random to check a plugin, and the most steps in each.
const WALKS: usize = 40;
const MAX_WALK_STEPS: usize = 300;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct State {
    alive: u8,
    /// In fixed order, who fires.
    turn: u8,
    bullets: [u32; 3],
    shot_at: u16,
    /// Each seat's harmless shots in a row, which lead to a stand-off. They are counted only where they can matter.
    harmless: [u16; 3],
}

impl State {
    fn armed(self) -> SeatSet {
        SeatSet(self.alive).filter(|&seat| self.bullets[seat] > 0).collect()
    }
}

/// One thing that can happen next.
struct Edge<N> {
    chance: N,
    shooters: SeatSet,
    next: State,
}

pub(super) struct Chain<'a, N> {
    rule: Rule,
    skill: [N; 3],
    opening: TruelFields,
    stand_off: u16,
    oracles: &'a mut [Oracle],
    /// Whether the bullets that the dead had left are kept. They multiply the states, and seldom matter.
    pub keeps_bullets_of_the_dead: bool,
    /// Whether [`Chain::confirm`] is to follow.
    pub is_checked: bool,
    known: FxHashMap<State, Survival<N>>,
    /// How each state was first reached, if it is checked.
    parents: FxHashMap<State, (State, SeatSet)>,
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
        oracles.iter_mut().try_for_each(|oracle| oracle.set_marksmanship(opening.marksmanship))?;
        Ok(Self {
            rule,
            skill,
            opening,
            stand_off,
            oracles,
            keeps_bullets_of_the_dead: false,
            is_checked: false,
            known: FxHashMap::default(),
            parents: FxHashMap::default(),
        })
    }

    fn start(&self) -> State {
        State { alive: 0b111, turn: 0, bullets: self.opening.bullets, shot_at: 0, harmless: [0; 3] }
    }

    pub fn survival(&mut self) -> Result<Survival<N>, SolveError> {
        self.survival_from(self.start())
    }

    pub fn states(&self) -> usize {
        self.known.len()
    }

    fn status(&self, state: State) -> TruelFields {
        TruelFields { alive: state.alive, bullets: state.bullets, shot_at: state.shot_at, ..self.opening }
    }

    fn is_over(&self, state: State) -> bool {
        state.alive.count_ones() < 2
            || state.armed().is_empty()
            || SeatSet(state.alive).all(|seat| state.harmless[seat] >= self.stand_off)
    }

    /// The only loop is a run of shots that change nothing but the turn, and it is summed as a series.
    fn survival_from(&mut self, from: State) -> Result<Survival<N>, SolveError> {
        if self.is_over(from) {
            return Ok(certain(from.alive));
        }
        if let Some(known) = self.known.get(&from) {
            return Ok(known.clone());
        }
        if self.known.len() >= MAX_STATES {
            return Err(SolveError::TooManyStates);
        }
        let mut here = from;
        // The chances of getting as far as `here` in the loop, and of having left the loop before that.
        let mut reaches = N::from_float(1.0);
        let mut leaves = N::from_float(0.0);
        let mut total = certain(0);
        loop {
            let mut stays = N::from_float(0.0);
            let mut next_in_loop = from;
            for Edge { chance, shooters, next } in self.edges(here)? {
                if self.is_checked && next != self.start() {
                    self.parents.entry(next).or_insert((here, shooters));
                }
                if (State { turn: from.turn, ..next }) == from {
                    stays = stays + chance;
                    next_in_loop = next;
                } else {
                    let chance = reaches.clone() * chance;
                    total = blend(total, &chance, &self.survival_from(next)?);
                    leaves = leaves + chance;
                }
            }
            reaches = reaches * stays;
            here = next_in_loop;
            if here == from {
                break;
            }
        }
        let survival =
            if leaves.is_possible() { total.map(|part| part / leaves.clone()) } else { certain(from.alive) };
        self.known.insert(from, survival.clone());
        Ok(survival)
    }

    fn edges(&mut self, from: State) -> Result<Vec<Edge<N>>, SolveError> {
        let armed = from.armed();
        let volleys: Vec<SeatSet> = match self.rule {
            Rule::Fixed => vec![SeatSet::only(from.turn.into())],
            Rule::Random => armed.map(SeatSet::only).collect(),
            Rule::Simultaneous => vec![armed],
        };
        let counts_harmless = self.counts_harmless(from)?;
        let mut edges = Vec::new();
        for &shooters in &volleys {
            let mut outcomes = vec![(N::from_float(1.0) / N::from_float(volleys.len() as f64), from)];
            for seat in shooters {
                let status = self.status(from);
                let targets = self.oracles[seat].targets(&status)?;
                outcomes = self.after_shot(&outcomes, seat, &targets);
            }
            for (chance, mut next) in outcomes {
                if !self.keeps_bullets_of_the_dead && from.bullets[0] != UNLIMITED {
                    SeatSet(7 & !next.alive).for_each(|seat| next.bullets[seat] = 0);
                }
                let mut waiting =
                    (1..=3).map(|step| (from.turn + step) % 3).filter(|&seat| next.armed().has(seat.into()));
                next.turn = waiting.next().filter(|_| self.rule == Rule::Fixed).unwrap_or(0);
                next.harmless = if counts_harmless { next.harmless } else { [0; 3] };
                edges.push(Edge { chance, shooters, next });
            }
        }
        Ok(edges)
    }

    /// What each of `outcomes` can become, and with what chance, when `seat` fires at one of `targets`.
    fn after_shot(&self, outcomes: &[(N, State)], seat: usize, targets: &[Option<usize>]) -> Vec<(N, State)> {
        let share = N::from_float(1.0) / N::from_float(targets.len() as f64);
        let mut after = Vec::new();
        for (chance, state) in outcomes {
            for (target, hits) in targets.iter().flat_map(|&target| [(target, false), (target, true)]) {
                let skill = match target {
                    None => N::from_float(0.0),
                    Some(target) if target == seat => N::from_float(1.0),
                    Some(_) => self.skill[seat].clone(),
                };
                let mut next = *state;
                next.bullets[seat] -= u32::from(next.bullets[seat] != UNLIMITED);
                next.shot_at |= self.noticed() & target.map_or(0, |target| 1 << (4 * seat + target));
                next.alive &= !target.filter(|_| hits).map_or(0, |target| 1 << target);
                next.harmless[seat] = (next.harmless[seat] + 1).min(self.stand_off);
                let chance = chance.clone() * share.clone() * if hits { skill } else { skill.complement() };
                after.extend(chance.is_possible().then_some((chance, next)));
            }
        }
        after
    }

    /// The bits of `shot_at` that anyone may care about.
    fn noticed(&self) -> u16 {
        self.oracles.iter().fold(0, |bits, oracle| bits | oracle.noticed)
    }

    /// Whether a stand-off can come before a fight: nobody is in danger, but a hopeless shot may yet provoke someone.
    fn counts_harmless(&mut self, state: State) -> Result<bool, SolveError> {
        let status = self.status(state);
        if state.bullets[0] != UNLIMITED || !status.marksmanship.contains(&0.0) || self.noticed() == 0 {
            return Ok(false);
        }
        let mut may_provoke = false;
        for seat in SeatSet(state.alive) {
            for target in self.oracles[seat].targets(&status)?.into_iter().flatten() {
                if target == seat || status.marksmanship[seat] > 0.0 {
                    return Ok(false);
                }
                may_provoke |= self.noticed() & !state.shot_at & 1 << (4 * seat + target) != 0;
            }
        }
        Ok(may_provoke)
    }

    /// Asks each plugin about every state again, along the way that first led there, and along games in
    /// which most shots miss.
    pub fn confirm(&mut self) -> Result<(), SolveError> {
        let mut states: Vec<State> =
            self.parents.keys().copied().filter(|&state| self.is_over(state)).collect();
        states.extend(self.known.keys());
        // The way to a state is asked along with the way to any later one.
        let passed: FxHashSet<State> = self.parents.values().map(|&(parent, _)| parent).collect();
        for last in states.into_iter().filter(|state| !passed.contains(state)) {
            let parent = |state: &State| self.parents.get(state).copied();
            let mut game: Vec<_> = std::iter::successors(parent(&last), |(state, _)| parent(state)).collect();
            game.reverse();
            self.confirm_along(&game)?;
        }
        let mut rng = Rng::new(0);
        for walk in 0..WALKS {
            let mut here = self.start();
            let mut game = Vec::new();
            while !self.is_over(here) && game.len() < MAX_WALK_STEPS {
                let edges = self.edges(here)?;
                let kills_nobody = !rng.chance(0.5f64.powi(walk as i32 % 8))
                    && edges.iter().any(|edge| edge.next.alive == here.alive);
                let edges: Vec<_> =
                    edges.iter().filter(|edge| !kills_nobody || edge.next.alive == here.alive).collect();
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
    fn would_stand_off(&mut self, game: &[(State, SeatSet)]) -> Result<bool, SolveError> {
        let mut harmless = [0; 3];
        let last = game[game.len() - 1].0;
        for &(state, shooters) in game.iter().rev().take_while(|(state, _)| state.bullets[0] == UNLIMITED) {
            for seat in shooters {
                let status = self.status(state);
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

    fn confirm_along(&mut self, game: &[(State, SeatSet)]) -> Result<(), SolveError> {
        for seat in (0..3).filter(|&seat| !self.oracles[seat].is_shipped).collect::<Vec<_>>() {
            let mut bullets = self.opening.bullets;
            let mut history = Vec::new();
            for &(state, shooters) in game {
                let status = self.status(state);
                history.extend(shooters.has(seat).then_some((TruelFields { bullets, ..status }, status)));
                shooters.for_each(|shooter| bullets[shooter] -= u32::from(bullets[shooter] != UNLIMITED));
            }
            self.oracles[seat].confirm(&history)?;
        }
        Ok(())
    }
}
