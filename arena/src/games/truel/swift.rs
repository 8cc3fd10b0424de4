//! [`Shootout::advance`] again, for many games at once that nobody watches. Their fields are copied into
//! columns, and one loop without a branch plays them all, with the widest vectors that the processor has.
//! A test holds the two forms together, shot by shot.

use std::array;
use std::mem::offset_of;

use multiversion::multiversion;
use plugin_api::Rng;
use plugin_api::abi::truel::{FIXED, RANDOM, SIMULTANEOUS, TruelAnswer, TruelFields, UNLIMITED};

use super::rules::{Ending, MAX_SHOTS, Roll, Shootout, aim_at};
use super::{SHOOT, Truel};
use crate::games::{Asker, CHUNK, Game, Outcome, SeatSet, Step, Then};

type Column<T> = [T; CHUNK];

type Words = [u32; size_of::<TruelFields>() / 4];
const STATUS_WORD: usize = offset_of!(TruelFields, alive) / 4;
const _: () = assert!(cfg!(target_endian = "little"), "fields are read as parts of words");

/// Lands the only shot of each game's step. See [`Game::take_turns`].
#[inline(always)]
pub(super) fn take_turns<T: AsMut<Shootout>>(
    truel: &Truel,
    games: &mut [T],
    turns: &[Asker],
    answers: &[u8],
    mut then: impl Then<T>,
) {
    let mut columns = Columns::<1>::new();
    let answers = answers.chunks_exact(size_of::<TruelAnswer>());
    for (row, (turn, answer)) in (0..CHUNK).zip(turns.iter().zip(answers)) {
        let aim = aim_at(bytemuck::pod_read_unaligned::<TruelAnswer>(answer).target);
        columns.put(row, games[usize::from(turn.table)].as_mut(), [(turn.seat.into(), aim)]);
    }
    advance(&mut columns, turns.len(), truel.stand_off);
    for (row, turn) in (0..CHUNK).zip(turns) {
        let (holder, shooter) = (&mut games[usize::from(turn.table)], usize::from(turn.seat));
        if columns.is_delicate(row) {
            holder.as_mut().aims[shooter] = columns.shots[0].aim[row] as u8;
            advance_plainly(truel, holder, turn.table, &mut then);
        } else {
            let step = columns.take(row, holder.as_mut(), [shooter]);
            then(holder, turn.table, step);
        }
    }
}

/// Picks who fires first.
#[inline(always)]
pub(super) fn open<T: AsMut<Shootout>>(
    truel: &Truel,
    games: &mut [T],
    ready: &[u16],
    mut then: impl Then<T>,
) {
    /// By the rule, and then by the lot.
    const FIRST: [[u8; Roll::LOTS as usize]; 3] = {
        let mut first = [[0b111; 6]; 3];
        (first[FIXED as usize], first[RANDOM as usize]) = ([1; 6], [1, 1, 2, 2, 4, 4]);
        first
    };
    for &index in ready {
        let holder = &mut games[usize::from(index)];
        let game = holder.as_mut();
        if game.forfeiting.is_empty() {
            let firing =
                SeatSet(FIRST[usize::from(game.status.rule)][Roll::opening(&game.dice).lot() as usize]);
            game.firing = firing;
            then(holder, index, Step::ask(SHOOT.into(), firing));
        } else {
            advance_plainly(truel, holder, index, &mut then);
        }
    }
}

/// Lands the shots that were aimed, which is quick where they are a volley.
#[inline(always)]
pub(super) fn land<T: AsMut<Shootout>>(
    truel: &Truel,
    games: &mut [T],
    ready: &[u16],
    mut then: impl Then<T>,
) {
    let mut columns = Columns::<3>::new();
    for (row, &index) in (0..CHUNK).zip(ready) {
        let game = games[usize::from(index)].as_mut();
        columns.put(row, game, array::from_fn(|seat| (seat, game.aims[seat])));
    }
    advance(&mut columns, ready.len(), truel.stand_off);
    for (row, &index) in (0..CHUNK).zip(ready) {
        let holder = &mut games[usize::from(index)];
        let game = holder.as_mut();
        if columns.is_delicate(row) || game.status.rule != SIMULTANEOUS || !game.forfeiting.is_empty() {
            advance_plainly(truel, holder, index, &mut then);
        } else {
            let step = columns.take(row, game, [0, 1, 2]);
            then(holder, index, step);
        }
    }
}

#[inline(always)]
fn advance_plainly<T: AsMut<Shootout>>(truel: &Truel, holder: &mut T, index: u16, then: &mut impl Then<T>) {
    #[cold]
    #[inline(never)]
    fn apart(truel: &Truel, game: &mut Shootout) -> Step {
        truel.advance(game, &mut drop)
    }
    let step = apart(truel, holder.as_mut());
    then(holder, index, step);
}

/// Games whose step has so many shots: one in a turn, and three in a volley. All start with as many bullets, so a
/// volley is fired by exactly the living.
struct Columns<const SHOTS: usize> {
    dice: Column<u64>,
    counts: Column<u64>,
    /// From the lowest byte: who is alive, the rule, and in two bytes who has shot at whom.
    status: Column<u32>,
    loaded: Column<u8>,
    shots: [Shots; SHOTS],
    /// From the lowest byte: the call or else [`DELICATE`], who fires next, the winners and the ending.
    steps: Column<u32>,
}

/// Marks a step that may end in a stand-off or at the shot limit, and is left to the plain rules.
const DELICATE: u8 = u8::MAX;

struct Shots {
    shooter: Column<u32>,
    aim: Column<u32>,
    marksmanship: Column<f64>,
    bullets: Column<u32>,
}

impl<const SHOTS: usize> Columns<SHOTS> {
    #[inline(always)]
    fn new() -> Self {
        let shots = |_| Shots {
            shooter: [0; CHUNK],
            aim: [0; CHUNK],
            marksmanship: [0.0; CHUNK],
            bullets: [0; CHUNK],
        };
        Self {
            dice: [0; CHUNK],
            counts: [0; CHUNK],
            status: [0; CHUNK],
            loaded: [0; CHUNK],
            shots: array::from_fn(shots),
            steps: [0; CHUNK],
        }
    }

    /// Copies a game into a row, with each shot's shooter and aim.
    #[inline(always)]
    fn put(&mut self, row: usize, game: &Shootout, shots: [(usize, u8); SHOTS]) {
        let status = &game.status;
        self.dice[row] = game.dice.state();
        self.counts[row] = word(game.counts);
        self.status[row] = bytemuck::cast_ref::<_, Words>(status)[STATUS_WORD];
        self.loaded[row] = game.loaded.0;
        for (column, (shooter, aim)) in self.shots.iter_mut().zip(shots) {
            (column.shooter[row], column.aim[row]) = (shooter as u32, aim.into());
            (column.marksmanship[row], column.bullets[row]) =
                (status.marksmanship[shooter], status.bullets[shooter]);
        }
    }

    #[inline(always)]
    fn is_delicate(&self, row: usize) -> bool {
        self.steps[row] as u8 == DELICATE
    }

    /// Copies a row back.
    #[inline(always)]
    fn take(&self, row: usize, game: &mut Shootout, shooters: [usize; SHOTS]) -> Step {
        let [call, firing, winners, ending] = self.steps[row].to_le_bytes();
        let status = &mut game.status;
        bytemuck::cast_mut::<_, Words>(status)[STATUS_WORD] = self.status[row];
        for (column, shooter) in self.shots.iter().zip(shooters) {
            status.bullets[shooter] = column.bullets[row];
        }
        game.dice = Rng::new(self.dice[row]);
        game.counts = bytemuck::cast(self.counts[row]);
        (game.loaded, game.firing) = (SeatSet(self.loaded[row]), SeatSet(firing));
        Step { call, seats: game.firing, outcome: Outcome { winners: SeatSet(winners), ending } }
    }
}

/// [`Shootout::counts`] as one word.
#[inline(always)]
fn word(counts: [u16; 4]) -> u64 {
    bytemuck::cast(counts)
}

/// Plays a step in the first `rows`.
#[multiversion(targets("x86_64+avx2"))]
fn advance<const SHOTS: usize>(games: &mut Columns<SHOTS>, rows: usize, stand_off: u16) {
    // Added to a count that is near its limit, this carries into the count's top bit.
    let peace = 0x8000 - (stand_off - 1);
    let lookout = word([peace, peace, peace, 0x8000 - (MAX_SHOTS - 3)]);
    // Whole vectors are quicker than a remainder, and nobody reads the spare rows.
    for row in 0..rows.next_multiple_of(8).min(CHUNK) {
        let (before, mut counts, mut loaded) =
            (games.status[row], games.counts[row], u32::from(games.loaded[row]));
        let is_delicate = (counts + lookout) & word([0x8000; 4]) != 0;
        let (mut dice, mut status, mut could_kill) = (Rng::new(games.dice[row]), before, 0);
        let (mut lot, mut waiting) = (0, 0);
        for shots in &mut games.shots {
            let (shooter, aim, skill) = (shots.shooter[row] & 3, shots.aim[row] & 3, shots.marksmanship[row]);
            let fires = if SHOTS == 1 { 1 } else { before >> shooter & 1 };
            let (roll, at_living, at_itself) =
                (Roll::of(&mut dice.clone()), before >> aim & fires, aim == shooter);
            dice.skip(fires.into());
            status &= !((at_living & u32::from(at_itself | roll.hits(skill))) << aim);
            status |= at_living << (16 + 4 * shooter + aim);
            could_kill |= at_living & u32::from(at_itself | (skill > 0.0));
            counts += u64::from(fires) << (16 * shooter) | u64::from(fires) << 48;
            let bullets = shots.bullets[row];
            loaded ^= (fires & u32::from(bullets == 1)) << shooter;
            shots.bullets[row] = bullets.wrapping_sub(fires & u32::from(bullets != UNLIMITED));
            (lot, waiting) = (roll.lot(), !1 << shooter);
        }
        games.counts[row] = if could_kill == 1 { counts & word([0, 0, 0, !0]) } else { counts };
        (games.dice[row], games.status[row], games.loaded[row]) = (dice.state(), status, loaded as u8);

        let (alive, armed) = (status & 7, status & 7 & loaded);
        let firing = if SHOTS == 1 { next_to_fire((status >> 8) as u8, armed, waiting, lot) } else { armed };
        let (firing, ending) = match (alive, without_first(alive)) {
            (0, _) => (0, Ending::NobodyLeft),
            (_, 0) => (0, Ending::OneLeft),
            _ => (firing, Ending::OutOfBullets),
        };
        games.steps[row] = u32::from(if is_delicate { DELICATE } else { SHOOT })
            | firing << 8
            | alive << 16
            | (ending as u32) << 24;
    }
}

/// `waiting` is the seats after the one that fired last.
#[inline(always)]
fn next_to_fire(rule: u8, armed: u32, waiting: u32, lot: u32) -> u32 {
    let in_order = if armed & waiting == 0 { armed } else { armed & waiting };
    let drawn = lot * ((armed & 1) + (armed >> 1 & 1) + (armed >> 2));
    let by_lot = if drawn >= Roll::LOTS { without_first(armed) } else { armed };
    let by_lot = if drawn >= 2 * Roll::LOTS { without_first(by_lot) } else { by_lot };
    let queue = if rule == RANDOM { by_lot } else { in_order };
    queue & queue.wrapping_neg()
}

#[inline(always)]
fn without_first(seats: u32) -> u32 {
    seats & seats.wrapping_sub(1)
}

#[cfg(test)]
mod tests {
    use plugin_api::Rng;
    use proptest::prelude::*;

    use super::super::rules::opening;
    use super::super::{Bullets, FiringRule};
    use super::*;
    use crate::games::{Options, Purpose};

    struct Held(Shootout);

    impl AsMut<Shootout> for Held {
        fn as_mut(&mut self) -> &mut Shootout {
            &mut self.0
        }
    }

    fn any_game(rng: &mut Rng) -> Shootout {
        let rule = [FiringRule::Fixed, FiringRule::Random, FiringRule::Simultaneous][rng.below(3)];
        let bullets =
            [Bullets::Finite(1), Bullets::Finite(3), Bullets::Finite(5000), Bullets::Unlimited][rng.below(4)];
        let skills = [(); 3].map(|()| [0.0, 1e-9, 1.0, 0.1, rng.unit()][rng.below(5)]);
        Shootout::new(opening(rule, bullets, skills), Rng::new(rng.next_u64()))
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 48, ..crate::seeded_cases() })]

        #[test]
        fn it_plays_each_game_as_the_plain_rules_do(seed: u64) {
            let mut rng = Rng::new(seed);
            let options = Options::from([("stand-off".into(), [1, 3, MAX_SHOTS][rng.below(3)].to_string())]);
            let truel = Truel::configure(&options, Purpose::Tournament).unwrap();
            let mut plain: Vec<Shootout> = (0..CHUNK).map(|_| any_game(&mut rng)).collect();
            let mut swift: Vec<Held> = plain.iter().cloned().map(Held).collect();
            let tempers: Vec<_> = plain.iter().map(|_| (rng.unit(), rng.unit().powi(9))).collect();
            let mut steps = Vec::new();
            open(&truel, &mut swift, &Vec::from_iter(0..CHUNK as u16), |_: &mut Held, table, step| steps.push((table, step)));
            while !steps.is_empty() {
                let (mut turns, mut answers, mut others) = (Vec::new(), Vec::new(), Vec::new());
                for (table, step) in steps.drain(..) {
                    let index = usize::from(table);
                    let (plain, swift, (peacefulness, rashness)) = (&mut plain[index], swift[index].as_mut(), tempers[index]);
                    let expected = truel.advance(plain, &mut drop);
                    prop_assert_eq!(expected.seats, step.seats);
                    prop_assert!(plain.status() == swift.status() && plain.counts == swift.counts);
                    if step.seats.is_empty() {
                        prop_assert_eq!(expected.outcome, step.outcome);
                    }
                    for seat in step.seats {
                        let aimed = if rng.chance(rashness) { seat } else { (seat + 1 + rng.below(2)) % 3 };
                        let target = if rng.chance(peacefulness) { -1 } else { aimed as i32 };
                        if rng.chance(rashness / 4.0) {
                            [&mut *plain, &mut *swift].into_iter().for_each(|game| game.forfeit(seat));
                        } else if truel.takes_turns(swift) {
                            plain.aim(seat, target);
                            turns.push(Asker { table, seat: seat as u16 });
                            answers.push(TruelAnswer { target, drew: 0 });
                            continue;
                        } else {
                            [&mut *plain, &mut *swift].into_iter().for_each(|game| game.aim(seat, target));
                        }
                        others.push(table);
                    }
                }
                others.dedup();
                let mut note = |_: &mut Held, table, step| steps.push((table, step));
                take_turns(&truel, &mut swift, &turns, bytemuck::cast_slice(&answers), &mut note);
                land(&truel, &mut swift, &others, &mut note);
            }
        }
    }
}
