//! A class doesn't play the equilibrium. This strategy guesses each opponent's style from whom it has
//! aimed at, and makes the choice that is best on average over those guesses.

use plugin_api::Rng;
use plugin_api::truel::{Target, TruelStatus, Trueller};

use super::equilibrium::Rule;

/// More bullets than this play much as unlimited ones do.
const HORIZON: u32 = 6;

#[derive(Clone, Copy, PartialEq)]
enum Style {
    Hero,
    Gardner,
    Bully,
    Crazy,
    Waiter,
    /// Holds fire at first, and is a hero later.
    Latecomer,
    Retaliator,
    Pacifist,
}

/// How common each style is thought to be.
const CLASS: [(Style, f64); 8] = [
    (Style::Hero, 0.26),
    (Style::Gardner, 0.17),
    (Style::Bully, 0.12),
    (Style::Crazy, 0.14),
    (Style::Waiter, 0.06),
    (Style::Latecomer, 0.13),
    (Style::Retaliator, 0.07),
    (Style::Pacifist, 0.05),
];
/// Its guesses are rough, so it leaves the better shot alone only for this much.
const DOUBT: f64 = 0.015;

/// Reads its opponents, and answers what it reads.
#[derive(Default)]
pub struct Veteran {
    me: usize,
    first_bullets: Option<u32>,
    /// Its own shots so far, and those of them with two left.
    shots: i32,
    duel_shots: i32,
}

/// How one seat goes on.
#[derive(Clone, Copy, PartialEq)]
struct Conduct {
    /// The chance of aiming at each seat, while three live.
    aims: [f64; 3],
    /// Whether it fires at the veteran once two are left.
    fights: bool,
}

impl Trueller for Veteran {
    fn enter_game(&mut self, number: usize, game: &TruelStatus) {
        (self.me, self.first_bullets) = (number, game.bullets_left(number));
    }

    fn shoot(&mut self, game: &TruelStatus, _rng: &mut Rng) -> Target {
        let others = [(self.me + 1) % 3, (self.me + 2) % 3];
        let beliefs = others.map(|seat| self.belief(game, seat));
        let mut targets: Vec<usize> = game.opponents(self.me).collect();
        targets.sort_by(|&a, &b| game.marksmanship(b).total_cmp(&game.marksmanship(a)));
        let mut best = (f64::MIN, self.me);
        for target in targets.into_iter().chain([self.me]) {
            let [firsts, seconds] =
                [0, 1].map(|side| self.conducts(game, others[side], &beliefs[side], target));
            let mut chance = 0.0;
            for ((first, a), (second, b)) in
                firsts.iter().flat_map(|first| seconds.iter().map(move |second| (first, second)))
            {
                chance += a
                    * b
                    * Outlook { game, me: self.me, target, others, conducts: [*first, *second] }.survival();
            }
            if chance > best.0 + DOUBT {
                best = (chance, target);
            }
        }
        (self.shots, self.duel_shots) =
            (self.shots + 1, self.duel_shots + i32::from(game.opponents(self.me).len() == 1));
        if best.1 == self.me { Target::Air } else { Target::Seat(best.1) }
    }
}

impl Veteran {
    /// Whom a style aims at while three live.
    fn aims(
        game: &TruelStatus,
        seat: usize,
        style: Style,
        is_provoked_by: impl Fn(usize) -> bool,
    ) -> [f64; 3] {
        let (low, high, skill) =
            (usize::from(seat == 0), if seat == 2 { 1 } else { 2 }, |seat| game.marksmanship(seat));
        let (better, worse) = if skill(high) > skill(low) { (high, low) } else { (low, high) };
        let target = match style {
            Style::Gardner if skill(worse) > skill(seat) => None,
            Style::Hero | Style::Gardner | Style::Latecomer => Some(better),
            Style::Bully => Some(worse),
            Style::Crazy => return std::array::from_fn(|other| if other == seat { 0.0 } else { 0.5 }),
            Style::Retaliator => [low, high].into_iter().find(|&other| is_provoked_by(other)),
            Style::Waiter | Style::Pacifist => None,
        };
        std::array::from_fn(|other| f64::from(u8::from(Some(other) == target)))
    }

    /// How likely each style is, up to a factor.
    fn belief(&self, game: &TruelStatus, seat: usize) -> [f64; CLASS.len()] {
        let (me, third) = (self.me, 3 - self.me - seat);
        let fired_since = |own_shots: i32| match Rule::of(game) {
            Rule::Random => 1.0 - 0.5f64.powi(own_shots + 1),
            _ => f64::from(u8::from(own_shots > 0)),
        };
        let has_fired = match (game.bullets_left(seat), Rule::of(game)) {
            (Some(left), _) => f64::from(u8::from(Some(left) < self.first_bullets)),
            (None, Rule::Fixed) if seat < me => 1.0,
            (None, _) => fired_since(self.shots),
        };
        let (at_me, at_third, is_duel) =
            (game.has_shot_at(seat, me), game.has_shot_at(seat, third), !game.is_alive(third));
        CLASS.map(|(style, prior)| {
            let aims = Self::aims(game, seat, style, |other| game.has_shot_at(other, seat));
            let is_peaceful =
                style == Style::Pacifist || (style == Style::Retaliator && !game.has_shot_at(me, seat));
            let could_aim = |target: usize| {
                if style == Style::Retaliator {
                    f64::from(u8::from(game.has_shot_at(target, seat)))
                } else {
                    aims[target]
                }
            };
            let on_me = match (at_me, is_duel && !is_peaceful) {
                (true, true) => 1.0,
                (true, false) => could_aim(me),
                (false, true) => 1.0 - fired_since(self.duel_shots),
                (false, false) => 1.0,
            };
            let on_third = if at_third { could_aim(third) } else { 1.0 };
            let silence = if at_me
                || at_third
                || style == Style::Retaliator
                || (style == Style::Latecomer && self.shots < 3)
            {
                1.0
            } else {
                1.0 - has_fired * (aims[me] + aims[third])
            };
            // No style is ever ruled out, since a classmate may have none of them.
            prior * (on_me * on_third * silence + 0.001)
        })
    }

    /// The different ways in which a seat may go on if the veteran aims at `target`, with their weights.
    fn conducts(
        &self,
        game: &TruelStatus,
        seat: usize,
        belief: &[f64],
        target: usize,
    ) -> Vec<(Conduct, f64)> {
        let is_provoked_by =
            |other: usize| game.has_shot_at(other, seat) || (other == self.me && target == seat);
        let (mut conducts, total) = (Vec::<(Conduct, f64)>::new(), belief.iter().sum::<f64>());
        let likely = CLASS.iter().zip(belief).filter(|&(_, &weight)| weight > 0.01 * total);
        for (&(style, _), weight) in likely.take(if game.is_alive(seat) { CLASS.len() } else { 1 }) {
            let fights = style != Style::Pacifist && (style != Style::Retaliator || is_provoked_by(self.me));
            let conduct = Conduct { aims: Self::aims(game, seat, style, is_provoked_by), fights };
            match conducts.iter_mut().find(|(known, _)| *known == conduct) {
                Some((_, known)) => *known += weight / total,
                None => conducts.push((conduct, weight / total)),
            }
        }
        conducts
    }
}

/// The rest of a game, if the veteran keeps to one target while three live, and fights whoever fights it.
struct Outlook<'a> {
    game: &'a TruelStatus,
    me: usize,
    target: usize,
    others: [usize; 2],
    conducts: [Conduct; 2],
}

/// The veteran's survival with only the first other left, with only the second, and with both.
type Chances = [f64; 3];

impl Outlook<'_> {
    fn survival(&self) -> f64 {
        let rounds = [0, 1, 2]
            .map(|seat| self.game.bullets_left(seat).unwrap_or(u32::MAX))
            .into_iter()
            .max()
            .unwrap_or(0);
        let later = if rounds <= HORIZON {
            (1..rounds).rev().fold([1.0; 3], |after, round| self.round(after, round, false))
        } else {
            self.endless()
        };
        let dead = self.others.iter().position(|&seat| !self.game.is_alive(seat));
        self.round(later, 0, true)[dead.map_or(2, |dead| 1 - dead)]
    }

    /// The chances that another round leaves as they are. A round is linear in each.
    fn endless(&self) -> Chances {
        let mut chances = [1.0; 3];
        for parts in [0..2, 2..3] {
            let with = |value: f64| {
                self.round(
                    std::array::from_fn(|part| if parts.contains(&part) { value } else { chances[part] }),
                    0,
                    false,
                )
            };
            let (low, high) = (with(0.0), with(1.0));
            for part in parts.clone().filter(|&part| high[part] < 1.0 - 1e-12) {
                chances[part] = low[part] / (1.0 - high[part] + low[part]);
            }
        }
        chances
    }

    fn skill(&self, seat: usize, round: u32) -> f64 {
        if self.game.bullets_left(seat).is_none_or(|left| left > round) {
            self.game.marksmanship(seat)
        } else {
            0.0
        }
    }

    fn threat(&self, side: usize, round: u32) -> f64 {
        if self.conducts[side].fights { self.skill(self.others[side], round) } else { 0.0 }
    }

    /// The chances before a round, from those after it. The round that `is_now` starts with the veteran's shot.
    fn round(&self, after: Chances, round: u32, is_now: bool) -> Chances {
        let (own, [first, second]) = (self.skill(self.me, round), self.others);
        let hit = |side: usize, target: usize| {
            self.skill(self.others[side], round) * self.conducts[side].aims[target]
        };
        let own_hit = |target: usize| if self.target == target { own } else { 0.0 };
        // Each of the three fires with its weight.
        let shot = |[a, b, both]: Chances, [mine, firsts, seconds]: [f64; 3], in_duel: f64| {
            let duel = |chance: f64, theirs: f64| chance + mine * in_duel * (1.0 - chance) - theirs * chance;
            let falls = [
                mine * own_hit(first) + seconds * hit(1, first),
                mine * own_hit(second) + firsts * hit(0, second),
            ];
            let dies = firsts * hit(0, self.me) + seconds * hit(1, self.me);
            [
                duel(a, firsts * self.threat(0, round)),
                duel(b, seconds * self.threat(1, round)),
                both + falls[0] * (b - both) + falls[1] * (a - both) - dies * both,
            ]
        };
        let (own_turn, in_duel) = ([1.0, 0.0, 0.0], if is_now && self.target == self.me { 0.0 } else { own });
        match Rule::of(self.game) {
            Rule::Fixed => {
                shot(shot(shot(after, [0.0, 0.0, 1.0], own), [0.0, 1.0, 0.0], own), own_turn, in_duel)
            }
            // With few bullets this shot is the veteran's share of the round. With many, the lot is drawn anew.
            Rule::Random if is_now && self.game.bullets_left(self.me).is_none_or(|left| left > HORIZON) => {
                shot(after, own_turn, in_duel)
            }
            Rule::Random if is_now => shot(
                (0..3).fold(after, |after, _| shot(after, [0.0, 1.0 / 3.0, 1.0 / 3.0], own)),
                own_turn,
                in_duel,
            ),
            Rule::Random => (0..3).fold(after, |after, _| shot(after, [1.0 / 3.0; 3], own)),
            Rule::Simultaneous => {
                let [a, b, both] = after;
                let stands = [
                    (1.0 - own_hit(first)) * (1.0 - hit(1, first)),
                    (1.0 - own_hit(second)) * (1.0 - hit(0, second)),
                ];
                let rest = stands[0] * (stands[1] * both + (1.0 - stands[1]) * a)
                    + (1.0 - stands[0]) * (stands[1] * b + 1.0 - stands[1]);
                let duel = |side: usize, chance: f64| {
                    (1.0 - self.threat(side, round)) * (in_duel + (1.0 - in_duel) * chance)
                };
                [duel(0, a), duel(1, b), (1.0 - hit(0, self.me)) * (1.0 - hit(1, self.me)) * rest]
            }
        }
    }
}
