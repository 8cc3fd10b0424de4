//! One truel, shot by shot.

use plugin_api::Rng;
use plugin_api::abi::truel::{FIXED, RANDOM, SIMULTANEOUS, TruelFields, UNLIMITED};

use crate::games::{Outcome, SeatSet};

/// The last resort: after this many shots, all the living win.
pub(super) const MAX_SHOTS: u16 = 10_000;

/// Stands for every target that is no seat.
const AIR: u8 = 3;

/// The names of [`Ending`]'s values.
pub(super) const ENDINGS: &[&str] = &["one left", "nobody left", "out of bullets", "stand-off", "shot limit"];

/// Why a truel is over.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Ending {
    OneLeft,
    NobodyLeft,
    OutOfBullets,
    StandOff,
    ShotLimit,
}

/// Who fires when.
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
    /// No end of them.
    Unlimited,
}

/// Something that happens in a truel.
#[derive(Clone, Debug, PartialEq)]
pub enum Event {
    /// A simultaneous round begins.
    Volley,
    /// A bullet is fired.
    Shot {
        /// Who fires it.
        shooter: usize,
        /// The seat aimed at, or `None` for the air.
        target: Option<usize>,
        /// Whether the target was alive.
        at_living: bool,
        /// Whether it kills.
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
pub(super) fn opening(rule: FiringRule, bullets: Bullets, marksmanship: [f64; 3]) -> TruelFields {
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

/// A truel in progress.
#[derive(Clone)]
pub struct Shootout {
    status: TruelFields,
    dice: Rng,
    /// Each seat's harmless shots since the last shot that could have killed.
    harmless: [u16; 3],
    shots: u16,
    aims: [u8; 3],
    /// Who has aimed, and is about to fire.
    firing: SeatSet,
    forfeiting: SeatSet,
    /// In fixed order, the seats that have yet to fire in this round.
    waiting: u8,
}

impl Shootout {
    #[inline]
    pub(super) fn new(status: TruelFields, dice: Rng) -> Self {
        let nobody = SeatSet::default();
        Self {
            status,
            dice,
            harmless: [0; 3],
            shots: 0,
            aims: [AIR; 3],
            firing: nobody,
            forfeiting: nobody,
            waiting: 0,
        }
    }

    /// What every player sees.
    #[inline]
    pub fn status(&self) -> &TruelFields {
        &self.status
    }

    #[inline]
    pub(super) fn aim(&mut self, seat: usize, target: i32) {
        self.aims[seat] = (target as u32).min(AIR.into()) as u8;
    }

    pub(super) fn forfeit(&mut self, seat: usize) {
        self.aims[seat] = seat as u8;
        self.forfeiting.0 |= 1 << seat;
    }

    /// Lands the shots that were aimed. Gives who fires next, or how the game ended.
    #[inline]
    pub(super) fn advance(
        &mut self,
        stand_off: u16,
        log: &mut impl FnMut(Event),
    ) -> Result<SeatSet, Outcome> {
        self.land_shots(log);
        let alive = SeatSet(self.status.alive);
        let armed = SeatSet(alive.0 & self.seats_where(|seat| self.status.bullets[seat] != 0));
        if let Some(ending) = self.ending(alive, armed, stand_off) {
            log(Event::Over(ending, alive));
            return Err(Outcome { winners: alive, ending: ending as u8 });
        }
        self.firing = self.next_to_fire(armed);
        Ok(self.firing)
    }

    #[inline]
    fn land_shots(&mut self, log: &mut impl FnMut(Event)) {
        if self.status.rule == SIMULTANEOUS && !self.firing.is_empty() {
            log(Event::Volley);
        }
        let alive = SeatSet(self.status.alive);
        let mut killed = self.forfeiting.0;
        let mut could_kill = killed != 0;
        // `&` and `|` in place of `&&` and `||`: no processor can predict these branches.
        for shooter in self.firing {
            let target = usize::from(self.aims[shooter]);
            let chance = if target == shooter { 1.0 } else { self.status.marksmanship[shooter] };
            let at_living = alive.has(target);
            let hit = at_living & (self.dice.unit() < chance);
            killed |= u8::from(hit) << target;
            could_kill |= at_living & (chance > 0.0);
            self.status.shot_at |= u16::from(at_living) << (4 * shooter + target);
            self.status.bullets[shooter] -= u32::from(self.status.bullets[shooter] != UNLIMITED);
            self.harmless[shooter] += 1;
            self.shots += 1;
            if !self.forfeiting.has(shooter) {
                let target = (target < 3).then_some(target);
                log(Event::Shot { shooter, target, at_living, hit, number: self.shots });
            }
        }
        std::mem::take(&mut self.forfeiting).for_each(|seat| log(Event::Forfeit(seat)));
        self.harmless = self.harmless.map(|count| count * u16::from(!could_kill));
        self.status.alive &= !killed;
    }

    #[inline]
    fn ending(&self, alive: SeatSet, armed: SeatSet, stand_off: u16) -> Option<Ending> {
        let peaceful = self.seats_where(|seat| self.harmless[seat] >= stand_off);
        if alive.0 & alive.0.wrapping_sub(1) == 0 {
            Some(if alive.is_empty() { Ending::NobodyLeft } else { Ending::OneLeft })
        } else if armed.is_empty() {
            Some(Ending::OutOfBullets)
        } else if alive.0 & !peaceful == 0 && self.status.bullets[0] == UNLIMITED {
            Some(Ending::StandOff)
        } else if self.shots >= MAX_SHOTS {
            Some(Ending::ShotLimit)
        } else {
            None
        }
    }

    #[inline]
    fn next_to_fire(&mut self, armed: SeatSet) -> SeatSet {
        let lowest = |seats: u8| seats & seats.wrapping_neg();
        match self.status.rule {
            FIXED => {
                let this_round = self.waiting & armed.0;
                let round = if this_round == 0 { armed.0 } else { this_round };
                self.waiting = round ^ lowest(round);
                SeatSet(lowest(round))
            }
            RANDOM => {
                let skipped =
                    self.dice.below(usize::from((armed.0 & 1) + ((armed.0 >> 1) & 1) + (armed.0 >> 2)));
                let rest = (0..2).fold(armed.0, |rest, index| rest & (rest - u8::from(index < skipped)));
                SeatSet(lowest(rest))
            }
            _ => armed,
        }
    }

    #[inline]
    fn seats_where(&self, holds: impl Fn(usize) -> bool) -> u8 {
        u8::from(holds(0)) | u8::from(holds(1)) << 1 | u8::from(holds(2)) << 2
    }
}
