//! Where all luck comes from. It is pure, except for [`Seed::random`].
//!
//! A *block* is one lineup, variant and repetition, in all its seatings. Its numbers are a part of a ChaCha8
//! stream. The stream's key is the sum of one key for the variant and one for each entry's name, all derived from
//! the seed with SHA-256, and the repetition says which part.
//!
//! So a game's luck depends on its identity alone, and no number that
//! a plugin sees says anything about a hidden one, or about another entry's.

use std::fmt;
use std::str::FromStr;

use rand::{Rng as _, SeedableRng};
use rand_chacha::ChaCha8Rng;
use sha2::{Digest, Sha256};

use crate::games::{Format, side_by_side};
use crate::text::quoted;

/// The version of the mapping from a seed to a game's luck. Results record it.
pub const CHANCE_VERSION: u32 = 1;

/// A member's generator starts 2⁴⁸ draws further on in each seating, which no game reaches.
const SEATING_JUMP: u64 = plugin_api::Rng::STRIDE << 48;

/// What a run's luck follows from.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Seed(pub u128);

type Key = [u64; 4];

impl Seed {
    /// 128 bits that no plugin can guess.
    pub fn random() -> Self {
        Self(rand::random())
    }

    /// A generator for one purpose, independent of every other purpose's.
    pub fn generator(self, purpose: &str) -> ChaCha8Rng {
        stream(self.key("purpose", purpose))
    }

    fn key(self, kind: &str, name: &str) -> Key {
        let digest = Sha256::new()
            .chain_update(self.0.to_le_bytes())
            .chain_update(format!("{kind}:{name}"))
            .finalize();
        bytemuck::pod_read_unaligned::<Key>(&digest).map(u64::from_le)
    }
}

impl FromStr for Seed {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let text = text.trim();
        let parsed = if text.len() == 32 { u128::from_str_radix(text, 16) } else { text.parse() };
        parsed.map(Self).map_err(|_| {
            format!(
                "{} is no seed; use a whole number, or the 32 characters that a run printed",
                quoted(text)
            )
        })
    }
}

impl fmt::Display for Seed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match u64::try_from(self.0) {
            Ok(short) => write!(f, "{short}"),
            Err(_) => write!(f, "{:032x}", self.0),
        }
    }
}

#[inline]
fn stream([a, b, c, d]: Key) -> ChaCha8Rng {
    ChaCha8Rng::from_seed(bytemuck::cast([a.to_le(), b.to_le(), c.to_le(), d.to_le()]))
}

/// A member's generator in a seating, from that in the first.
#[inline(always)]
pub(super) fn generator_in(first: u64, seating: usize) -> u64 {
    first.wrapping_add(SEATING_JUMP.wrapping_mul(seating as u64))
}

/// The keys of one run.
pub(super) struct Keys {
    entries: Vec<Key>,
    variants: Vec<Key>,
}

impl Keys {
    pub fn new<'a>(seed: Seed, game: &str, format: &Format, names: impl Iterator<Item = &'a str>) -> Self {
        Self {
            entries: names.map(|name| seed.key("entry", name)).collect(),
            variants: format.variants.iter().map(|variant| seed.key(game, &variant.id())).collect(),
        }
    }
}

/// The numbers of one block: the public seed, a seed for each member's generator, and a hidden seed for each
/// seating.
pub(super) struct Block {
    stream: ChaCha8Rng,
    numbers: Vec<u64>,
}

impl Block {
    pub fn new(format: &Format) -> Self {
        Self { stream: stream([0; 4]), numbers: vec![0; 1 + format.seats + format.seatings.len()] }
    }

    /// Moves to the block of this lineup, variant and repetition.
    pub fn seek(&mut self, keys: &Keys, lineup: &[u16], variant: usize, repetition: u64) {
        let mut key = keys.variants[variant];
        for &entry in lineup {
            for (word, more) in side_by_side(key.iter_mut(), keys.entries[usize::from(entry)].iter()) {
                *word = word.wrapping_add(*more);
            }
        }
        self.stream = stream(key);
        if repetition > 0 {
            self.stream.set_word_pos(u128::from(repetition) * 2 * self.numbers.len() as u128);
        }
        self.next_repetition();
    }

    /// Moves to the next block of the same lineup and variant.
    #[inline]
    pub fn next_repetition(&mut self) {
        for number in &mut self.numbers {
            *number = self.stream.next_u64();
        }
    }

    #[inline]
    pub fn public(&self) -> u64 {
        self.numbers[0]
    }

    /// A member's generator in the first seating.
    #[inline]
    pub fn generator(&self, member: usize) -> u64 {
        self.numbers[1 + member]
    }

    #[inline]
    pub fn hidden(&self, seats: usize, seating: usize) -> u64 {
        self.numbers[1 + seats + seating]
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::seeded_cases())]

        #[test]
        fn a_printed_seed_reads_back(bits: u128, shift in 0..128u32) {
            let seed = Seed(bits >> shift);
            prop_assert_eq!(seed.to_string().parse(), Ok(seed));
        }
    }
}
