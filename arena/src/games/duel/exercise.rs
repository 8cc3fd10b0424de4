//! The duel's classroom exercise: a student id gives a tree, and four lines report its search. It only writes to
//! the stream that it is given.

use std::io::{self, Write};

use plugin_api::Rng;

use super::drawing;
use super::search::{Node, Shape};
use crate::text::{grouped, quoted};

/// The exercise keeps no leaf in memory, so only its time and its output set this limit.
pub const MAX_LEAVES: usize = 1 << 24;
pub const MAX_DAMAGE: u32 = 1_000_000;

/// The turns, the branches and the life that an id stands for.
pub fn read_id(id: &str) -> Result<[usize; 3], String> {
    let digits: Option<Vec<usize>> = id.chars().map(|digit| Some(digit.to_digit(10)? as usize)).collect();
    match digits.as_deref() {
        None => Err(format!(
            "the id {} has something other than digits; give 8 digits, as in 17301106",
            quoted(id)
        )),
        Some(&[turns, _, branches, _, _, _, units, tens]) => Ok([turns, branches, 10 * tens + units]),
        Some(digits) => {
            let length = if digits.len() < 8 { "short" } else { "long" };
            Err(format!("the id {} is too {length}; give 8 digits, as in 17301106", quoted(id)))
        }
    }
}

pub fn read_range(least: &str, greatest: &str) -> Result<(u32, u32), String> {
    let damage = |text: &str| {
        let number = text.trim().parse().ok().filter(|&damage| damage <= MAX_DAMAGE);
        let most = grouped(MAX_DAMAGE.into());
        number.ok_or(format!(
            "{} is no damage; give the range as two whole numbers from 0 to {most}",
            quoted(text)
        ))
    };
    match (damage(least)?, damage(greatest)?) {
        (least, greatest) if least > greatest => {
            Err(format!("the range {least} to {greatest} is reversed; give the least damage first"))
        }
        range => Ok(range),
    }
}

/// How many leaves a tree has, unless that is past `limit`.
pub fn count_leaves(shape: Shape, limit: usize) -> Result<usize, String> {
    match shape.leaves() {
        Some(count) if count <= limit as u128 => Ok(count as usize),
        count => {
            let count = count.and_then(|count| u64::try_from(count).ok());
            let size = count.map_or(String::new(), |count| format!(" = {}", grouped(count)));
            let Shape { depth, branches } = shape;
            let limit = grouped(limit as u64);
            Err(format!(
                "that tree has {branches}^{depth}{size} leaves, and the limit is {limit}; use fewer turns or branches"
            ))
        }
    }
}

/// Draws one leaf of a random tree, without drawing the ones before it.
pub(super) fn random_leaf(seed: u64, (least, greatest): (u32, u32), index: usize) -> u32 {
    let mut rng = Rng::new(seed.wrapping_add(Rng::STRIDE.wrapping_mul(index as u64)));
    least + rng.below((greatest - least) as usize + 1) as u32
}

pub enum Leaves {
    /// From left to right.
    Given(Vec<u32>),
    /// From this seed.
    Random(u64),
}

pub struct Exercise {
    shape: Shape,
    count: usize,
    life: usize,
    range: (u32, u32),
    leaves: Leaves,
}

impl Exercise {
    /// The error says what is wrong, and how to fix it.
    pub fn new(
        [turns, branches, life]: [usize; 3],
        range: (u32, u32),
        leaves: Leaves,
    ) -> Result<Self, String> {
        if turns == 0 {
            return Err(
                "with zero turns there is no game; the id's first digit, or --turns, must be at least 1"
                    .into(),
            );
        } else if branches == 0 {
            return Err("with zero branches there is no bullet to choose; the id's third digit, or --branches, must be at least 1".into());
        }
        let shape = Shape { depth: 2 * turns, branches };
        let count = count_leaves(shape, MAX_LEAVES)?;
        if let Leaves::Given(given) = &leaves {
            if given.len() != count {
                return Err(format!(
                    "this tree has {branches}^{} = {count} leaves, but --leaves has {}; give one for each",
                    shape.depth,
                    given.len()
                ));
            } else if let Some(stray) = given.iter().find(|&&leaf| leaf < range.0 || leaf > range.1) {
                return Err(format!(
                    "the leaf {stray} is outside the range {} to {}; change one of them",
                    range.0, range.1
                ));
            }
        }
        Ok(Self { shape, count, life, range, leaves })
    }

    fn leaf(&self, index: usize) -> u32 {
        match &self.leaves {
            Leaves::Given(given) => given[index],
            Leaves::Random(seed) => random_leaf(*seed, self.range, index),
        }
    }

    /// Writes the four lines. The second may be over a hundred megabytes, so it is written as it is made.
    pub fn write(&self, out: &mut impl Write) -> io::Result<()> {
        writeln!(out, "1. Depth and Branches ratio is {}:{}", self.shape.depth, self.shape.branches)?;
        write!(out, "2. Terminal States (leaf node values) are {}", self.leaf(0))?;
        (1..self.count).try_for_each(|index| write!(out, ",{}", self.leaf(index)))?;
        let (root, read) = self.shape.solve(Node::default(), &|index| self.leaf(index));
        writeln!(out, ".")?;
        let left = self.life as i64 - root.value;
        writeln!(
            out,
            "3. Left life(HP) of the defender after maximum damage caused by the attacker is {left}"
        )?;
        writeln!(out, "4. After Alpha-Beta Pruning Leaf Node Comparisons {read}")
    }

    pub fn explain(&self) -> Vec<String> {
        drawing::explain(self.shape, self.count, &|index| self.leaf(index))
    }
}
