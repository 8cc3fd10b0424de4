//! Maze's part of the ABI: the extension `arena.maze/1`.

use super::batch::{answer_each, items_after, Batch, Call, Ticket};
use super::table::{Calls, Extension, States};
use crate::maze::{
    Board, Choice, Coordinate, Direction, MazePlayer, MazeState, Player, Rotation, Slide, Tile,
};

/// A plugin sees no more players than this.
pub const MOST_PLAYERS: usize = 8;
/// As a direction: there is no slide.
pub const NO_SLIDE: i32 = -1;

/// A question's view. `rows * columns` bytes follow it: each tile's open sides, as the bits up,
/// left, down and right, from the lowest. Places are a row and a column.
#[repr(C)]
#[derive(Clone, Copy, Default)]
#[cfg_attr(feature = "host", derive(bytemuck::Pod, bytemuck::Zeroable))]
pub struct MazeFields {
    pub rows: i32,
    pub columns: i32,
    pub spare: i32,
    pub last_index: i32,
    /// 0 to 3 for up, left, down and right, or [`NO_SLIDE`].
    pub last_direction: i32,
    pub player_count: i32,
    /// The recipient's own.
    pub goal: [i32; 2],
    /// In `win`: 1 or 0.
    pub won: i32,
    /// Zero.
    pub reserved: [i32; 7],
    /// Each is a seat, a position and a home. The recipient is the first.
    pub players: [[i32; 5]; MOST_PLAYERS],
}

#[repr(C)]
pub struct MazeQuestion {
    pub ticket: Ticket,
    pub fields: MazeFields,
}

#[repr(C)]
#[derive(Clone, Copy)]
#[cfg_attr(feature = "host", derive(bytemuck::Pod, bytemuck::Zeroable))]
pub struct MazeAnswer {
    pub index: i32,
    /// As in [`MazeFields::last_direction`]. [`NO_SLIDE`] passes.
    pub direction: i32,
    pub degrees: i32,
    pub destination: [i32; 2],
    /// 1 if the call drew from its generator, else 0.
    pub drew: u32,
}

#[repr(C)]
pub struct MazeCalls {
    pub states: States,
    /// `setup` with the state. It makes the value.
    pub start: Call<MazeQuestion, u8>,
    pub take_turn: Call<MazeQuestion, MazeAnswer>,
    /// `setup` without the state.
    pub next_goal: Call<MazeQuestion, u8>,
    pub win: Call<MazeQuestion, u8>,
}

impl MazeCalls {
    /// The calls that play `T`.
    pub const fn of<T: MazePlayer + Default>() -> Self {
        Self {
            states: States::of::<T>(),
            start: start::<T>,
            take_turn: take_turn::<T>,
            next_goal: next_goal::<T>,
            win: win::<T>,
        }
    }
}

// SAFETY: this id stands for this layout for ever.
unsafe impl Extension for MazeCalls {
    const ID: &'static str = "arena.maze/1\0";

    fn erased(&self) -> Calls {
        Calls::new(
            self.states,
            vec![
                Calls::erase(self.start),
                Calls::erase(self.take_turn),
                Calls::erase(self.next_goal),
                Calls::erase(self.win),
            ],
        )
    }
}

fn narrow(number: usize) -> i32 {
    i32::try_from(number).unwrap_or(i32::MAX)
}

fn wide(number: i32) -> usize {
    number as u32 as usize
}

impl MazeFields {
    /// Describes `state`, and writes its tiles to `tiles`.
    pub fn new(state: &MazeState, goal: Coordinate, won: bool, tiles: &mut [u8]) -> Self {
        tiles.iter_mut().zip(state.board.tiles()).for_each(|(byte, tile)| *byte = tile.0);
        let mut fields = Self {
            rows: narrow(state.board.rows()),
            columns: narrow(state.board.columns()),
            spare: state.board.spare().0.into(),
            last_index: state.last.map_or(0, |slide| narrow(slide.index)),
            last_direction: state.last.map_or(NO_SLIDE, |slide| slide.direction as i32),
            player_count: narrow(state.players.len().min(MOST_PLAYERS)),
            goal: [goal.row, goal.column].map(narrow),
            won: won.into(),
            ..Self::default()
        };
        for (numbers, Player { seat, position, home }) in fields.players.iter_mut().zip(&state.players) {
            *numbers = [*seat, position.row, position.column, home.row, home.column].map(narrow);
        }
        fields
    }

    pub fn goal(&self) -> Coordinate {
        Coordinate::new(wide(self.goal[0]), wide(self.goal[1]))
    }

    /// The state that these fields and the bytes after them describe.
    pub fn state(&self, tiles: &[u8]) -> MazeState {
        let tiles: Vec<Tile> =
            tiles[..wide(self.rows * self.columns)].iter().map(|&sides| Tile(sides)).collect();
        let players = self.players[..wide(self.player_count)].iter().map(|numbers| {
            let [seat, row, column, home_row, home_column] = numbers.map(wide);
            Player {
                seat,
                position: Coordinate::new(row, column),
                home: Coordinate::new(home_row, home_column),
            }
        });
        MazeState {
            board: Board::new(wide(self.columns), &tiles, Tile(self.spare as u8))
                .expect("the arena sends a whole board"),
            players: players.collect(),
            last: Direction::ALL
                .get(wide(self.last_direction))
                .map(|&direction| Slide { index: wide(self.last_index), direction }),
        }
    }
}

impl MazeAnswer {
    pub fn new(choice: Choice, drew: u32) -> Self {
        match choice {
            Choice::Pass => Self { index: 0, direction: NO_SLIDE, degrees: 0, destination: [0; 2], drew },
            Choice::Move { slide, rotation, destination } => Self {
                index: narrow(slide.index),
                direction: slide.direction as i32,
                degrees: rotation.degrees() as i32,
                destination: [destination.row, destination.column].map(narrow),
                drew,
            },
        }
    }

    /// The error says which number means nothing.
    pub fn choice(&self) -> Result<Choice, String> {
        let Self { index, direction, degrees, destination: [row, column], .. } = *self;
        match (Direction::ALL.get(wide(direction)), Rotation::from_degrees(degrees as u64)) {
            _ if direction == NO_SLIDE => Ok(Choice::Pass),
            (None, _) => Err(format!("{direction} is no direction")),
            (_, None) => Err(format!("{degrees} degrees is none of 0, 90, 180 and 270")),
            _ if index.min(row).min(column) < 0 => {
                Err(format!("the index {index} or the place ({row}, {column}) is negative"))
            }
            (Some(&direction), Some(rotation)) => Ok(Choice::Move {
                slide: Slide { index: wide(index), direction },
                rotation,
                destination: Coordinate::new(wide(row), wide(column)),
            }),
        }
    }
}

/// # Safety
/// `question` must be one that `answer_each` gave for `batch`.
unsafe fn state_of<A>(batch: *const Batch<MazeQuestion, A>, question: *const MazeQuestion) -> MazeState {
    // SAFETY: the caller vouches for both.
    unsafe {
        let fields = &(*question).fields;
        fields.state(items_after(batch, question, wide(fields.rows * fields.columns)))
    }
}

unsafe extern "C" fn start<T: MazePlayer + Default>(batch: *const Batch<MazeQuestion, u8>) -> usize {
    // SAFETY: the arena passes a valid batch, whose slots are free.
    unsafe {
        answer_each(batch, |value: *mut T, question, _| {
            let mut player = T::default();
            player.setup(Some(&state_of(batch, question)), (*question).fields.goal());
            value.write(player);
        })
    }
}

unsafe extern "C" fn take_turn<T: MazePlayer>(batch: *const Batch<MazeQuestion, MazeAnswer>) -> usize {
    // SAFETY: the arena passes a valid batch, whose slots hold values from `start`.
    unsafe {
        answer_each(batch, |value: *mut T, question, answer| {
            let (choice, drew) =
                (*question).ticket.with_rng(|rng| (*value).take_turn(&state_of(batch, question), rng));
            answer.write(MazeAnswer::new(choice, drew));
        })
    }
}

unsafe extern "C" fn next_goal<T: MazePlayer>(batch: *const Batch<MazeQuestion, u8>) -> usize {
    // SAFETY: as for `take_turn`.
    unsafe {
        answer_each(batch, |value: *mut T, question, _| (*value).setup(None, (*question).fields.goal()))
    }
}

unsafe extern "C" fn win<T: MazePlayer>(batch: *const Batch<MazeQuestion, u8>) -> usize {
    // SAFETY: as for `take_turn`.
    unsafe { answer_each(batch, |value: *mut T, question, _| (*value).win((*question).fields.won != 0)) }
}
