//! Situations that a student can test for with `TruelStatus`, and what to do in them.

use plugin_api::abi::truel::{TruelFields, UNLIMITED};

use crate::games::SeatSet;
use crate::games::truel::Aim;

/// What stays the same while the same players live: each trait's number of values.
pub(super) const TRAITS: [usize; 5] = [3, 2, 3, 3, 2];
/// The rule, finite or unlimited bullets, the rank among the living, the seat, and a marksmanship below a half or not.
pub(super) type Traits = [u8; 5];

pub(super) fn traits(status: &TruelFields, seat: usize) -> Traits {
    let skill = status.marksmanship[seat];
    let better = SeatSet(status.alive).filter(|&other| status.marksmanship[other] > skill).count();
    [status.rule, (status.bullets[seat] == UNLIMITED).into(), better as u8, seat as u8, (skill >= 0.5).into()]
}

/// What may change from one shot to the next.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Moment {
    Any,
    LastBullet,
    SpareBullets,
    ShotAt,
    LeftAlone,
}

/// What a student might do instead.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Deed {
    Aim(Aim),
    ShootBack,
}

/// One change to a strategy.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Change {
    pub alive: u32,
    pub moment: Moment,
    /// `None` is any value.
    pub traits: [Option<u8>; 5],
    pub deed: Deed,
}

impl Change {
    /// The changes that are tried. Each holds for all traits, which are told apart afterwards.
    pub fn trials() -> impl Iterator<Item = Self> {
        use Moment::*;
        let of_three = [Any, LastBullet, SpareBullets, ShotAt, LeftAlone]
            .into_iter()
            .flat_map(|moment| [Aim::Better, Aim::Worse, Aim::Air].map(|aim| (3, moment, Deed::Aim(aim))));
        let of_two = [
            (Any, Aim::Better),
            (LastBullet, Aim::Better),
            (ShotAt, Aim::Better),
            (LeftAlone, Aim::Better),
            (LeftAlone, Aim::Air),
        ]
        .map(|(moment, aim)| (2, moment, Deed::Aim(aim)));
        let all = of_three.chain([(3, ShotAt, Deed::ShootBack)]).chain(of_two);
        all.map(|(alive, moment, deed)| Self { alive, moment, traits: [None; 5], deed })
    }

    pub fn covers(&self, traits: Traits) -> bool {
        self.traits.iter().zip(traits).all(|(wanted, value)| wanted.is_none_or(|wanted| wanted == value))
    }

    /// Whether one shot could fall under both.
    pub fn overlaps(&self, other: &Self) -> bool {
        use Moment::*;
        let moments = [self.moment, other.moment];
        let is_apart = [[LastBullet, SpareBullets], [ShotAt, LeftAlone]]
            .iter()
            .any(|pair| pair.iter().all(|moment| moments.contains(moment)));
        self.alive == other.alive
            && !is_apart
            && self.traits.iter().zip(other.traits).all(|(a, b)| a.zip(b).is_none_or(|(a, b)| a == b))
    }

    /// The target that it asks for, if this is its situation.
    pub fn target(&self, status: &TruelFields, seat: usize) -> Option<i32> {
        let has_shot = |other: &usize| (status.shot_at >> (4 * other + seat)) & 1 == 1;
        let mut attackers = SeatSet(status.alive).without(seat).filter(has_shot);
        let is_now = match self.moment {
            Moment::Any => true,
            Moment::LastBullet => status.bullets[seat] == 1,
            Moment::SpareBullets => status.bullets[seat] > 1,
            Moment::ShotAt => attackers.clone().next().is_some(),
            Moment::LeftAlone => attackers.clone().next().is_none(),
        };
        (is_now && status.alive.count_ones() == self.alive && self.covers(traits(status, seat))).then(|| {
            match (self.deed, attackers.next(), attackers.next()) {
                (Deed::Aim(aim), ..) => aim.target(status, seat),
                (Deed::ShootBack, Some(only), None) => only as i32,
                (Deed::ShootBack, ..) => Aim::Better.target(status, seat),
            }
        })
    }

    /// Each condition in words, and in Rust. Where seats shoot equally well, nobody need be "the best shot".
    pub fn conditions(&self, has_ties: bool) -> Vec<(String, String)> {
        let pair = |words: &str, code: &str| (words.to_owned(), code.to_owned());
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
        let shot_at = "game.opponents(me).any(|other| game.has_shot_at(other, me))";
        let moment = match self.moment {
            Moment::Any => None,
            Moment::LastBullet => Some(pair("you have one bullet left", "game.bullets_left(me) == Some(1)")),
            Moment::SpareBullets => {
                Some(pair("it isn't your last bullet", "game.bullets_left(me) != Some(1)"))
            }
            Moment::ShotAt => Some(pair("a living opponent has shot at you", shot_at)),
            Moment::LeftAlone => Some(pair("no living opponent has shot at you", &format!("!{shot_at}"))),
        };
        let kinds_of_bullets = [
            pair("limited bullets", "game.bullets_left(me).is_some()"),
            pair("unlimited bullets", "game.bullets_left(me).is_none()"),
        ];
        let bands = [
            pair("your marksmanship is below 0.5", "game.marksmanship(me) < 0.5"),
            pair("your marksmanship is at least 0.5", "game.marksmanship(me) >= 0.5"),
        ];
        let living = if self.alive == 3 { "all three alive" } else { "two left" };
        let better = "game.opponents(me).filter(|&other| game.marksmanship(other) > game.marksmanship(me))";
        let conditions = [
            rule.map(|rule| pair(rules[rule].0, &format!("game.is_{}()", rules[rule].1))),
            bullets.filter(|_| self.moment != Moment::LastBullet).map(|kind| kinds_of_bullets[kind].clone()),
            Some(pair(living, &format!("game.opponents(me).len() == {}", self.alive - 1))),
            rank.map(|rank| pair(ranks[rank], &format!("{better}.count() == {rank}"))),
            seat.map(|seat| pair(&format!("you are in seat {seat}"), &format!("me == {seat}"))),
            skill.map(|band| bands[band].clone()),
            moment,
        ];
        conditions.into_iter().flatten().collect()
    }

    /// A deed as what you do, or are to do.
    pub fn words(&self, deed: Deed, has_ties: bool) -> &'static str {
        match (deed, self.alive, self.traits[2]) {
            (Deed::ShootBack, ..) => "aim at whoever has shot at you (the better shot, if both have)",
            (Deed::Aim(Aim::Air), ..) => "fire in the air",
            (Deed::Aim(Aim::Itself), ..) => "shoot yourself",
            (_, 2, _) => "aim at your opponent",
            (Deed::Aim(Aim::Better), ..) if has_ties => {
                "aim at the better opponent (the lower seat, if they are equal)"
            }
            (Deed::Aim(Aim::Worse), ..) if has_ties => {
                "aim at the worse opponent (the higher seat, if they are equal)"
            }
            (Deed::Aim(Aim::Better), _, Some(1 | 2)) => "aim at the best shot",
            (Deed::Aim(Aim::Better), ..) => "aim at the better opponent",
            (Deed::Aim(Aim::Worse), _, Some(0 | 1)) => "aim at the worst shot",
            (Deed::Aim(Aim::Worse), ..) => "aim at the worse opponent",
        }
    }
}
