//! [`Shootout::advance`] again, for games that nobody watches: tables and arithmetic in place of
//! its branches. A test holds the two together, shot by shot.

use plugin_api::abi::truel::{FIXED, RANDOM};

use super::rules::{Ending, MAX_SHOTS, Shootout};
use crate::games::{Outcome, SeatSet, Step};

/// A 1 in each seat's part of a word of three counts.
const EACH: u64 = 1 | 1 << 16 | 1 << 32;

/// What one shot does.
#[derive(Clone, Copy)]
#[repr(align(4))]
struct Effect {
    shot_at: u16,
    /// A bit for each seat that it leaves alive.
    spared: u8,
    /// 1 if it is aimed at the living, and 3 if that is the shooter.
    danger: u8,
}

/// By who is alive, the shooter, the target, and whether the roll is a hit.
static EFFECTS: [Effect; 256] = {
    let mut all = [Effect { shot_at: 0, spared: 7, danger: 0 }; 256];
    let mut index = 0;
    while index < 256 {
        let (alive, shooter, target, rolls_a_hit) =
            (index >> 5, (index >> 3) & 3, (index >> 1) & 3, index & 1 == 1);
        if (alive >> target) & 1 == 1 {
            let kills = (rolls_a_hit || target == shooter) as u8;
            all[index] = Effect {
                shot_at: 1 << (4 * shooter + target),
                spared: 7 & !(kills << target),
                danger: if target == shooter { 3 } else { 1 },
            };
        }
        index += 1;
    }
    all
};

/// By who is alive and who of them is armed: who may fire, which is nobody if the game is over, and its ending.
static PROSPECTS: [(u8, Ending); 64] = {
    let mut all = [(0, Ending::NobodyLeft); 64];
    let mut index = 8;
    while index < 64 {
        all[index] = if (index >> 3).count_ones() == 1 {
            (0, Ending::OneLeft)
        } else {
            (index as u8 & 7, Ending::OutOfBullets)
        };
        index += 1;
    }
    all
};

/// In fixed order, by who waits and who may fire: who fires, and who waits then.
static TURNS: [[u8; 2]; 64] = {
    let mut all = [[0; 2]; 64];
    let mut index = 0;
    while index < 64 {
        let (waiting, armed) = (index as u8 >> 3, index as u8 & 7);
        let queue = if waiting & armed == 0 { armed } else { waiting & armed };
        let first = queue & queue.wrapping_neg();
        all[index] = [first, (first << 1).wrapping_neg() & 7];
        index += 1;
    }
    all
};

/// By a set of seats: each member as a set, and last their number.
static MEMBERS: [[u8; 4]; 8] = [
    [0, 0, 0, 0],
    [1, 0, 0, 1],
    [2, 0, 0, 1],
    [1, 2, 0, 2],
    [4, 0, 0, 1],
    [1, 4, 0, 2],
    [2, 4, 0, 2],
    [1, 2, 4, 3],
];

impl Shootout {
    /// Looks ahead to the roll of a seat that has aimed. It is a long sum, and the processor overlaps many of
    /// them here, where it can't in the middle of a step.
    #[inline(always)]
    pub(super) fn roll_ahead(&mut self, seat: usize) {
        let mut dice = self.dice.clone();
        dice.skip(MEMBERS[usize::from(self.firing.0) & ((1 << seat) - 1) & 7][3].into());
        self.rolls[seat] = (dice.unit() < self.status.marksmanship[seat]).into();
    }

    /// `None`, with nothing changed, for the rare steps that need the plain rules: a forfeit, or one
    /// that may end in a stand-off or at the shot limit.
    #[inline(always)]
    pub(super) fn advance_swiftly(&mut self, stand_off: u16) -> Option<Step> {
        let mut harmless: u64 = bytemuck::cast(self.harmless);
        // A count that is one short of `stand_off` carries into its top bit.
        let is_near_peace = (harmless + (0x8001 - u64::from(stand_off)) * EACH) & (0x8000 * EACH) != 0;
        if is_near_peace || self.shots >= MAX_SHOTS - 3 || !self.forfeiting.is_empty() {
            return None;
        }
        let (status, mut dice) = (&mut self.status, self.dice.clone());
        let (was_alive, mut alive, mut armed, mut danger) =
            (usize::from(status.alive), status.alive, self.armed, 0);
        for shooter in self.firing.map(|shooter| shooter.min(2)) {
            let (aim, skill) = (usize::from(self.aims[shooter]), status.marksmanship[shooter]);
            let effect =
                EFFECTS[(was_alive << 5 | shooter << 3 | aim << 1 | usize::from(self.rolls[shooter])) & 255];
            dice.skip(1);
            (alive, status.shot_at) = (alive & effect.spared, status.shot_at | effect.shot_at);
            danger |= effect.danger & (2 | u8::from(skill.to_bits() != 0));
            status.bullets[shooter] -= u32::from(!self.can_stand_off);
            armed ^= u8::from(status.bullets[shooter] == 0) << shooter;
            harmless += 1 << (16 * shooter);
            self.shots += 1;
        }
        (status.alive, self.armed) = (alive, armed & alive);
        self.harmless = bytemuck::cast(harmless & u64::from(danger != 0).wrapping_sub(1));
        let (may_fire, ending) = PROSPECTS[usize::from(alive << 3 | self.armed) & 63];
        self.firing.0 = match status.rule {
            FIXED => {
                let [first, waiting] = TURNS[usize::from(self.waiting << 3 | may_fire) & 63];
                self.waiting = waiting;
                first
            }
            RANDOM => {
                let members = &MEMBERS[usize::from(may_fire) & 7];
                members[dice.below(members[3].into()) & 3]
            }
            _ => may_fire,
        };
        self.dice = dice;
        Some(Step {
            call: super::SHOOT,
            seats: self.firing,
            outcome: Outcome { winners: SeatSet(alive), ending: ending as u8 },
        })
    }
}

#[cfg(test)]
mod tests {
    use plugin_api::Rng;
    use proptest::prelude::*;

    use super::super::rules::opening;
    use super::super::{Bullets, FiringRule};
    use super::*;

    proptest! {
        #![proptest_config(crate::seeded_cases())]

        #[test]
        fn it_plays_each_game_as_the_plain_rules_do(seed: u64) {
            let mut rng = Rng::new(seed);
            for _ in 0..200 {
                let rule = [FiringRule::Fixed, FiringRule::Random, FiringRule::Simultaneous][rng.below(3)];
                let bullets = [Bullets::Finite(1), Bullets::Finite(3), Bullets::Finite(5000), Bullets::Unlimited][rng.below(4)];
                let skills = [(); 3].map(|()| [0.0, 1e-9, 1.0, 0.1, rng.unit()][rng.below(5)]);
                let (stand_off, peacefulness, rashness) = ([1, 3, MAX_SHOTS][rng.below(3)], rng.unit(), rng.unit().powi(9));
                let mut plain = Shootout::new(opening(rule, bullets, skills), Rng::new(rng.next_u64()));
                let mut swift = plain.clone();
                loop {
                    let expected = plain.advance(stand_off, &mut drop);
                    let step = swift.advance_swiftly(stand_off).map(|step| if step.seats.is_empty() { Err(step.outcome) } else { Ok(step.seats) });
                    prop_assert_eq!(expected, step.unwrap_or_else(|| swift.advance(stand_off, &mut drop)));
                    prop_assert!(plain.status() == swift.status());

                    let Ok(seats) = expected else { break };
                    for seat in seats {
                        let aimed = if rng.chance(rashness) { seat } else { (seat + 1 + rng.below(2)) % 3 };
                        let target = if rng.chance(peacefulness) { -1 } else { aimed as i32 };
                        [&mut plain, &mut swift].into_iter().for_each(|game| game.aim(seat, target));
                        swift.roll_ahead(seat);
                    }
                }
            }
        }
    }
}
