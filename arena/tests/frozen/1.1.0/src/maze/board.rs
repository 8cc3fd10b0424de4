use std::fmt;

use super::packed::{Packed, MOST_TILES};
use super::{Coordinate, Places, Rotation, Tile};

/// The most rows, and the most columns.
pub const MAX_SIDE: usize = 64;

/// A side of a tile, or the way in which a line slides.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Direction {
    /// Towards row 0.
    Up,
    /// Towards column 0.
    Left,
    /// Away from row 0.
    Down,
    /// Away from column 0.
    Right,
}

impl Direction {
    /// Counter-clockwise from the top.
    pub const ALL: [Self; 4] = [Self::Up, Self::Left, Self::Down, Self::Right];

    /// The other way.
    #[inline]
    pub fn opposite(self) -> Self {
        Self::ALL[self as usize ^ 2]
    }

    /// Whether it slides a row, and not a column.
    #[inline]
    pub fn is_horizontal(self) -> bool {
        matches!(self, Self::Left | Self::Right)
    }
}

/// One row or column, moved by one place. Only those with an even index can move.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Slide {
    /// The row for left and right, and the column for up and down.
    pub index: usize,
    /// Which way its tiles go.
    pub direction: Direction,
}

impl Slide {
    /// The slide that undoes this one.
    #[inline]
    pub fn opposite(self) -> Self {
        Self { direction: self.direction.opposite(), ..self }
    }
}

impl fmt::Display for Slide {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let line = if self.direction.is_horizontal() { "row" } else { "column" };
        write!(f, "{line} {} {}", self.index, ["up", "left", "down", "right"][self.direction as usize])
    }
}

/// The tiles and the spare. A board of the usual size is quick to clone, slide and search.
///
/// ```
/// use plugin_api::maze::{Board, Coordinate, Direction, Rotation, Slide};
///
/// let board = Board::parse(&["┌─┐", "│┼┘"], '└').unwrap();
/// let after = board.after(Slide { index: 0, direction: Direction::Right }, Rotation::Quarter);
/// assert_eq!(after, Board::parse(&["┘┌─", "│┼┘"], '┐').unwrap());
/// assert_eq!(after.reachable(Coordinate::new(1, 1)).len(), 4);
/// ```
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Board {
    rows: usize,
    columns: usize,
    spare: Tile,
    tiles: Tiles,
}

#[derive(Clone, PartialEq, Eq, Hash)]
enum Tiles {
    Packed(Packed),
    Listed(Vec<Tile>),
}

impl Board {
    /// From its tiles, row after row. `None` unless they make a rectangle of up to [`MAX_SIDE`] a side.
    pub fn new(columns: usize, tiles: &[Tile], spare: Tile) -> Option<Self> {
        let rows = tiles.len().checked_div(columns)?;
        let fits = (1..=MAX_SIDE).contains(&rows) && columns <= MAX_SIDE && rows * columns == tiles.len();
        let keep = || {
            if tiles.len() <= MOST_TILES {
                Tiles::Packed(Packed::new(columns, tiles))
            } else {
                Tiles::Listed(tiles.to_vec())
            }
        };
        fits.then(|| Self { rows, columns, spare, tiles: keep() })
    }

    /// From rows of connectors, for your tests. `None` if one is unknown, or the rows differ in length.
    pub fn parse(rows: &[&str], spare: char) -> Option<Self> {
        let columns = rows.first()?.chars().count();
        let tiles: Option<Vec<Tile>> = rows.iter().flat_map(|row| row.chars()).map(Tile::from_char).collect();
        Self::new(columns, &tiles?, Tile::from_char(spare)?)
            .filter(|_| rows.iter().all(|row| row.chars().count() == columns))
    }

    /// How many rows it has.
    #[inline]
    pub fn rows(&self) -> usize {
        self.rows
    }

    /// How many columns it has.
    #[inline]
    pub fn columns(&self) -> usize {
        self.columns
    }

    /// The tile that the next slide pushes in.
    #[inline]
    pub fn spare(&self) -> Tile {
        self.spare
    }

    /// Whether this place is on it.
    #[inline]
    pub fn contains(&self, place: Coordinate) -> bool {
        place.row < self.rows && place.column < self.columns
    }

    /// `None` off the board.
    #[inline]
    pub fn tile(&self, place: Coordinate) -> Option<Tile> {
        self.contains(place).then(|| self.tile_at(self.index(place)))
    }

    /// All its tiles, row after row.
    #[inline]
    pub fn tiles(&self) -> impl Iterator<Item = Tile> + '_ {
        (0..self.rows * self.columns).map(|index| self.tile_at(index))
    }

    /// Every slide that it has: each even row left and right, then each even column up and down.
    #[inline]
    pub fn slides(&self) -> impl Iterator<Item = Slide> + Clone {
        let (of_rows, of_columns) = (self.rows + self.rows % 2, self.columns + self.columns % 2);
        (0..of_rows + of_columns).map(move |number| match number.checked_sub(of_rows) {
            None => Slide { index: number & !1, direction: [Direction::Left, Direction::Right][number % 2] },
            Some(number) => {
                Slide { index: number & !1, direction: [Direction::Up, Direction::Down][number % 2] }
            }
        })
    }

    /// Whether this is one of its [`slides`](Board::slides).
    #[inline]
    pub fn can_slide(&self, slide: Slide) -> bool {
        slide.index % 2 == 0
            && slide.index < if slide.direction.is_horizontal() { self.rows } else { self.columns }
    }

    /// Where a slide pushes the spare in.
    #[inline]
    pub fn entrance(&self, slide: Slide) -> Coordinate {
        match slide.direction {
            Direction::Left => Coordinate::new(slide.index, self.columns - 1),
            Direction::Right => Coordinate::new(slide.index, 0),
            Direction::Up => Coordinate::new(self.rows - 1, slide.index),
            Direction::Down => Coordinate::new(0, slide.index),
        }
    }

    /// Where a slide carries someone who stands at `place`. Whoever falls off lands on the new tile.
    #[inline]
    pub fn carried(&self, place: Coordinate, slide: Slide) -> Coordinate {
        let line = if slide.direction.is_horizontal() { place.row } else { place.column };
        if line == slide.index {
            self.neighbour(place, slide.direction).unwrap_or_else(|| self.entrance(slide))
        } else {
            place
        }
    }

    /// Slides a line, and pushes the spare in, turned. A slide that the board lacks changes nothing.
    #[inline]
    pub fn slide(&mut self, slide: Slide, rotation: Rotation) {
        if !self.can_slide(slide) {
            return;
        }
        let (entry, exit) = (self.index(self.entrance(slide)), self.index(self.entrance(slide.opposite())));
        let (mut tile, step) =
            (self.spare.rotated(rotation), if slide.direction.is_horizontal() { 1 } else { self.columns });
        self.spare = self.tile_at(exit);
        match &mut self.tiles {
            Tiles::Packed(packed) => packed.slide(slide, entry, tile),
            Tiles::Listed(tiles) => {
                let line = tiles[entry.min(exit)..=entry.max(exit)].iter_mut().step_by(step);
                let push = |place: &mut Tile| std::mem::swap(place, &mut tile);
                if entry < exit {
                    line.for_each(push)
                } else {
                    line.rev().for_each(push)
                }
            }
        }
    }

    /// The board as it would be after [`slide`](Board::slide).
    #[inline]
    pub fn after(&self, slide: Slide, rotation: Rotation) -> Self {
        let mut board = self.clone();
        board.slide(slide, rotation);
        board
    }

    /// All the places that can be walked to from this one, itself included. None, from off the board.
    #[inline]
    pub fn reachable(&self, from: Coordinate) -> Places {
        match &self.tiles {
            Tiles::Packed(packed) if self.contains(from) => {
                Places::from_bits(self.columns, packed.flood(self.index(from)))
            }
            _ => self.walk(from),
        }
    }

    fn walk(&self, from: Coordinate) -> Places {
        let mut reached = Places::empty(self.rows, self.columns);
        let mut waiting = if self.contains(from) { vec![from] } else { Vec::new() };
        waiting.iter().for_each(|&place| reached.toggle(place));
        while let Some(place) = waiting.pop() {
            let tile = self.tile_at(self.index(place));
            for side in Direction::ALL.into_iter().filter(|&side| tile.is_open(side)) {
                let is_linked = |next: &Coordinate| self.tile_at(self.index(*next)).is_open(side.opposite());
                if let Some(next) =
                    self.neighbour(place, side).filter(|next| !reached.contains(*next) && is_linked(next))
                {
                    reached.toggle(next);
                    waiting.push(next);
                }
            }
        }
        reached
    }

    #[inline]
    fn neighbour(&self, Coordinate { row, column }: Coordinate, side: Direction) -> Option<Coordinate> {
        let (down, right) = [(-1, 0), (0, -1), (1, 0), (0, 1)][side as usize];
        let step = |from: usize, by: isize| from.wrapping_add(by as usize);
        Some(Coordinate::new(step(row, down), step(column, right))).filter(|&next| self.contains(next))
    }

    #[inline]
    fn index(&self, place: Coordinate) -> usize {
        place.row * self.columns + place.column
    }

    #[inline]
    fn tile_at(&self, index: usize) -> Tile {
        match &self.tiles {
            Tiles::Packed(packed) => packed.tile(index),
            Tiles::Listed(tiles) => tiles[index],
        }
    }
}

impl fmt::Debug for Board {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let tiles: Vec<String> = self.tiles().map(|tile| tile.to_string()).collect();
        let rows: Vec<String> = tiles.chunks(self.columns).map(<[String]>::concat).collect();
        f.debug_struct("Board").field("tiles", &rows).field("spare", &self.spare).finish()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_packed_form_agrees_with_the_plain_one() {
        let mut rng = crate::Rng::new(1);
        for _ in 0..2000 {
            let columns = 1 + rng.below(MOST_TILES).min(rng.below(20)) * (1 + rng.below(3));
            let count = columns * (1 + rng.below(MOST_TILES / columns));
            let tiles: Vec<Tile> =
                (0..count).filter_map(|_| Tile::from_char(rng.choose("│─┐└┌┘┬├┴┤┼".chars())?)).collect();
            let mut packed = Board::new(columns, &tiles, Tile(3)).unwrap();
            let mut plain = Board { tiles: Tiles::Listed(tiles), ..packed.clone() };
            for _ in 0..5 {
                let (slide, rotation) = (rng.choose(plain.slides()).unwrap(), Rotation::ALL[rng.below(4)]);
                packed.slide(slide, rotation);
                plain.slide(slide, rotation);
                assert!(packed.tiles().eq(plain.tiles()) && packed.spare == plain.spare);
                let from = Coordinate::new(rng.below(plain.rows), rng.below(columns));
                assert_eq!(packed.reachable(from), plain.reachable(from));
            }
        }
    }
}
