//! A faster form of [`Shootout::advance`], for ordinary games that nobody watches. Their fields are copied into columns,
//! and one loop without a branch plays them all with vector instructions. A test checks it against the plain rules.

use std::mem::offset_of;

use bytemuck::{Pod, Zeroable};
use multiversion::multiversion;
use plugin_api::Rng;
use plugin_api::abi::truel::{FIXED, RANDOM, SIMULTANEOUS, TruelAnswer, TruelFields, UNLIMITED};

use super::options::Truel;
use super::rules::{Ending, MAX_SHOTS, Roll, SHOOT, Shootout, aim_at};
use crate::games::{CHUNK, Game, Outcome, Scratch, SeatRef, SeatSet, Step, side_by_side};

type Column<T> = [T; CHUNK];

type Words = [u32; size_of::<TruelFields>() / 4];
const STATUS_WORD: usize = offset_of!(TruelFields, alive) / 4;
const _: () = assert!(cfg!(target_endian = "little"), "fields are read as parts of words");

/// Lands the only shot of each game's step. See [`Game::take_many_turns`].
#[inline(always)]
pub(super) fn take_turns<T: AsMut<Shootout>>(
    truel: &Truel,
    games: &mut [T],
    turns: &[SeatRef],
    answers: &[u8],
    scratch: &mut Scratch,
    mut then: impl FnMut(&mut T, usize, Step),
) {
    let columns = Columns::within(scratch);
    let turns = &turns[..turns.len().min(CHUNK)];
    for (row, turn) in side_by_side(0..turns.len(), turns.iter()) {
        columns.copy_in(row, games[turn.place()].as_mut(), [turn.seat()]);
    }
    read_aims(&mut columns.shots[0], turns, answers);
    advance::<1>(columns, turns.len(), truel.stand_off);
    for (row, turn) in side_by_side(0..turns.len(), turns.iter()) {
        let holder = &mut games[turn.place()];
        let step = if columns.needs_plain_rules(row) {
            holder.as_mut().aims[turn.seat()] = columns.shots[0].aim[row] as u8;
            advance_plainly(truel, holder.as_mut())
        } else {
            columns.copy_out(row, holder.as_mut(), [turn.seat()])
        };
        then(holder, row, step);
    }
}

#[multiversion(targets("x86_64+avx2"))]
fn read_aims(shots: &mut Shots, turns: &[SeatRef], answers: &[u8]) {
    let turns = &turns[..turns.len().min(CHUNK)];
    let answers: &[[u8; size_of::<TruelAnswer>()]] =
        bytemuck::cast_slice(&answers[..turns.len() * size_of::<TruelAnswer>()]);
    for row in 0..turns.len().min(answers.len()) {
        shots.shooter[row] = turns[row].seat() as u32;
        shots.aim[row] = aim_at(bytemuck::cast::<_, TruelAnswer>(answers[row]).target).into();
    }
}

#[inline(always)]
pub(super) fn pick_first_shooters<T: AsMut<Shootout>>(
    truel: &Truel,
    games: &mut [T],
    ready: &[SeatRef],
    mut then: impl FnMut(&mut T, usize, Step),
) {
    /// The seats that fire first, indexed by the firing rule and then by the lot.
    const FIRST: [[u8; Roll::LOTS as usize]; 3] = {
        let mut first = [[0b111; 6]; 3];
        first[FIXED as usize] = [1; 6];
        first[RANDOM as usize] = [1, 1, 2, 2, 4, 4];
        first
    };
    for (row, seat) in side_by_side(0..ready.len(), ready.iter()) {
        let holder = &mut games[seat.place()];
        let game = holder.as_mut();
        let step = if game.forfeiting.is_empty() {
            game.firing =
                SeatSet(FIRST[usize::from(game.status.rule)][Roll::opening(&game.dice).lot() as usize]);
            Step::ask(SHOOT.into(), game.firing)
        } else {
            advance_plainly(truel, game)
        };
        then(holder, row, step);
    }
}

/// Lands the shots that were aimed. Simultaneous games take the fast way, and the others the plain rules.
#[inline(always)]
pub(super) fn land_shots<T: AsMut<Shootout>>(
    truel: &Truel,
    games: &mut [T],
    ready: &[SeatRef],
    scratch: &mut Scratch,
    mut then: impl FnMut(&mut T, usize, Step),
) {
    let ready = &ready[..ready.len().min(CHUNK)];
    let columns = Columns::within(scratch);
    for (row, seat) in side_by_side(0..ready.len(), ready.iter()) {
        let game = games[seat.place()].as_mut();
        columns.copy_in(row, game, [0, 1, 2]);
        for shooter in 0..3 {
            columns.shots[shooter].aim[row] = game.aims[shooter].into();
        }
    }
    advance::<3>(columns, ready.len(), truel.stand_off);
    for (row, seat) in side_by_side(0..ready.len(), ready.iter()) {
        let holder = &mut games[seat.place()];
        let game = holder.as_mut();
        let is_plain =
            columns.needs_plain_rules(row) || game.status.rule != SIMULTANEOUS || !game.forfeiting.is_empty();
        let step =
            if is_plain { advance_plainly(truel, game) } else { columns.copy_out(row, game, [0, 1, 2]) };
        then(holder, row, step);
    }
}

#[cold]
#[inline(never)]
fn advance_plainly(truel: &Truel, game: &mut Shootout) -> Step {
    truel.advance(game, &mut drop)
}

/// Games whose step has one shot, where players take turns, or three, where they fire at once. All start with the same
/// number of bullets, so in the second case exactly the living fire.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Columns {
    dice: Column<u64>,
    counts: Column<u64>,
    /// From the lowest byte: who is alive, the rule, and in two bytes who has shot at whom.
    status: Column<u32>,
    loaded: Column<u8>,
    /// From the lowest byte: the call or else [`NEEDS_PLAIN_RULES`], who fires next, the winners and the ending.
    steps: Column<u32>,
    shots: [Shots; 3],
}

/// Marks a step that may end in a stand-off or at the shot limit, and is left to the plain rules.
const NEEDS_PLAIN_RULES: u8 = u8::MAX;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Shots {
    /// It is used only where players take turns.
    shooter: Column<u32>,
    aim: Column<u32>,
    marksmanship: Column<f64>,
    bullets: Column<u32>,
}

impl Columns {
    #[inline(always)]
    fn within(scratch: &mut Scratch) -> &mut Self {
        bytemuck::cast_mut::<[u64; size_of::<Self>() / 8], _>(scratch.first_chunk_mut().expect("they fit"))
    }

    #[inline(always)]
    fn copy_in<const SHOTS: usize>(&mut self, row: usize, game: &Shootout, shooters: [usize; SHOTS]) {
        let status = &game.status;
        self.dice[row] = game.dice.state();
        self.counts[row] = word(game.counts);
        self.status[row] = bytemuck::cast_ref::<_, Words>(status)[STATUS_WORD];
        self.loaded[row] = game.loaded.0;
        for (column, shooter) in side_by_side(self.shots.iter_mut(), shooters.iter()) {
            column.marksmanship[row] = status.marksmanship[*shooter];
            column.bullets[row] = status.bullets[*shooter];
        }
    }

    #[inline(always)]
    fn needs_plain_rules(&self, row: usize) -> bool {
        self.steps[row] as u8 == NEEDS_PLAIN_RULES
    }

    #[inline(always)]
    fn copy_out<const SHOTS: usize>(
        &self,
        row: usize,
        game: &mut Shootout,
        shooters: [usize; SHOTS],
    ) -> Step {
        let [call, firing, winners, ending] = self.steps[row].to_le_bytes();
        let status = &mut game.status;
        bytemuck::cast_mut::<_, Words>(status)[STATUS_WORD] = self.status[row];
        for (column, shooter) in side_by_side(self.shots.iter(), shooters.iter()) {
            status.bullets[*shooter] = column.bullets[row];
        }
        game.dice = Rng::new(self.dice[row]);
        game.counts = bytemuck::cast(self.counts[row]);
        game.loaded = SeatSet(self.loaded[row]);
        game.firing = SeatSet(firing);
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
fn advance<const SHOTS: usize>(games: &mut Columns, rows: usize, stand_off: u16) {
    // Adding `to_limits` sets the top bit of each count that is near its limit, so one test covers all four.
    let to_stand_off = 0x8000 - (stand_off - 1);
    let to_limits = word([to_stand_off, to_stand_off, to_stand_off, 0x8000 - (MAX_SHOTS - 3)]);
    // Whole vectors are quicker than a remainder, and nobody reads the spare rows.
    for row in 0..rows.next_multiple_of(8).min(CHUNK) {
        let before = games.status[row];
        let mut counts = games.counts[row];
        let mut loaded = u32::from(games.loaded[row]);
        let is_near_limit = counts.wrapping_add(to_limits) & word([0x8000; 4]) != 0;
        let mut dice = Rng::new(games.dice[row]);
        let mut status = before;
        let mut could_kill = 0;
        let mut lot = 0;
        let mut later_seats = 0;
        for number in 0..SHOTS {
            let shots = &mut games.shots[number];
            let shooter = if SHOTS == 1 { shots.shooter[row] & 3 } else { number as u32 };
            let aim = shots.aim[row] & 3;
            let skill = shots.marksmanship[row];
            let fires = if SHOTS == 1 { 1 } else { before >> shooter & 1 };
            let roll = Roll::of(&mut dice.clone());
            let at_living = before >> aim & fires;
            let at_itself = aim == shooter;
            dice.skip(fires.into());
            status &= !((at_living & u32::from(at_itself | roll.hits(skill))) << aim);
            status |= at_living << (16 + 4 * shooter + aim);
            could_kill |= at_living & u32::from(at_itself | (skill > 0.0));
            counts = counts.wrapping_add(u64::from(fires) << (16 * shooter) | u64::from(fires) << 48);
            let bullets = shots.bullets[row];
            loaded ^= (fires & u32::from(bullets == 1)) << shooter;
            shots.bullets[row] = bullets.wrapping_sub(fires & u32::from(bullets != UNLIMITED));
            lot = roll.lot();
            later_seats = !1 << shooter;
        }
        games.counts[row] = if could_kill == 1 { counts & word([0, 0, 0, !0]) } else { counts };
        games.dice[row] = dice.state();
        games.status[row] = status;
        games.loaded[row] = loaded as u8;

        let alive = status & 7;
        let armed = status & 7 & loaded;
        let firing =
            if SHOTS == 1 { next_to_fire((status >> 8) as u8, armed, later_seats, lot) } else { armed };
        let (firing, ending) = match (alive, without_first(alive)) {
            (0, _) => (0, Ending::NobodyLeft),
            (_, 0) => (0, Ending::OneLeft),
            _ => (firing, Ending::OutOfBullets),
        };
        games.steps[row] = u32::from(if is_near_limit { NEEDS_PLAIN_RULES } else { SHOOT })
            | firing << 8
            | alive << 16
            | (ending as u32) << 24;
    }
}

/// Seats are bits here. `later_seats` are those after the one that fired last.
#[inline(always)]
pub(super) fn next_to_fire(rule: u8, armed: u32, later_seats: u32, lot: u32) -> u32 {
    let in_order = if armed & later_seats == 0 { armed } else { armed & later_seats };
    let drawn = lot * ((armed & 1) + (armed >> 1 & 1) + (armed >> 2));
    let by_lot = if drawn >= Roll::LOTS { without_first(armed) } else { armed };
    let by_lot = if drawn >= 2 * Roll::LOTS { without_first(by_lot) } else { by_lot };
    let queue = if rule == RANDOM { by_lot } else { in_order };
    queue & queue.wrapping_neg()
}

#[inline(always)]
pub(super) fn without_first(seats: u32) -> u32 {
    seats & seats.wrapping_sub(1)
}

#[cfg(test)]
mod tests {
    use plugin_api::Rng;
    use proptest::prelude::*;

    use super::super::rules::{Bullets, FiringRule, opening};
    use super::*;
    use crate::games::{Options, Purpose};

    struct Holder(Shootout);

    impl AsMut<Shootout> for Holder {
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
            let mut fast: Vec<Holder> = plain.iter().cloned().map(Holder).collect();
            let styles: Vec<_> = plain.iter().map(|_| (rng.unit(), rng.unit().powi(9))).collect();
            let mut steps = Vec::new();
            let scratch = &mut Scratch::zeroed();
            let all: Vec<_> = (0..CHUNK).map(|game| SeatRef::new(game, 0)).collect();
            pick_first_shooters(&truel, &mut fast, &all, |_, game, step| steps.push((game, step)));
            while !steps.is_empty() {
                let mut turns = Vec::new();
                let mut answers = Vec::new();
                let mut others = Vec::new();
                for (index, step) in steps.drain(..) {
                    let plain = &mut plain[index];
                    let fast = fast[index].as_mut();
                    let (peacefulness, rashness) = styles[index];
                    let expected = truel.advance(plain, &mut drop);
                    prop_assert_eq!(expected.seats, step.seats);
                    prop_assert!(plain.status() == fast.status() && plain.counts == fast.counts);
                    if step.seats.is_empty() {
                        prop_assert_eq!(expected.outcome, step.outcome);
                    }
                    for seat in step.seats {
                        let aimed = if rng.chance(rashness) { seat } else { (seat + 1 + rng.below(2)) % 3 };
                        let target = if rng.chance(peacefulness) { -1 } else { aimed as i32 };
                        if rng.chance(rashness / 4.0) {
                            [&mut *plain, &mut *fast].into_iter().for_each(|game| game.forfeit(seat));
                        } else if truel.takes_turns(fast) {
                            plain.aim(seat, target);
                            turns.push(SeatRef::new(index, seat));
                            answers.push(TruelAnswer { target, drew: 0 });
                            continue;
                        } else {
                            [&mut *plain, &mut *fast].into_iter().for_each(|game| game.aim(seat, target));
                        }
                        others.push(SeatRef::new(index, 0));
                    }
                }
                others.dedup();
                let answers = bytemuck::cast_slice(&answers);
                take_turns(&truel, &mut fast, &turns, answers, scratch, |_, row, step| steps.push((turns[row].place(), step)));
                land_shots(&truel, &mut fast, &others, scratch, |_, row, step| steps.push((others[row].place(), step)));
            }
        }
    }
}
