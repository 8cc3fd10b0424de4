use std::fmt;

use super::Direction;

/// By the bits of their open sides: up, left, down, right.
const GLYPHS: [char; 16] = [' ', '╵', '╴', '┘', '╷', '│', '┐', '┤', '╶', '└', '─', '┴', '┌', '├', '┬', '┼'];

/// A tile's open sides. It displays as its connector, such as `┌`.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Tile(pub(crate) u8);

impl Tile {
    /// The tile that one of `│─┐└┌┘┬├┴┤┼` stands for.
    pub fn from_char(connector: char) -> Option<Self> {
        let sides = GLYPHS.iter().position(|&glyph| glyph == connector)?;
        (sides.count_ones() >= 2).then_some(Self(sides as u8))
    }

    /// Whether a path leaves it on this side.
    #[inline]
    pub fn is_open(self, side: Direction) -> bool {
        (self.0 >> side as u8) & 1 == 1
    }

    /// Turned counter-clockwise.
    #[inline]
    pub fn rotated(self, rotation: Rotation) -> Self {
        let turned = self.0 << rotation as u8;
        Self((turned | turned >> 4) & 15)
    }

    /// The rotations that give different tiles, each by its smallest angle.
    #[inline]
    pub fn rotations(self) -> &'static [Rotation] {
        match self.0 {
            15 => &Rotation::ALL[..1],
            5 | 10 => &Rotation::ALL[..2],
            _ => &Rotation::ALL,
        }
    }
}

impl fmt::Display for Tile {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Write::write_char(f, GLYPHS[usize::from(self.0 & 15)])
    }
}

impl fmt::Debug for Tile {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

/// How far the spare tile is turned, counter-clockwise.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Rotation {
    /// 0 degrees.
    None,
    /// 90 degrees.
    Quarter,
    /// 180 degrees.
    Half,
    /// 270 degrees.
    ThreeQuarters,
}

impl Rotation {
    /// By rising angle.
    pub const ALL: [Self; 4] = [Self::None, Self::Quarter, Self::Half, Self::ThreeQuarters];

    /// 0, 90, 180 or 270.
    pub fn degrees(self) -> u32 {
        90 * self as u32
    }

    /// `None` for any other angle than those four.
    pub fn from_degrees(degrees: u64) -> Option<Self> {
        Self::ALL.into_iter().find(|rotation| u64::from(rotation.degrees()) == degrees)
    }
}
