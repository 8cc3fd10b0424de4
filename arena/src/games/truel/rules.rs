//! The truel's rules in their plain form, which plays one game shot by shot. It touches nothing.

use plugin_api::Rng;
use plugin_api::abi::truel::{FIXED, RANDOM, SIMULTANEOUS, TruelFields, UNLIMITED};

use crate::games::{Outcome, SeatSet};

pub(super) const ENTER_GAME: u8 = 0;
/// The call that asks for a target, as an index into `Info::calls`.
pub const SHOOT: u8 = 1;

/// A game that nothing else has ended stops after this many shots, and all the living win.
pub(super) const MAX_SHOTS: u16 = 10_000;

/// Stands for every target that is no seat.
const AIR: u8 = 3;

/// The names of [`Ending`]'s values.
pub(super) const ENDINGS: &[&str] = &["one left", "nobody left", "out of bullets", "stand-off", "shot limit"];

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Ending {
    OneLeft,
    NobodyLeft,
    OutOfBullets,
    StandOff,
    ShotLimit,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[repr(u8)]
pub enum FiringRule {
    /// The living, in seat order.
    Fixed = FIXED,
    /// One player at a time, by lot.
    Random = RANDOM,
    /// All the living at once.
    Simultaneous = SIMULTANEOUS,
}

/// What each player starts with.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Bullets {
    /// At least one.
    Finite(u32),
    Unlimited,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Event {
    /// A simultaneous round begins.
    Volley,
    Shot {
        shooter: usize,
        /// The seat aimed at, or `None` for the air.
        target: Option<usize>,
        at_living: bool,
        hit: bool,
        /// Counted from 1, over the whole game.
        number: u16,
    },
    /// A player is out through a fault.
    Forfeit(usize),
    /// The game ends, and these are alive.
    Over(Ending, SeatSet),
}

/// The status before the first shot.
#[inline]
pub fn opening(rule: FiringRule, bullets: Bullets, marksmanship: [f64; 3]) -> TruelFields {
    let bullets = match bullets {
        Bullets::Finite(count) => count,
        Bullets::Unlimited => UNLIMITED,
    };
    TruelFields {
        marksmanship,
        bullets: [bullets; 3],
        alive: 0b111,
        rule: rule as u8,
        shot_at: 0,
        reserved: 0,
    }
}

/// Turns an answer into a seat, or into [`AIR`] if it is any other number.
#[inline]
pub(super) fn aim_at(target: i32) -> u8 {
    (target as u32).min(AIR.into()) as u8
}

/// One draw of the dice. Its high bits decide a shot, and its low bits who fires next.
#[derive(Clone, Copy)]
pub(super) struct Roll(u64);

impl Roll {
    /// The next shooter is drawn among this many lots, which divide evenly among both two and three players.
    pub const LOTS: u32 = 6;

    #[inline]
    pub fn of(dice: &mut Rng) -> Self {
        Self(dice.next_u64())
    }

    /// The roll that picks the first shooter. It is the dice's seed, which is as random as any draw.
    #[inline]
    pub fn opening(dice: &Rng) -> Self {
        Self(dice.state())
    }

    #[inline]
    pub fn hits(self, chance: f64) -> bool {
        // With the exponent of 1.0, the top 52 bits make a uniform number from 1 up to 2.
        f64::from_bits(self.0 >> 12 | 1f64.to_bits()) - 1.0 < chance
    }

    #[inline]
    pub fn lot(self) -> u32 {
        ((u64::from(self.0 as u32) * u64::from(Self::LOTS)) >> 32) as u32
    }
}

/// The index in [`Shootout::counts`] of the number of shots in the whole game.
const ALL_SHOTS: usize = 3;

/// A truel in progress.
#[derive(Clone)]
pub struct Shootout {
    pub(super) status: TruelFields,
    pub(super) dice: Rng,
    /// Each seat's harmless shots since the last shot that could have killed, and then [`ALL_SHOTS`].
    pub(super) counts: [u16; 4],
    pub(super) aims: [u8; 3],
    /// Who has aimed, and is about to fire.
    pub(super) firing: SeatSet,
    pub(super) forfeiting: SeatSet,
    /// Who has a bullet, alive or not.
    pub(super) loaded: SeatSet,
}

impl Shootout {
    #[inline]
    pub(super) fn new(status: TruelFields, dice: Rng) -> Self {
        let nobody = SeatSet::default();
        let loaded = SeatSet::first(3);
        Self { status, dice, counts: [0; 4], aims: [AIR; 3], firing: nobody, forfeiting: nobody, loaded }
    }

    /// What every player sees.
    #[inline]
    pub fn status(&self) -> &TruelFields {
        &self.status
    }

    #[inline]
    pub(super) fn aim(&mut self, seat: usize, target: i32) {
        self.aims[seat] = aim_at(target);
    }

    pub(super) fn forfeit(&mut self, seat: usize) {
        self.aims[seat] = seat as u8;
        self.forfeiting.0 |= 1 << seat;
    }

    /// Lands the shots that were aimed. Returns who fires next, or how the game ended.
    #[inline]
    pub(super) fn advance(
        &mut self,
        stand_off: u16,
        log: &mut impl FnMut(Event),
    ) -> Result<SeatSet, Outcome> {
        let roll = self.land_shots(log).unwrap_or(Roll::opening(&self.dice));
        let alive = SeatSet(self.status.alive);
        self.loaded = (0..3).filter(|&seat| self.status.bullets[seat] > 0).collect();
        let armed = SeatSet(alive.0 & self.loaded.0);
        if let Some(ending) = self.ending(alive, armed, stand_off) {
            log(Event::Over(ending, alive));
            return Err(Outcome { winners: alive, ending: ending as u8 });
        }
        self.firing = self.next_to_fire(armed, roll);
        Ok(self.firing)
    }

    /// Returns the last shot's roll.
    #[inline]
    fn land_shots(&mut self, log: &mut impl FnMut(Event)) -> Option<Roll> {
        if self.status.rule == SIMULTANEOUS && !self.firing.is_empty() {
            log(Event::Volley);
        }
        let alive = SeatSet(self.status.alive);
        let mut killed = self.forfeiting.0;
        let mut could_kill = killed != 0;
        let mut last_roll = None;
        for shooter in self.firing {
            let target = usize::from(self.aims[shooter]);
            let chance = if target == shooter { 1.0 } else { self.status.marksmanship[shooter] };
            let at_living = alive.has(target);
            // Every shot rolls, so that a change of aim leaves the later rolls as they were.
            let hit = last_roll.insert(Roll::of(&mut self.dice)).hits(chance) && at_living;
            killed |= u8::from(hit) << target;
            could_kill |= at_living && chance > 0.0;
            self.status.shot_at |= u16::from(at_living) << (4 * shooter + target);
            self.status.bullets[shooter] -= u32::from(self.status.bullets[shooter] != UNLIMITED);
            self.counts[shooter] += 1;
            self.counts[ALL_SHOTS] += 1;
            if !self.forfeiting.has(shooter) {
                let target = (target < 3).then_some(target);
                log(Event::Shot { shooter, target, at_living, hit, number: self.counts[ALL_SHOTS] });
            }
        }
        std::mem::take(&mut self.forfeiting).for_each(|seat| log(Event::Forfeit(seat)));
        if could_kill {
            self.counts[..ALL_SHOTS].fill(0);
        }
        self.status.alive &= !killed;
        last_roll
    }

    #[inline]
    fn ending(&self, mut alive: SeatSet, armed: SeatSet, stand_off: u16) -> Option<Ending> {
        match alive.count() {
            0 => Some(Ending::NobodyLeft),
            1 => Some(Ending::OneLeft),
            _ if armed.is_empty() => Some(Ending::OutOfBullets),
            _ if self.status.bullets[0] == UNLIMITED && alive.all(|seat| self.counts[seat] >= stand_off) => {
                Some(Ending::StandOff)
            }
            _ if self.counts[ALL_SHOTS] >= MAX_SHOTS => Some(Ending::ShotLimit),
            _ => None,
        }
    }

    #[inline]
    fn next_to_fire(&self, mut armed: SeatSet, roll: Roll) -> SeatSet {
        let next = match self.status.rule {
            // The braces copy each set, since iterating one uses it up.
            FIXED => { armed }.find(|&seat| { self.firing }.all(|last| seat > last)).or(armed.next()),
            RANDOM => armed.nth((roll.lot() * armed.0.count_ones() / Roll::LOTS) as usize),
            _ => return armed,
        };
        SeatSet::only(next.expect("the game would be over if nobody were armed"))
    }
}
