use std::fmt;

use super::{Board, Coordinate, Places, Rotation, Slide};

/// What everyone knows about a player. Its goal is its secret.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Player {
    /// Its place in the first round, from 0. It never changes.
    pub seat: usize,
    /// Where it stands.
    pub position: Coordinate,
    /// Where it must end.
    pub home: Coordinate,
}

/// What a player does with a turn.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Choice {
    /// Nothing. It is always allowed.
    Pass,
    /// Slide, push the spare in, and walk.
    Move {
        /// Any but the one that undoes the last.
        slide: Slide,
        /// Of the spare.
        rotation: Rotation,
        /// On the board as it is after the slide, and not where the slide leaves you.
        destination: Coordinate,
    },
}

/// A legal slide and rotation, with all the places that you could then walk to.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Move {
    /// The slide.
    pub slide: Slide,
    /// The spare's rotation.
    pub rotation: Rotation,
    /// Each is a legal destination. There may be none.
    pub destinations: Places,
}

impl Move {
    /// The choice that makes this move, and walks to `destination`.
    #[inline]
    pub fn to(&self, destination: Coordinate) -> Choice {
        Choice::Move { slide: self.slide, rotation: self.rotation, destination }
    }
}

/// Why a move isn't allowed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Illegal {
    /// Its index is odd, or off the board.
    NoSuchSlide(Slide),
    /// It undoes the last slide.
    Undoes(Slide),
    /// The destination is where the slide leaves the player.
    Stays(Coordinate),
    /// No path leads to the destination.
    Unreachable(Coordinate),
}

impl fmt::Display for Illegal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NoSuchSlide(slide) => write!(f, "can't slide {slide}: only even indices on the board move"),
            Self::Undoes(slide) => write!(f, "sliding {slide} undoes the last slide"),
            Self::Stays(place) => write!(f, "it must move, but the slide leaves it at {place} already"),
            Self::Unreachable(place) => write!(f, "no path leads to {place} after the slide"),
        }
    }
}

impl std::error::Error for Illegal {}

/// All that a player sees, but its own goal. The fields are public, so tests can make one.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct MazeState {
    /// The tiles and the spare.
    pub board: Board,
    /// Those still in the game, in the order of their turns. You are the first.
    pub players: Vec<Player>,
    /// The latest slide by anyone.
    pub last: Option<Slide>,
}

impl MazeState {
    /// For your tests: the start of a game, with a player at each home.
    pub fn new(board: Board, homes: &[Coordinate]) -> Self {
        let players = homes.iter().enumerate().map(|(seat, &home)| Player { seat, position: home, home });
        Self { board, players: players.collect(), last: None }
    }

    /// The player whose turn it is.
    #[inline]
    pub fn me(&self) -> Player {
        self.players.first().copied().unwrap_or_default()
    }

    /// The board's slides, without the one that undoes the last.
    #[inline]
    pub fn legal_slides(&self) -> impl Iterator<Item = Slide> + Clone {
        let undo = self.last.map(Slide::opposite);
        self.board.slides().filter(move |&slide| Some(slide) != undo)
    }

    /// Each legal slide, with each rotation that gives another tile, and where you could go then.
    #[inline]
    pub fn moves(&self) -> impl Iterator<Item = Move> + '_ {
        let (position, rotations) = (self.me().position, self.board.spare().rotations());
        self.legal_slides().flat_map(move |slide| {
            let start = self.board.carried(position, slide);
            rotations.iter().map(move |&rotation| {
                let mut destinations = self.board.after(slide, rotation).reachable(start);
                if destinations.contains(start) {
                    destinations.toggle(start);
                }
                Move { slide, rotation, destinations }
            })
        })
    }

    /// The state after a slide, which carries everyone on its line, and before you walk.
    pub fn after_slide(&self, slide: Slide, rotation: Rotation) -> Self {
        let mut state = self.clone();
        if self.board.can_slide(slide) {
            state.shift(slide, self.board.after(slide, rotation));
        }
        state
    }

    /// Plays the first player's turn, and puts that player last. An illegal one changes nothing.
    pub fn play(&mut self, choice: Choice) -> Result<(), Illegal> {
        if self.players.is_empty() {
            return Ok(());
        }
        if let Choice::Move { slide, rotation, destination } = choice {
            if !self.board.can_slide(slide) {
                return Err(Illegal::NoSuchSlide(slide));
            }
            let (board, start) =
                (self.board.after(slide, rotation), self.board.carried(self.me().position, slide));
            if self.last == Some(slide.opposite()) {
                return Err(Illegal::Undoes(slide));
            } else if destination == start {
                return Err(Illegal::Stays(start));
            } else if !board.reachable(start).contains(destination) {
                return Err(Illegal::Unreachable(destination));
            }
            self.shift(slide, board);
            self.players[0].position = destination;
        }
        self.players.rotate_left(1);
        Ok(())
    }

    fn shift(&mut self, slide: Slide, board: Board) {
        self.players.iter_mut().for_each(|player| player.position = board.carried(player.position, slide));
        (self.board, self.last) = (board, Some(slide));
    }
}
