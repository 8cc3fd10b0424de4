//! Reads Maze's JSON from a stream that it is given. It walks a `Value` instead of deriving `Deserialize`, so that
//! an error can give the field's path, its value and what it must be, which may depend on the board.

use std::collections::VecDeque;
use std::fmt;
use std::io::{self, BufRead, Read};
use std::ops::RangeInclusive;

use plugin_api::maze::{
    Board, Choice, Coordinate, Direction, MAX_SIDE, MazeState, Player, Rotation, Slide, Tile,
};
use serde_json::Value;

use super::MazeError;
use super::gems::GEMS;
use super::output::{Appearance, DIRECTIONS, Treasure};
use crate::games::maze::Race;
use crate::text::{grouped, printable};

const MAX_INPUT_BYTES: u64 = 16 << 20;
/// An item in memory may be a hundred times as large as its text, so their number has a limit too.
pub(super) const MAX_ITEMS: usize = 200_000;
const MAX_INDEX: u64 = 1_000_000_000;
pub(super) const MAX_PLAYERS: usize = 1000;
const MAX_GOALS: usize = 50_000;
const COLOURS: [&str; 9] = ["purple", "orange", "pink", "red", "blue", "green", "yellow", "white", "black"];

type Parsed<T> = Result<T, MazeError>;

/// Whether this byte may come before an item of an array or an object.
pub(super) fn begins_an_item(byte: u8) -> bool {
    matches!(byte, b'[' | b'{' | b',')
}

/// Fails once it has read more than [`MAX_ITEMS`] items.
struct ItemCounter<R> {
    input: R,
    items: usize,
}

impl<R: Read> Read for ItemCounter<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.input.read(buffer)?;
        self.items += buffer[..count].iter().filter(|&&byte| begins_an_item(byte)).count();
        if self.items > MAX_ITEMS { Err(io::ErrorKind::FileTooLarge.into()) } else { Ok(count) }
    }
}

/// Reads one value for each of `names`, and no further than the last.
pub fn read_values(mut input: impl BufRead, names: &[&str]) -> Parsed<Vec<Value>> {
    if input.fill_buf().is_ok_and(|start| start.starts_with("\u{feff}".as_bytes())) {
        input.consume(3);
    }
    let input = ItemCounter { input: input.take(MAX_INPUT_BYTES), items: 0 };
    let mut values = serde_json::Deserializer::from_reader(input).into_iter();
    let read = |name: &&str| match values.next() {
        Some(Ok(value)) => Ok(value),
        Some(Err(error)) if error.io_error_kind() == Some(io::ErrorKind::FileTooLarge) => {
            Err(MazeError(format!(
                "the input has over {} items in its arrays and objects; give a smaller {name}",
                grouped(MAX_ITEMS as u64)
            )))
        }
        Some(Err(error)) if !error.is_eof() => {
            Err(MazeError(format!("the input's {name} isn't valid JSON ({error}); fix it")))
        }
        _ => Err(MazeError(format!(
            "the input ends before its {name} does; give {}, in at most {} MiB",
            names.join(", "),
            MAX_INPUT_BYTES >> 20
        ))),
    };
    names.iter().map(read).collect()
}

/// A value, with its path for error messages.
#[derive(Clone, Copy)]
pub struct Field<'a> {
    /// Null if it is missing.
    pub value: &'a Value,
    path: Path<'a>,
}

#[derive(Clone, Copy)]
enum Path<'a> {
    Root(&'a str),
    Key(&'a Field<'a>, &'a str),
    Index(&'a Field<'a>, usize),
}

impl fmt::Display for Field<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.path {
            Path::Root(name) => f.write_str(name),
            Path::Key(parent, key) => write!(f, "{parent}.{key}"),
            Path::Index(parent, index) => write!(f, "{parent}[{index}]"),
        }
    }
}

impl<'a> Field<'a> {
    /// A whole value, under the name that errors give it.
    pub fn new(name: &'a str, value: &'a Value) -> Self {
        Self { value, path: Path::Root(name) }
    }

    pub(super) fn get<'b>(&'b self, key: &'b str) -> Field<'b> {
        Field { value: &self.value[key], path: Path::Key(self, key) }
    }

    pub(super) fn at(&self, index: usize) -> Field<'_> {
        Field { value: &self.value[index], path: Path::Index(self, index) }
    }

    pub(super) fn must_be(&self, wanted: &str) -> MazeError {
        let found =
            if self.value.is_null() { "missing".to_owned() } else { printable(&self.value.to_string(), 60) };
        MazeError(format!("{self} is {found}; it must be {wanted}"))
    }

    /// The items of an array whose length must be in `count`.
    pub(super) fn items(&self, count: RangeInclusive<usize>) -> Parsed<impl Iterator<Item = Field<'_>>> {
        let (least, most) = count.clone().into_inner();
        match self.value.as_array().map(Vec::len) {
            Some(len) if count.contains(&len) => Ok((0..len).map(|index| self.at(index))),
            _ if least == most => Err(self.must_be(&format!("an array of {least}"))),
            _ => Err(self.must_be(&format!("an array of {least} to {}", grouped(most as u64)))),
        }
    }

    /// The index of this string among `words`.
    pub(super) fn word(&self, words: &[&str]) -> Parsed<usize> {
        let index = words.iter().position(|word| self.value == word);
        index.ok_or_else(|| self.must_be(&format!("one of {}", words.join(", "))))
    }

    /// A whole number. JSON has one kind of number, so `2.0` is 2.
    pub(super) fn index(&self) -> Parsed<usize> {
        match self.value.as_f64() {
            Some(number @ 0.0..) if number.fract() == 0.0 && number <= MAX_INDEX as f64 => {
                Ok(number as usize)
            }
            _ => Err(self.must_be(&format!("a whole number from 0 to {}", grouped(MAX_INDEX)))),
        }
    }

    pub(super) fn coordinate(&self) -> Parsed<Coordinate> {
        Ok(Coordinate::new(self.get("row#").index()?, self.get("column#").index()?))
    }

    pub(super) fn place_on(&self, board: &Board) -> Parsed<Coordinate> {
        let wanted =
            || format!("on the board, which has {} rows and {} columns", board.rows(), board.columns());
        Some(self.coordinate()?).filter(|&place| board.contains(place)).ok_or_else(|| self.must_be(&wanted()))
    }

    pub(super) fn direction(&self) -> Parsed<Direction> {
        Ok(Direction::ALL[self.word(&DIRECTIONS)?])
    }

    pub(super) fn rotation(&self) -> Parsed<Rotation> {
        let rotation = self.index().ok().and_then(|degrees| Rotation::from_degrees(degrees as u64));
        rotation.ok_or_else(|| self.must_be("0, 90, 180 or 270"))
    }

    fn slide(&self) -> Parsed<Slide> {
        Ok(Slide { index: self.at(0).index()?, direction: self.at(1).direction()? })
    }

    pub(super) fn choice(&self) -> Parsed<Choice> {
        match self.items(4..=4) {
            Ok(_) => Ok(Choice::Move {
                slide: self.slide()?,
                rotation: self.at(2).rotation()?,
                destination: self.at(3).coordinate()?,
            }),
            Err(_) if self.value == "PASS" => Ok(Choice::Pass),
            Err(_) => Err(self.must_be("\"PASS\", or an index, a direction, degrees and a coordinate")),
        }
    }

    fn tile(&self) -> Parsed<Tile> {
        let connector = self.value.as_str().and_then(|text| Tile::from_char(text.parse().ok()?));
        connector.ok_or_else(|| self.must_be("one of the connectors │ ─ ┐ └ ┌ ┘ ┬ ├ ┴ ┤ ┼"))
    }

    fn gem(&self) -> Parsed<&'static str> {
        let found = self.value.as_str().and_then(|name| GEMS.binary_search(&name).ok());
        found.map(|index| GEMS[index]).ok_or_else(|| self.must_be("the name of a gem, such as ruby"))
    }

    fn colour(&self) -> Parsed<String> {
        let is_rgb = |text: &str| {
            text.len() == 6 && text.bytes().all(|digit| matches!(digit, b'0'..=b'9' | b'A'..=b'F'))
        };
        let colour = self.value.as_str().filter(|&text| COLOURS.contains(&text) || is_rgb(text));
        colour.map(str::to_owned).ok_or_else(|| self.must_be("a colour, such as red or 00A0FF"))
    }

    /// A board, and each tile's treasure.
    pub(super) fn board(&self, spare: Tile) -> Parsed<(Board, Vec<Treasure>)> {
        let connectors = self.get("connectors");
        let gems = self.get("treasures");
        let rows = connectors.items(1..=MAX_SIDE)?.count();
        let columns = connectors.at(0).items(1..=MAX_SIDE)?.count();
        let mut tiles = Vec::new();
        let mut treasures = Vec::new();
        for (row, gem_row) in connectors.items(rows..=rows)?.zip(gems.items(rows..=rows)?) {
            for (connector, pair) in row.items(columns..=columns)?.zip(gem_row.items(columns..=columns)?) {
                tiles.push(connector.tile()?);
                treasures.push(pair.items(2..=2).and_then(|_| Ok([pair.at(0).gem()?, pair.at(1).gem()?]))?);
            }
        }
        Ok((Board::new(columns, &tiles, spare).expect("its size was checked"), treasures))
    }

    /// A public state. The further fields of a referee's state are ignored.
    pub(super) fn state(&self) -> Parsed<(MazeState, Appearance)> {
        let spare = self.get("spare");
        let (board, mut treasures) = self.get("board").board(spare.get("tilekey").tile()?)?;
        treasures.push([spare.get("1-image").gem()?, spare.get("2-image").gem()?]);
        let mut players = Vec::new();
        let mut colours = Vec::new();
        for (seat, avatar) in self.get("plmt").items(0..=MAX_PLAYERS)?.enumerate() {
            let position = avatar.get("current").place_on(&board)?;
            players.push(Player { seat, position, home: avatar.get("home").coordinate()? });
            colours.push(avatar.get("color").colour()?);
        }
        let last = self.get("last");
        let last =
            if last.value.is_null() { None } else { Some(last.items(2..=2).and_then(|_| last.slide())?) };
        Ok((MazeState { board, players, last }, Appearance { treasures, colours }))
    }

    pub(super) fn state_with_a_player(&self) -> Parsed<MazeState> {
        let state = Some(self.state()?.0).filter(|state| !state.players.is_empty());
        state.ok_or_else(|| self.get("plmt").must_be("an array with a player"))
    }

    /// A referee's state, which also has the players' goals.
    pub fn setting(&self) -> Parsed<Setting> {
        let (state, appearance) = self.state()?;
        let target = |avatar: Field<'_>| avatar.get("goto").coordinate();
        let targets = self.get("plmt").items(0..=MAX_PLAYERS)?.map(target).collect::<Parsed<_>>()?;
        let goals = match self.get("goals") {
            queue if queue.value.is_null() => VecDeque::new(),
            queue => queue.items(0..=MAX_GOALS)?.map(|goal| goal.coordinate()).collect::<Parsed<_>>()?,
        };
        Ok(Setting { state, appearance, targets, goals })
    }
}

/// A game that is ready to start.
pub struct Setting {
    state: MazeState,
    appearance: Appearance,
    targets: Vec<Coordinate>,
    goals: VecDeque<Coordinate>,
}

impl Setting {
    /// How many avatars it has.
    pub fn seats(&self) -> usize {
        self.targets.len()
    }

    /// Starts the game among the first `players` avatars.
    pub(super) fn start(mut self, players: usize) -> (Race, Appearance) {
        self.state.players.truncate(players);
        (Race::new(self.state, &self.targets[..players], self.goals), self.appearance)
    }
}
