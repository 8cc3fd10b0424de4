use std::fmt;

/// A place on the board. Row 0 is at the top, and column 0 at the left. They sort by row, then by column.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Coordinate {
    /// From the top.
    pub row: usize,
    /// From the left.
    pub column: usize,
}

impl Coordinate {
    /// The row comes first.
    #[inline]
    pub const fn new(row: usize, column: usize) -> Self {
        Self { row, column }
    }

    /// The square of the straight distance, which is what breaks a tie at the end.
    #[inline]
    pub fn distance_squared(self, other: Self) -> u64 {
        let square = |a: usize, b: usize| (a.abs_diff(b) as u64).saturating_pow(2);
        square(self.row, other.row).saturating_add(square(self.column, other.column))
    }
}

impl fmt::Display for Coordinate {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "({}, {})", self.row, self.column)
    }
}

/// Some of a board's places.
#[derive(Clone, PartialEq, Eq)]
pub struct Places {
    columns: usize,
    /// A bit for each place, row after row. A small board needs no more than the first word.
    first: u64,
    rest: Vec<u64>,
}

impl Places {
    #[inline]
    pub(super) fn from_bits(columns: usize, first: u64) -> Self {
        Self { columns, first, rest: Vec::new() }
    }

    pub(super) fn empty(rows: usize, columns: usize) -> Self {
        Self { columns, first: 0, rest: vec![0; (rows * columns - 1) / 64] }
    }

    /// Whether it has this place.
    #[inline]
    pub fn contains(&self, place: Coordinate) -> bool {
        let index = place.row.saturating_mul(self.columns).saturating_add(place.column);
        let word = if index < 64 { self.first } else { self.rest.get(index / 64 - 1).copied().unwrap_or(0) };
        place.column < self.columns && (word >> (index % 64)) & 1 == 1
    }

    /// How many it has.
    pub fn len(&self) -> usize {
        self.rest.iter().fold(self.first.count_ones(), |count, word| count + word.count_ones()) as usize
    }

    /// Whether it has none.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// In the order of rows, and then of columns.
    #[inline]
    pub fn iter(&self) -> PlacesIter<'_> {
        PlacesIter { columns: self.columns as u32, word: self.first, start: 0, rest: &self.rest }
    }

    /// Adds the places of `other`, which is of the same board.
    #[inline]
    pub fn add_all(&mut self, other: &Self) {
        self.first |= other.first;
        self.rest.iter_mut().zip(&other.rest).for_each(|(own, more)| *own |= more);
    }

    /// Puts a place of the board in, or takes it out.
    #[inline]
    pub(super) fn toggle(&mut self, place: Coordinate) {
        let index = place.row * self.columns + place.column;
        *if index < 64 { &mut self.first } else { &mut self.rest[index / 64 - 1] } ^= 1 << (index % 64);
    }
}

impl fmt::Debug for Places {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_set().entries(self.iter().map(|place| (place.row, place.column))).finish()
    }
}

impl<'a> IntoIterator for &'a Places {
    type Item = Coordinate;
    type IntoIter = PlacesIter<'a>;

    #[inline]
    fn into_iter(self) -> PlacesIter<'a> {
        self.iter()
    }
}

/// The places that [`Places::iter`] gives.
#[derive(Clone, Debug)]
pub struct PlacesIter<'a> {
    columns: u32,
    word: u64,
    start: u32,
    rest: &'a [u64],
}

impl Iterator for PlacesIter<'_> {
    type Item = Coordinate;

    #[inline]
    fn next(&mut self) -> Option<Coordinate> {
        while self.word == 0 {
            let (&word, rest) = self.rest.split_first()?;
            (self.word, self.start, self.rest) = (word, self.start + 64, rest);
        }
        let index = self.start + self.word.trailing_zeros();
        self.word &= self.word - 1;
        Some(Coordinate::new((index / self.columns) as usize, (index % self.columns) as usize))
    }
}
