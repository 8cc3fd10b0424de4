//! What a referee has learnt from an entry's workers that failed where a game of its own wouldn't have. It decides
//! how the next ones are spared, so that such failures stay rare and cheap. It touches nothing.

use std::collections::{HashMap, HashSet};

use crate::worker::{Cause, MOST_OVERDRAFT_SECONDS, Pace};

/// A worker that fails before it has filled each of its seats this many times had too many games at once.
const YOUNG: u64 = 8;
/// Past this many kinds of panic or foul, all further ones count as one kind.
const MOST_KINDS: usize = 16;
/// So many texts that differ only in their numbers each get a second try, since a number may come from the worker's age.
const MOST_TEXTS: usize = 32;

/// A failure that awaits its second try.
pub(super) struct Doubt {
    pub cause: Cause,
    /// The seats that the worker had filled in its life, and those that it held.
    pub age: u64,
    pub held: usize,
    pub pace: Pace,
}

pub(super) struct Wear {
    /// While there is one, the worker plays only the game that failed.
    pub doubt: Option<Doubt>,
    /// After a fault, the next worker plays its first game alone too. Another fault then needs no second try, which
    /// halves the wait for an entry that always hangs.
    follows_fault: bool,
    /// The most seats that a worker holds at once, and fills in its life.
    pub widest: usize,
    pub life: u64,
    /// The first failure of each sort may be the machine's, so only a second one restricts the workers.
    has_failed_young: bool,
    age_at_hang: Option<u64>,
    overdraft: f64,
    /// How often each kind of panic or foul has come.
    kinds: HashMap<String, u64>,
    texts: HashSet<String>,
    /// Whether a panic or a foul has ever failed to come again.
    is_erratic: bool,
    /// How often in a row a worker was killed from outside, while it had one game.
    pub kills: u32,
}

impl Default for Wear {
    fn default() -> Self {
        Self {
            doubt: None,
            follows_fault: false,
            widest: usize::MAX,
            life: u64::MAX,
            has_failed_young: false,
            age_at_hang: None,
            overdraft: 0.0,
            kinds: HashMap::new(),
            texts: HashSet::new(),
            is_erratic: false,
            kills: 0,
        }
    }
}

impl Wear {
    /// Whether a panic or a foul gets a second try. A strategy may have one in each of a million games, and a new
    /// worker takes milliseconds. So while every second try bears them out, only the 1st, 4th, 16th and so on of each
    /// kind get one, and the first of each text.
    pub fn doubts(&mut self, text: &str) -> bool {
        let mut kind = text.replace(|character: char| character.is_ascii_digit(), "");
        if self.kinds.len() >= MOST_KINDS && !self.kinds.contains_key(&kind) {
            kind.clear();
        }
        let seen = self.kinds.entry(kind).or_default();
        *seen += 1;
        let is_new = self.texts.len() < MOST_TEXTS && self.texts.insert(text.to_owned());
        self.is_erratic || is_new || 4u64.pow(seen.ilog(4)) == *seen
    }

    /// Whether the worker gets no other game until its first is over.
    #[inline]
    pub fn starts_alone(&self) -> bool {
        self.doubt.is_some() || self.follows_fault
    }

    /// A worker has failed in a game of its own.
    pub fn convict(&mut self) {
        (self.doubt, self.follows_fault) = (None, true);
    }

    /// The game that a worker played alone has gone well. It returns what was doubted, if anything was.
    pub fn acquit(&mut self) -> Option<Cause> {
        self.follows_fault = false;
        let Doubt { cause, age, held, pace } = self.doubt.take()?;
        self.kills = 0;
        self.is_erratic |= !cause.is_crash();
        if age <= YOUNG * held as u64 && std::mem::replace(&mut self.has_failed_young, true) {
            self.widest = self.widest.min(held / 2).max(1);
        }
        // A crash costs no more than a timely new worker would, but a hang costs the whole time limit.
        if matches!(cause, Cause::Endless(_) | Cause::Blocked(_)) {
            if let Some(earlier) = self.age_at_hang.replace(age) {
                self.shorten_life(age.max(earlier));
            }
        }
        if !cause.is_from_outside() {
            self.overdraft = (self.overdraft + pace.overdraft).max(0.0);
        }
        Some(cause)
    }

    /// A worker is replaced for its age, or for slowing down with it.
    pub fn retire(&mut self, age: u64, pace: Pace) {
        self.overdraft = (self.overdraft + pace.overdraft).max(0.0);
        if pace.was_quick && pace.overdraft > 0.0 {
            self.shorten_life(age);
        }
    }

    fn shorten_life(&mut self, age: u64) {
        self.life = (self.life.min(age) / 2).max(1);
    }

    /// Each new worker may warm up, so without this limit an entry could buy time by failing.
    pub fn is_overdrawn(&self) -> bool {
        self.overdraft > MOST_OVERDRAFT_SECONDS
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn acquit(wear: &mut Wear, cause: Cause, age: u64, held: usize, overdraft: f64) {
        wear.doubt = Some(Doubt { cause, age, held, pace: Pace { overdraft, was_quick: false } });
        wear.acquit();
    }

    #[test]
    fn panics_are_sampled_until_one_is_not_borne_out() {
        let mut wear = Wear::default();
        let doubted: Vec<_> = (1..=100).filter(|_| wear.doubts("index 0")).collect();
        assert_eq!(doubted, [1, 4, 16, 64]);
        let doubted: Vec<_> = (101..=300).filter(|index| wear.doubts(&format!("index {index}"))).collect();
        assert_eq!(doubted, (101..=131).chain([256]).collect::<Vec<_>>());
        assert!(wear.doubts("another kind"));
        acquit(&mut wear, Cause::Panic(String::new()), 1000, 1, 0.0);
        assert!((0..100).all(|_| wear.doubts("index 1")));
    }

    #[test]
    fn one_failure_restricts_nothing_and_a_second_does() {
        let mut wear = Wear::default();
        acquit(&mut wear, Cause::Endless(1.0), 100, 64, 0.0);
        assert_eq!((wear.widest, wear.life), (usize::MAX, u64::MAX));
        acquit(&mut wear, Cause::Endless(1.0), 80, 64, 0.0);
        assert_eq!((wear.widest, wear.life), (32, 50));
    }

    #[test]
    fn failing_again_and_again_buys_only_so_much_time() {
        let mut wear = Wear::default();
        let lives = (1..).find(|_| {
            acquit(&mut wear, Cause::Signal(libc::SIGABRT), 1000, 1, 2.0);
            wear.is_overdrawn()
        });
        assert_eq!(lives, Some(16));
    }
}
