//! Situations that a student can test for with `TruelStatus`, and what to do in them. It is pure.

use plugin_api::abi::truel::{TruelFields, UNLIMITED};

use super::code::Code;
use crate::games::SeatSet;
use crate::games::truel::Aim;

/// How many values each of the [`Traits`] has.
pub(super) const VALUES_PER_TRAIT: [usize; 5] = [3, 2, 3, 3, 2];
/// What stays the same while the same players live: the firing rule, whether bullets are unlimited, the rank among
/// the living, the seat, and whether the marksmanship is at least a half.
pub(super) type Traits = [u8; 5];
/// Two of the indices into [`Traits`].
pub(super) const HAS_UNLIMITED_BULLETS: usize = 1;
const RANK: usize = 2;

pub(super) fn traits(status: &TruelFields, seat: usize) -> Traits {
    let skill = status.marksmanship[seat];
    let better = SeatSet(status.alive).filter(|&other| status.marksmanship[other] > skill).count();
    [status.rule, (status.bullets[seat] == UNLIMITED).into(), better as u8, seat as u8, (skill >= 0.5).into()]
}

/// What may change from one shot to the next.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Circumstance {
    Any,
    LastBullet,
    SpareBullets,
    ShotAt,
    LeftAlone,
}

/// What a student might do instead.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Action {
    Aim(Aim),
    ShootBack,
}

/// One change to a strategy.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Change {
    pub alive: u32,
    pub circumstance: Circumstance,
    /// `None` is any value.
    pub traits: [Option<u8>; 5],
    pub action: Action,
}

impl Change {
    /// The changes that are tried. Each holds for all traits, which are told apart afterwards.
    pub fn trials() -> impl Iterator<Item = Self> {
        use Circumstance::*;
        let of_three =
            [Any, LastBullet, SpareBullets, ShotAt, LeftAlone].into_iter().flat_map(|circumstance| {
                [Aim::Better, Aim::Worse, Aim::Air].map(|aim| (3, circumstance, Action::Aim(aim)))
            });
        let of_two = [
            (Any, Aim::Better),
            (LastBullet, Aim::Better),
            (ShotAt, Aim::Better),
            (LeftAlone, Aim::Better),
            (LeftAlone, Aim::Air),
        ]
        .map(|(circumstance, aim)| (2, circumstance, Action::Aim(aim)));
        let all = of_three.chain([(3, ShotAt, Action::ShootBack)]).chain(of_two);
        all.map(|(alive, circumstance, action)| Self { alive, circumstance, traits: [None; 5], action })
    }

    pub fn covers(&self, traits: Traits) -> bool {
        self.traits.iter().zip(traits).all(|(wanted, value)| wanted.is_none_or(|wanted| wanted == value))
    }

    /// Whether one shot could fall under both.
    pub fn overlaps(&self, other: &Self) -> bool {
        use Circumstance::*;
        let circumstances = [self.circumstance, other.circumstance];
        let is_apart = [[LastBullet, SpareBullets], [ShotAt, LeftAlone]]
            .iter()
            .any(|pair| pair.iter().all(|circumstance| circumstances.contains(circumstance)));
        self.alive == other.alive
            && !is_apart
            && self.traits.iter().zip(other.traits).all(|(a, b)| a.zip(b).is_none_or(|(a, b)| a == b))
    }

    /// The target that it asks for, if this is its situation.
    pub fn target(&self, status: &TruelFields, seat: usize) -> Option<i32> {
        let has_shot = |other: &usize| (status.shot_at >> (4 * other + seat)) & 1 == 1;
        let mut attackers = SeatSet(status.alive).without(seat).filter(has_shot);
        let is_now = match self.circumstance {
            Circumstance::Any => true,
            Circumstance::LastBullet => status.bullets[seat] == 1,
            Circumstance::SpareBullets => status.bullets[seat] > 1,
            Circumstance::ShotAt => attackers.clone().next().is_some(),
            Circumstance::LeftAlone => attackers.clone().next().is_none(),
        };
        (is_now && status.alive.count_ones() == self.alive && self.covers(traits(status, seat))).then(|| {
            match (self.action, attackers.next(), attackers.next()) {
                (Action::Aim(aim), ..) => aim.target(status, seat),
                (Action::ShootBack, Some(only), None) => only as i32,
                (Action::ShootBack, ..) => Aim::Better.target(status, seat),
            }
        })
    }

    /// Each condition in words, and in the code of `language`. Where seats shoot equally well, nobody need be "the best shot".
    pub fn conditions(&self, has_ties: bool, language: &str) -> Vec<(String, String)> {
        let code = Code(language);
        let pair = |words: &str, code: String| (words.to_owned(), code);
        let [rule, bullets, rank, seat, skill] = self.traits.map(|value| value.map(usize::from));
        let rules = [
            ("fixed order", "fixed_sequential"),
            ("random order", "random_sequential"),
            ("simultaneous fire", "simultaneous"),
        ];
        let ranks: &[&str] = match (has_ties, self.alive) {
            (false, 3) => &["you are the best shot", "you are the middle shot", "you are the worst shot"],
            (false, _) => &["you are the better shot", "you are the worse shot"],
            (true, _) => &[
                "nobody shoots better than you",
                "one opponent shoots better than you",
                "both opponents shoot better than you",
            ],
        };
        let circumstance = match self.circumstance {
            Circumstance::Any => None,
            Circumstance::LastBullet => Some(pair("you have one bullet left", code.has_one_bullet(true))),
            Circumstance::SpareBullets => Some(pair("it isn't your last bullet", code.has_one_bullet(false))),
            Circumstance::ShotAt => Some(pair("a living opponent has shot at you", code.was_shot_at(true))),
            Circumstance::LeftAlone => {
                Some(pair("no living opponent has shot at you", code.was_shot_at(false)))
            }
        };
        let living = if self.alive == 3 { "all three alive" } else { "two left" };
        let conditions = [
            rule.map(|rule| rules[rule])
                .map(|(words, name)| pair(words, code.ask(&format!("is_{name}"), ""))),
            bullets.filter(|_| self.circumstance != Circumstance::LastBullet).map(|kind| {
                pair(["limited bullets", "unlimited bullets"][kind], code.has_unlimited_bullets(kind == 1))
            }),
            Some(pair(living, format!("{} == {}", code.opponents(), self.alive - 1))),
            rank.map(|rank| pair(ranks[rank], format!("{} == {rank}", code.better_opponents()))),
            seat.map(|seat| (format!("you are in seat {seat}"), format!("{} == {seat}", code.me()))),
            skill.map(|band| [("below", "<"), ("at least", ">=")][band]).map(|(words, sign)| {
                (
                    format!("your marksmanship is {words} 0.5"),
                    format!("{} {sign} 0.5", code.ask("marksmanship", code.me())),
                )
            }),
            circumstance,
        ];
        conditions.into_iter().flatten().collect()
    }

    /// An action as what you do, or are to do.
    pub fn words(&self, action: Action, has_ties: bool) -> &'static str {
        match (action, self.alive, self.traits[RANK]) {
            (Action::ShootBack, ..) => "aim at whoever has shot at you (the better shot, if both have)",
            (Action::Aim(Aim::Air), ..) => "fire in the air",
            (Action::Aim(Aim::Itself), ..) => "shoot yourself",
            (_, 2, _) => "aim at your opponent",
            (Action::Aim(Aim::Better), ..) if has_ties => {
                "aim at the better opponent (the lower seat, if they are equal)"
            }
            (Action::Aim(Aim::Worse), ..) if has_ties => {
                "aim at the worse opponent (the higher seat, if they are equal)"
            }
            (Action::Aim(Aim::Better), _, Some(1 | 2)) => "aim at the best shot",
            (Action::Aim(Aim::Better), ..) => "aim at the better opponent",
            (Action::Aim(Aim::Worse), _, Some(0 | 1)) => "aim at the worst shot",
            (Action::Aim(Aim::Worse), ..) => "aim at the worse opponent",
        }
    }
}
