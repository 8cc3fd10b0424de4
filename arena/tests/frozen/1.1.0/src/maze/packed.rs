//! A board of up to 63 tiles, as one word for each side. A slide or a step of a flood is then a
//! few instructions.

use super::{Direction, Slide, Tile};

pub(super) const MOST_TILES: usize = 63;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Packed {
    /// In the order of [`Direction`]. Bit `row * columns + column` says that the side is open.
    open: [u64; 4],
    first_column: u64,
    columns: usize,
}

impl Packed {
    pub fn new(columns: usize, tiles: &[Tile]) -> Self {
        let side =
            |side: u8| tiles.iter().rev().fold(0, |bits, tile| bits << 1 | u64::from((tile.0 >> side) & 1));
        let first_column = (0..tiles.len()).step_by(columns).fold(0, |bits, index| bits | 1 << index);
        Self { open: [0, 1, 2, 3].map(side), first_column, columns }
    }

    #[inline]
    pub fn tile(&self, index: usize) -> Tile {
        Tile(self.open.iter().rev().fold(0, |sides, bits| sides << 1 | ((bits >> index) & 1) as u8))
    }

    /// Moves a line, and puts `tile` at the index `entry`.
    #[inline]
    pub fn slide(&mut self, slide: Slide, entry: usize, tile: Tile) {
        let (line, step) = match slide.direction {
            Direction::Left | Direction::Right => {
                (((1 << self.columns) - 1) << (slide.index * self.columns), 1)
            }
            Direction::Up | Direction::Down => (self.first_column << slide.index, self.columns),
        };
        let is_backwards = matches!(slide.direction, Direction::Left | Direction::Up);
        for (side, bits) in self.open.iter_mut().enumerate() {
            let moved = if is_backwards { (*bits & line) >> step } else { (*bits & line) << step };
            *bits = (*bits & !line) | (moved & line) | u64::from((tile.0 >> side) & 1) << entry;
        }
    }

    #[inline]
    pub fn flood(&self, index: usize) -> u64 {
        let ([up, left, down, right], columns) = (self.open, self.columns);
        let (to_right, to_below) = (right & (left & !self.first_column) >> 1, down & up >> columns);
        let mut reached = 1 << index;
        loop {
            let across = reached | (reached & to_right) << 1 | (reached >> 1) & to_right;
            let further = across | (across & to_below) << columns | (across >> columns) & to_below;
            if further == reached {
                return reached;
            }
            reached = further;
        }
    }
}
