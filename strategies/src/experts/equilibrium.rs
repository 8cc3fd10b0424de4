//! Optimal play in the truel, in floating point or in exact fractions.
//!
//! Equilibria aren't unique, so three choices are made. Two survivors fight. With unlimited bullets each
//! keeps to one choice while three live, and somebody fights. And between equal choices a player first
//! survives, then leaves the fewest others alive, then aims at the better shot, and then at the lower seat.

use std::array::from_fn;
use std::ops::{Add, Div, Mul, Sub};

use plugin_api::truel::TruelStatus;

use super::mixed;

/// What chances are counted in.
pub trait Number:
    Clone + Add<Output = Self> + Sub<Output = Self> + Mul<Output = Self> + Div<Output = Self>
{
    /// The same value.
    fn from_float(value: f64) -> Self;
    /// The nearest value.
    fn to_float(&self) -> f64;
    /// Whether it is greater by more than any rounding.
    fn exceeds(&self, other: &Self) -> bool;

    /// One less this.
    fn complement(&self) -> Self {
        Self::from_float(1.0) - self.clone()
    }

    /// Whether a chance is above zero.
    fn is_possible(&self) -> bool {
        self.to_float() > 0.0
    }
}

impl Number for f64 {
    fn from_float(value: f64) -> Self {
        value
    }

    fn to_float(&self) -> f64 {
        *self
    }

    fn exceeds(&self, other: &Self) -> bool {
        *self > other + 1e-12
    }
}

/// Each seat's chance of survival.
pub type Survival<N> = [N; 3];
/// The chance of aiming at each seat. A player's own seat stands for the air.
pub type Mix = [f64; 3];
/// Each seat's target, in the same terms.
pub(super) type Profile = [usize; 3];

/// `total`, plus `part` times `weight`.
pub fn blend<N: Number>(total: Survival<N>, weight: &N, part: &Survival<N>) -> Survival<N> {
    let ([a, b, c], share) = (total, |seat: usize| weight.clone() * part[seat].clone());
    [a + share(0), b + share(1), c + share(2)]
}

/// The seats in `alive`, a bit for each, survive.
pub fn certain<N: Number>(alive: u8) -> Survival<N> {
    from_fn(|seat| N::from_float(((alive >> seat) & 1).into()))
}

/// Who fires when.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Rule {
    /// In seat order.
    Fixed,
    /// By lot.
    Random,
    /// All at once.
    Simultaneous,
}

impl Rule {
    /// A game's.
    pub fn of(game: &TruelStatus) -> Self {
        match (game.is_fixed_sequential(), game.is_random_sequential()) {
            (true, _) => Self::Fixed,
            (_, true) => Self::Random,
            _ => Self::Simultaneous,
        }
    }
}

/// One truel.
#[derive(Clone, Debug)]
pub struct Setting<N> {
    /// Who fires when.
    pub rule: Rule,
    /// Each seat's marksmanship.
    pub skill: [N; 3],
    /// The most that anyone has. `None` is unlimited.
    pub bullets: Option<u32>,
    /// Whether a player may miss on purpose.
    pub has_air: bool,
}

/// A moment before a shot.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct State {
    /// A bit for each seat.
    pub alive: u8,
    /// In fixed order, the first seat from this one on fires, if it can.
    pub turn: usize,
    /// Unlimited bullets count as one that is never used up.
    pub bullets: [u32; 3],
}

impl State {
    /// Before the first shot.
    pub fn opening(bullets: Option<u32>) -> Self {
        Self { alive: 0b111, turn: 0, bullets: [bullets.unwrap_or(1); 3] }
    }

    /// The living who have a bullet, from `turn` on.
    pub fn armed(self) -> impl Iterator<Item = usize> + Clone {
        (self.turn..self.turn + 3).map(|seat| seat % 3).filter(move |&seat| self.bullets[seat] > 0)
    }

    /// Whether nobody has a shot to fire, or anyone to fire it at.
    pub fn is_over(self) -> bool {
        self.alive.count_ones() < 2 || self.bullets == [0; 3]
    }

    /// After the seats in `killed` have fallen.
    pub fn without(self, killed: u8) -> Self {
        Self {
            alive: self.alive & !killed,
            bullets: from_fn(|seat| if (killed >> seat) & 1 == 1 { 0 } else { self.bullets[seat] }),
            ..self
        }
    }

    /// With one spelling for each moment.
    pub fn settled(self, rule: Rule) -> Self {
        Self { turn: self.armed().next().filter(|_| rule == Rule::Fixed).unwrap_or(0), ..self }
    }
}

/// How a state is played, and what comes of it.
#[derive(Clone, Debug)]
pub struct Node<N> {
    /// Which state.
    pub state: State,
    /// From here on.
    pub survival: Survival<N>,
    /// By seat. It is all zeros for a seat that can't fire here.
    pub play: [Mix; 3],
}

/// Solves a truel's states, each once.
pub struct Solver<N> {
    setting: Setting<N>,
    /// One more than each state's index in `nodes`.
    places: Vec<u32>,
    nodes: Vec<Node<N>>,
}

impl<N: Number> Solver<N> {
    /// It takes room for `bullets`³ states in random order.
    pub fn new(setting: Setting<N>) -> Self {
        let counts = setting.bullets.unwrap_or(1) as usize + 1;
        let room = 4 * if setting.rule == Rule::Random { counts.pow(3) } else { 3 * counts };
        Self { setting, places: vec![0; room], nodes: Vec::with_capacity(room.min(128)) }
    }

    /// The states that have been solved.
    pub fn nodes(&self) -> &[Node<N>] {
        &self.nodes
    }

    /// `state` must not be over.
    pub fn solve(&mut self, state: State) -> &Node<N> {
        let (state, counts) =
            (state.settled(self.setting.rule), self.setting.bullets.unwrap_or(1) as usize + 1);
        // Except in random order, one player's bullets give away the others'.
        let moment = match self.setting.rule {
            Rule::Random => state.bullets.iter().fold(0, |index, &left| index * counts + left as usize),
            _ => 3 * state.armed().next().map_or(0, |seat| state.bullets[seat] as usize) + state.turn,
        };
        let place = 4 * moment + state.alive.trailing_ones() as usize;
        if self.places[place] == 0 {
            let node = match (self.setting.bullets, self.setting.rule) {
                (None, _) | (_, Rule::Simultaneous) => self.settle_at_once(state),
                _ => self.settle_in_turn(state),
            };
            self.nodes.push(node);
            self.places[place] = self.nodes.len() as u32;
        }
        &self.nodes[self.places[place] as usize - 1]
    }

    fn survival(&mut self, state: State) -> Survival<N> {
        if state.is_over() { certain(state.alive) } else { self.solve(state).survival.clone() }
    }

    /// A seat's choices, in the order of the tie rule.
    fn choices(&self, state: State, seat: usize) -> impl Iterator<Item = usize> + Clone + use<N> {
        let (low, high) = (usize::from(seat == 0), if seat == 2 { 1 } else { 2 });
        let opponents = if self.setting.skill[high].exceeds(&self.setting.skill[low]) {
            [high, low]
        } else {
            [low, high]
        };
        let (is_alive, has_air) =
            (move |seat: usize| (state.alive >> seat) & 1 == 1, self.setting.has_air && state.alive == 0b111);
        let opponents = opponents.into_iter().filter(move |&other| is_alive(seat) && is_alive(other));
        opponents.chain((has_air || !is_alive(seat)).then_some(seat))
    }

    /// Backward induction, for finite bullets and one shooter at a time.
    fn settle_in_turn(&mut self, state: State) -> Node<N> {
        let shooters = state.armed().take(if self.setting.rule == Rule::Fixed { 1 } else { 3 });
        let share = N::from_float(1.0) / N::from_float(shooters.clone().count() as f64);
        let mut node = Node { state, survival: certain(0), play: Default::default() };
        for seat in shooters {
            let mut after = State { turn: (seat + 1) % 3, ..state };
            after.bullets[seat] -= 1;
            let (skill, missed) = (self.setting.skill[seat].clone(), self.survival(after));
            let mut best: Option<(usize, Survival<N>)> = None;
            for target in self.choices(state, seat) {
                let outcome = match target == seat {
                    true => missed.clone(),
                    false => blend(
                        blend(certain(0), &skill.complement(), &missed),
                        &skill,
                        &self.survival(after.without(1 << target)),
                    ),
                };
                if best.as_ref().is_none_or(|(_, best)| prefers(seat, &outcome, best)) {
                    best = Some((target, outcome));
                }
            }
            let (target, outcome) = best.expect("someone else is alive");
            (node.survival, node.play[seat][target]) = (blend(node.survival, &share, &outcome), 1.0);
        }
        node
    }

    /// All three choose at once: for this round, or with unlimited bullets for as long as nobody falls.
    fn settle_at_once(&mut self, state: State) -> Node<N> {
        let stage = self.stage(state);
        let pure = stage.equilibria(prefers).next().or_else(|| stage.equilibria(survives_more).next());
        let (survival, mut play) = match pure {
            Some(profile) => (stage.survival(profile, state.turn), profile.map(unmixed)),
            None => stage.mixed(),
        };
        (0..3).filter(|&seat| state.bullets[seat] == 0).for_each(|seat| play[seat] = Mix::default());
        Node { state, survival, play }
    }

    /// Every pure equilibrium with a fight, from `state`, where all three choose at once.
    pub fn alternatives(&mut self, state: State) -> Vec<Node<N>> {
        if self.setting.bullets.is_some() && self.setting.rule != Rule::Simultaneous {
            return Vec::new();
        }
        let stage = self.stage(state);
        stage
            .equilibria(survives_more)
            .map(|profile| Node {
                state,
                survival: stage.survival(profile, state.turn),
                play: profile.map(unmixed),
            })
            .collect()
    }

    fn stage(&mut self, state: State) -> Stage<N> {
        let (rule, is_endless) = (self.setting.rule, self.setting.bullets.is_none());
        let spent =
            State { bullets: state.bullets.map(|left| left.saturating_sub((!is_endless).into())), ..state };
        let afterwards = from_fn(|index| {
            let (turn, killed) = (index / 8, index as u8 % 8);
            // In fixed order, the turn passes to the one after the killer.
            let is_needed = (turn == 0 || rule == Rule::Fixed)
                && killed & !state.alive == 0
                && !(is_endless && killed == 0);
            if is_needed { self.survival(State { turn, ..spent }.without(killed)) } else { certain(0) }
        });
        let choices = from_fn(|seat| self.choices(state, seat).collect());
        Stage { rule, is_endless, alive: state.alive, skill: self.setting.skill.clone(), choices, afterwards }
    }
}

fn unmixed(target: usize) -> Mix {
    from_fn(|seat| f64::from(u8::from(seat == target)))
}

fn survives_more<N: Number>(seat: usize, new: &Survival<N>, old: &Survival<N>) -> bool {
    new[seat].exceeds(&old[seat])
}

fn prefers<N: Number>(seat: usize, new: &Survival<N>, old: &Survival<N>) -> bool {
    let others = |survival: &Survival<N>| survival[(seat + 1) % 3].clone() + survival[(seat + 2) % 3].clone();
    survives_more(seat, new, old) || (!survives_more(seat, old, new) && others(old).exceeds(&others(new)))
}

/// A game in which each seat makes one choice.
struct Stage<N> {
    rule: Rule,
    /// Whether it repeats until someone falls.
    is_endless: bool,
    alive: u8,
    skill: [N; 3],
    choices: [Vec<usize>; 3],
    /// By `8 * turn + killed`.
    afterwards: [Survival<N>; 24],
}

impl<N: Number> Stage<N> {
    /// One round from `turn`: the chance that the stage ends, and that chance times the survival then.
    fn round(&self, profile: Profile, turn: usize) -> (N, Survival<N>) {
        let hit =
            |seat: usize| if profile[seat] == seat { N::from_float(0.0) } else { self.skill[seat].clone() };
        let (mut ends, mut total) = (N::from_float(0.0), certain(0));
        for step in 0..if self.rule == Rule::Simultaneous { 8 } else { 3 } {
            let seat = (turn + step) % 3;
            let (chance, after) = match self.rule {
                Rule::Fixed => (ends.complement() * hit(seat), 8 * ((seat + 1) % 3) + (1 << profile[seat])),
                Rule::Random => (hit(seat) / N::from_float(3.0), 1 << profile[seat]),
                Rule::Simultaneous if step == 0 && self.is_endless => continue,
                // The bits of `step` say who hits.
                Rule::Simultaneous => {
                    (0..3).fold((N::from_float(1.0), 0), |(chance, killed), seat| match (step >> seat) & 1 {
                        1 => (chance * hit(seat), killed | 1 << profile[seat]),
                        _ => (chance * hit(seat).complement(), killed),
                    })
                }
            };
            (total, ends) = (blend(total, &chance, &self.afterwards[after]), ends + chance);
        }
        (ends, total)
    }

    fn survival(&self, profile: Profile, turn: usize) -> Survival<N> {
        let (ends, total) = self.round(profile, turn);
        if ends.is_possible() { total.map(|part| part / ends.clone()) } else { certain(self.alive) }
    }

    /// The better shots' choices change last, so that the first equilibrium favours no seat.
    fn profiles(&self) -> impl Iterator<Item = Profile> {
        let mut ranked = [0, 1, 2];
        ranked.sort_by(|&a, &b| self.skill[b].to_float().total_cmp(&self.skill[a].to_float()));
        let [first, second, third] = ranked.map(|seat| &self.choices[seat]);
        let by_rank = first
            .iter()
            .flat_map(move |&a| second.iter().flat_map(move |&b| third.iter().map(move |&c| [a, b, c])));
        by_rank.map(move |targets| {
            from_fn(|seat| targets[ranked.iter().position(|&other| other == seat).unwrap_or(0)])
        })
    }

    /// The profiles in which no seat would `rather` choose otherwise, on its own turn.
    fn equilibria(
        &self,
        rather: fn(usize, &Survival<N>, &Survival<N>) -> bool,
    ) -> impl Iterator<Item = Profile> {
        let fights =
            |profile: &Profile| (0..3).any(|seat| profile[seat] != seat && self.skill[seat].is_possible());
        let needs_a_fight = self.is_endless && self.profiles().any(|profile| fights(&profile));
        self.profiles().filter(move |profile| !needs_a_fight || fights(profile)).filter(move |&profile| {
            (0..3).all(|seat| {
                let kept = self.survival(profile, seat);
                let mut changes = self.choices[seat].iter().filter(|&&target| target != profile[seat]);
                changes.all(|&target| {
                    !rather(
                        seat,
                        &self.survival(
                            from_fn(|other| if other == seat { target } else { profile[other] }),
                            seat,
                        ),
                        &kept,
                    )
                })
            })
        })
    }

    /// Where no pure equilibrium has a fight.
    fn mixed(&self) -> (Survival<N>, [Mix; 3]) {
        let rounds = self.profiles().map(|profile| {
            let (ends, total) = self.round(profile, 0);
            mixed::Round { profile, ends: ends.to_float(), survival: total.map(|part| part.to_float()) }
        });
        let found = (self.rule == Rule::Simultaneous)
            .then(|| mixed::equilibrium(&rounds.collect::<Vec<_>>(), &self.choices))
            .flatten();
        let (survival, play) = found.unwrap_or(([1.0; 3], [0, 1, 2].map(unmixed)));
        (survival.map(N::from_float), play)
    }
}
