//! [`Shootout::advance`] again, for games that nobody watches: tables and arithmetic in place of
//! its branches. A test holds the two together, shot by shot.

use plugin_api::abi::truel::{FIXED, RANDOM, UNLIMITED};

use super::rules::{Ending, MAX_SHOTS, Shootout};
use crate::games::{Outcome, SeatSet, Step};

/// A 1 in each seat's part of a word of three counts.
const EACH: u64 = 1 | 1 << 16 | 1 << 32;

/// Facts about a set of seats.
#[derive(Clone, Copy)]
struct Facts {
    /// The top bit of each member's part of a word of counts.
    top_bits: u64,
    count: u8,
    /// Its members in order, each as a set.
    members: [u8; 4],
}

const FACTS: [Facts; 8] = {
    let mut all = [Facts { top_bits: 0, count: 0, members: [0; 4] }; 8];
    let mut index = 0;
    while index < 8 * 3 {
        let (seats, seat) = (index / 3, index % 3);
        if (seats >> seat) & 1 == 1 {
            all[seats].members[all[seats].count as usize] = 1 << seat;
            all[seats].count += 1;
            all[seats].top_bits |= 0x8000 << (16 * seat);
        }
        index += 1;
    }
    all
};

/// By the bits of: a stand-off, nobody armed, at most one alive, nobody alive.
const ENDINGS: [Ending; 16] = {
    let mut endings = [Ending::NobodyLeft; 16];
    let mut bits = 0;
    while bits < 8 {
        endings[bits] = match bits {
            0 => Ending::ShotLimit,
            1 => Ending::StandOff,
            2 | 3 => Ending::OutOfBullets,
            _ => Ending::OneLeft,
        };
        bits += 1;
    }
    endings
};

impl Shootout {
    /// Nobody may be forfeiting.
    #[inline(always)]
    pub(super) fn advance_swiftly(&mut self, stand_off: u16) -> Step {
        let (status, mut dice) = (&mut self.status, self.dice.clone());
        let (was_alive, mut harmless, mut armed) =
            (u32::from(status.alive), bytemuck::cast::<_, u64>(self.harmless), u32::from(self.armed));
        let (mut killed, mut could_kill) = (0, false);
        for shooter in self.firing.map(|shooter| shooter.min(2)) {
            let (target, skill) = (u32::from(self.aims[shooter]), status.marksmanship[shooter]);
            let (at_living, at_itself) = ((was_alive >> target) & 1, target == shooter as u32);
            killed |= (at_living & u32::from((dice.unit() < skill) | at_itself)) << target;
            could_kill |= (at_living == 1) & ((skill > 0.0) | at_itself);
            status.shot_at |= (at_living << (4 * shooter as u32 + target)) as u16;
            let left = status.bullets[shooter] - u32::from(status.bullets[shooter] != UNLIMITED);
            status.bullets[shooter] = left;
            armed &= !(u32::from(left == 0) << shooter);
            harmless += 1 << (16 * shooter);
            self.shots += 1;
        }
        let (alive, harmless) = (was_alive & !killed & 7, harmless & u64::from(could_kill).wrapping_sub(1));
        let (living, armed) = (&FACTS[alive as usize], armed & alive);
        (status.alive, self.harmless, self.armed) = (alive as u8, bytemuck::cast(harmless), armed as u8);

        // A count that has reached `stand_off` carries into its top bit.
        let is_peace = ((harmless + (0x8000 - u64::from(stand_off)) * EACH) & living.top_bits
            == living.top_bits)
            & self.can_stand_off;
        let why = usize::from(is_peace)
            | usize::from(armed == 0) << 1
            | usize::from(living.count <= 1) << 2
            | usize::from(alive == 0) << 3;
        let goes_on = (why == 0) & (self.shots < MAX_SHOTS);

        let firing = match status.rule {
            FIXED => {
                // Those who wait in this round, and above them all who are armed for the next.
                let queue = (u32::from(self.waiting) & armed) | armed << 4;
                let first = queue & queue.wrapping_neg();
                let first = (first | first >> 4) & 7;
                self.waiting = (first << 1).wrapping_neg() as u8 & 7;
                first as u8
            }
            RANDOM => FACTS[armed as usize].members[dice.below(FACTS[armed as usize].count.into()) & 3],
            _ => armed as u8,
        };
        (self.dice, self.firing) = (dice, SeatSet(firing & u8::from(goes_on).wrapping_neg()));
        Step {
            call: super::SHOOT,
            seats: self.firing,
            outcome: Outcome { winners: SeatSet(alive as u8), ending: ENDINGS[why & 15] as u8 },
        }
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
                    let (expected, step) = (plain.advance(stand_off, &mut drop), swift.advance_swiftly(stand_off));
                    prop_assert!(plain.status() == swift.status());
                    prop_assert_eq!(expected, if step.seats.is_empty() { Err(step.outcome) } else { Ok(step.seats) });
                    let Ok(seats) = expected else { break };
                    for seat in seats {
                        let aimed = if rng.chance(rashness) { seat } else { (seat + 1 + rng.below(2)) % 3 };
                        let target = if rng.chance(peacefulness) { -1 } else { aimed as i32 };
                        [&mut plain, &mut swift].into_iter().for_each(|game| game.aim(seat, target));
                    }
                }
            }
        }
    }
}
