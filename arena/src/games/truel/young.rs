//! The rules for a truel's first shots, on games that stay in columns from one shot to the next. One loop without a
//! branch plays a whole page with vector instructions. A test checks it against the plain rules. It touches nothing.

use bytemuck::{Pod, Zeroable};
use multiversion::multiversion;
use plugin_api::Rng;
use plugin_api::abi::truel::{RANDOM, SIMULTANEOUS, TruelFields, UNLIMITED};

use super::rules::{Ending, Roll, Shootout};
use super::vectorised::{next_to_fire, without_first};
use crate::games::{ROWS, Turn};

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct YoungTruels {
    dice: [u64; ROWS],
    marksmanship: [[f64; ROWS]; 3],
    bullets: [[u32; ROWS]; 3],
    /// From the lowest byte: who is alive, the rule, and in two bytes who has shot at whom.
    shown: [u32; ROWS],
    /// The same, with the shots of a volley that isn't over.
    actual: [u32; ROWS],
}

impl YoungTruels {
    #[inline(always)]
    pub fn begin(&mut self, row: usize, game: &Shootout) -> Turn {
        let status = &game.status;
        self.dice[row] = game.dice.state();
        for seat in 0..3 {
            self.marksmanship[seat][row] = status.marksmanship[seat];
            self.bullets[seat][row] = status.bullets[seat];
        }
        self.shown[row] = u32::from(status.alive) | u32::from(status.rule) << 8;
        self.actual[row] = self.shown[row];
        Turn(u32::from(status.rule == RANDOM) * (Roll::opening(&game.dice).lot() * 3 / Roll::LOTS))
    }

    #[inline(always)]
    pub fn status(&self, row: usize) -> TruelFields {
        let (marksmanship, bullets) = (&self.marksmanship, &self.bullets);
        // As whole words, the fields are copied without being taken apart.
        bytemuck::cast([
            marksmanship[0][row].to_bits(),
            marksmanship[1][row].to_bits(),
            marksmanship[2][row].to_bits(),
            u64::from(bullets[0][row]) | u64::from(bullets[1][row]) << 32,
            u64::from(bullets[2][row]) | u64::from(self.shown[row]) << 32,
            0,
        ])
    }
}

/// Fires one shot in each row. Those of a volley are fired one by one, and show only after the last.
#[multiversion(targets("x86_64+avx2"))]
pub(super) fn fire(games: &mut YoungTruels, aims: &[u32; ROWS], turns: &mut [Turn; ROWS]) {
    let (mut hits, mut lots) = ([0; ROWS], [0; ROWS]);
    for row in 0..ROWS {
        let mut dice = Rng::new(games.dice[row]);
        let roll = Roll::of(&mut dice);
        games.dice[row] = dice.state();
        // Whether each seat would hit. Picking the shooter's marksmanship first would keep the loop from being vectorised.
        for seat in 0..3 {
            hits[row] |= u32::from(roll.hits(games.marksmanship[seat][row])) << seat;
        }
        lots[row] = roll.lot();
    }
    // This loop has only narrow numbers, so it takes twice as many rows at a time.
    for row in 0..ROWS {
        let (shooter, aim, shown) = (turns[row].0 & 3, aims[row] & 3, games.shown[row]);
        let rule = shown >> 8 & 3;
        let at_living = shown >> aim & 1;
        let kills = at_living & (hits[row] >> shooter | u32::from(aim == shooter));
        let actual = games.actual[row] & !(kills << aim) | at_living << (16 + 4 * shooter + aim);
        games.actual[row] = actual;

        // All start with the same number of bullets, so in a volley exactly the living fire.
        let firing = if rule == u32::from(SIMULTANEOUS) { shown & 7 } else { 1 << shooter };
        let later_seats = !1 << shooter;
        let yet_to_fire = firing & later_seats;
        let have_fired = if yet_to_fire == 0 { firing } else { 0 };
        games.shown[row] = shown ^ (shown ^ actual) & (yet_to_fire.wrapping_sub(1) as i32 >> 8) as u32;
        let mut loaded = 0;
        for seat in 0..3 {
            let bullets = games.bullets[seat][row];
            let bullets = bullets.wrapping_sub(have_fired >> seat & u32::from(bullets != UNLIMITED));
            games.bullets[seat][row] = bullets;
            loaded |= u32::from(bullets != 0) << seat;
        }

        let alive = actual & 7;
        let (armed, ending) = match (alive, without_first(alive)) {
            (0, _) => (0, Ending::NobodyLeft),
            (_, 0) => (0, Ending::OneLeft),
            _ => (alive & loaded, Ending::OutOfBullets),
        };
        let next = next_to_fire(
            rule as u8,
            armed,
            if rule == u32::from(SIMULTANEOUS) { 0 } else { later_seats },
            lots[row],
        );
        let after_step = next >> 1 | Turn::ENDS_STEP | if armed == 0 { Turn::ENDS_GAME } else { 0 };
        let turn =
            if yet_to_fire == 0 { after_step } else { (yet_to_fire & yet_to_fire.wrapping_neg()) >> 1 };
        turns[row] = Turn(turn | alive << 16 | (ending as u32) << 24);
    }
}

#[cfg(test)]
mod tests {
    use plugin_api::Rng;
    use proptest::prelude::*;

    use super::super::options::Truel;
    use super::super::rules::{Bullets, FiringRule, opening};
    use super::*;
    use crate::games::{Game, Options, Purpose, SeatSet};

    fn any_game(rng: &mut Rng) -> Shootout {
        let rule = [FiringRule::Fixed, FiringRule::Random, FiringRule::Simultaneous][rng.below(3)];
        let bullets = [Bullets::Finite(1), Bullets::Finite(3), Bullets::Unlimited][rng.below(3)];
        let skills = [(); 3].map(|()| [0.0, 1.0, 0.1, rng.unit()][rng.below(4)]);
        Shootout::new(opening(rule, bullets, skills), Rng::new(rng.next_u64()))
    }

    proptest! {
        #![proptest_config(crate::seeded_cases())]

        #[test]
        fn each_row_plays_as_the_plain_rules_do(seed: u64, stand_off in 1..12u16, peacefulness in 0.0..1.0) {
            let mut rng = Rng::new(seed);
            let options = Options::from([("stand-off".into(), stand_off.to_string())]);
            let truel = Truel::configure(&options, Purpose::Tournament).unwrap();
            let mut plain: Vec<Shootout> = (0..ROWS).map(|_| any_game(&mut rng)).collect();
            let mut young = YoungTruels::zeroed();
            let mut turns: [Turn; ROWS] = std::array::from_fn(|row| young.begin(row, &plain[row]));
            let mut unasked: Vec<SeatSet> = plain.iter_mut().map(|game| truel.advance(game, &mut drop).seats).collect();
            for _ in 0..truel.answers_in_columns() {
                let aims = [(); ROWS].map(|()| if rng.chance(peacefulness) { 3 } else { rng.below(3) as u32 });
                let playing: Vec<usize> = (0..ROWS).filter(|&row| !unasked[row].is_empty()).collect();
                for &row in &playing {
                    prop_assert_eq!(unasked[row].next(), Some(turns[row].seat()));
                    prop_assert!(*plain[row].status() == young.status(row));
                    plain[row].aim(turns[row].seat(), aims[row] as i32);
                }
                fire(&mut young, &aims, &mut turns);
                for row in playing {
                    prop_assert_eq!(turns[row].has(Turn::ENDS_STEP), unasked[row].is_empty());
                    let step = unasked[row].is_empty().then(|| truel.advance(&mut plain[row], &mut drop));
                    unasked[row] = step.map_or(unasked[row], |step| step.seats);
                    let outcome = step.filter(|step| step.seats.is_empty()).map(|step| step.outcome);
                    prop_assert_eq!(
                        turns[row].has(Turn::ENDS_GAME).then(|| turns[row].winners_and_ending()),
                        outcome.map(|outcome| (outcome.winners, outcome.ending))
                    );
                }
            }
        }
    }
}
