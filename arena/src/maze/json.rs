//! Maze's JSON. An error names the field at fault.

use std::collections::VecDeque;
use std::fmt;
use std::io::BufRead;

use plugin_api::maze::{
    Board, Choice, Coordinate, Direction, MAX_SIDE, MazeState, Player, Rotation, Slide, Tile,
};
use serde_json::{Value, json};

use super::MazeError;
use super::gems::GEMS;
use crate::games::maze::Race;
use crate::text::{grouped, printable};

const MAX_INPUT_BYTES: u64 = 16 << 20;
const MAX_INDEX: u64 = 1_000_000_000;
pub(super) const MAX_PLAYERS: usize = 1000;
/// In the order of [`Direction::ALL`].
const DIRECTIONS: [&str; 4] = ["UP", "LEFT", "DOWN", "RIGHT"];
const COLOURS: [&str; 9] = ["purple", "orange", "pink", "red", "blue", "green", "yellow", "white", "black"];

type Parsed<T> = Result<T, MazeError>;

/// One value for each of `names`. It reads no further than the last.
pub fn read_values(mut input: impl BufRead, names: &[&str]) -> Parsed<Vec<Value>> {
    if input.fill_buf().is_ok_and(|start| start.starts_with("\u{feff}".as_bytes())) {
        input.consume(3);
    }
    let mut values = serde_json::Deserializer::from_reader(input.take(MAX_INPUT_BYTES)).into_iter();
    let read = |name: &&str| match values.next() {
        Some(Ok(value)) => Ok(value),
        Some(Err(error)) if !error.is_eof() => {
            Err(MazeError(format!("the input's {name} isn't valid JSON ({error}); mend it")))
        }
        _ => Err(MazeError(format!(
            "the input ends before its {name} does; give {}, in at most {} MiB",
            names.join(", "),
            MAX_INPUT_BYTES >> 20
        ))),
    };
    names.iter().map(read).collect()
}

/// A value, and the way to it.
#[derive(Clone, Copy)]
pub struct Field<'a> {
    /// Null if it is missing.
    pub value: &'a Value,
    parent: Option<&'a Field<'a>>,
    step: Step<'a>,
}

#[derive(Clone, Copy)]
enum Step<'a> {
    Key(&'a str),
    Index(usize),
}

impl fmt::Display for Field<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.parent, self.step) {
            (Some(parent), Step::Key(key)) => write!(f, "{parent}.{key}"),
            (Some(parent), Step::Index(index)) => write!(f, "{parent}[{index}]"),
            (None, Step::Key(name)) => f.write_str(name),
            (None, Step::Index(_)) => Ok(()),
        }
    }
}

impl<'a> Field<'a> {
    /// A whole value, under the name that errors give it.
    pub fn new(name: &'a str, value: &'a Value) -> Self {
        Self { value, parent: None, step: Step::Key(name) }
    }

    pub(super) fn get<'b>(&'b self, key: &'b str) -> Field<'b> {
        Field { value: &self.value[key], parent: Some(self), step: Step::Key(key) }
    }

    pub(super) fn at(&self, index: usize) -> Field<'_> {
        Field { value: &self.value[index], parent: Some(self), step: Step::Index(index) }
    }

    pub(super) fn wrong(&self, wanted: &str) -> MazeError {
        let found =
            if self.value.is_null() { "missing".to_owned() } else { printable(&self.value.to_string(), 60) };
        MazeError(format!("{self} is {found}; it must be {wanted}"))
    }

    /// The items of an array of so many.
    pub(super) fn items(
        &self,
        count: std::ops::RangeInclusive<usize>,
    ) -> Parsed<impl Iterator<Item = Field<'_>>> {
        match self.value.as_array().map(Vec::len) {
            Some(len) if count.contains(&len) => Ok((0..len).map(|index| self.at(index))),
            _ if count.start() == count.end() => Err(self.wrong(&format!("an array of {}", count.start()))),
            _ => {
                Err(self.wrong(&format!("an array of {} to {}", count.start(), grouped(*count.end() as u64))))
            }
        }
    }

    /// The index of the word that it is.
    pub(super) fn word(&self, words: &[&str]) -> Parsed<usize> {
        words
            .iter()
            .position(|word| self.value == word)
            .ok_or_else(|| self.wrong(&format!("one of {}", words.join(", "))))
    }

    /// JSON has one kind of number, so `2.0` is 2.
    pub(super) fn index(&self) -> Parsed<usize> {
        let number = self
            .value
            .as_f64()
            .filter(|number| number.fract() == 0.0 && (0.0..=MAX_INDEX as f64).contains(number));
        number
            .map(|number| number as usize)
            .ok_or_else(|| self.wrong(&format!("a whole number from 0 to {}", grouped(MAX_INDEX))))
    }

    pub(super) fn coordinate(&self) -> Parsed<Coordinate> {
        Ok(Coordinate::new(self.get("row#").index()?, self.get("column#").index()?))
    }

    pub(super) fn place_on(&self, board: &Board) -> Parsed<Coordinate> {
        let wanted =
            || format!("on the board, which has {} rows and {} columns", board.rows(), board.columns());
        Some(self.coordinate()?).filter(|&place| board.contains(place)).ok_or_else(|| self.wrong(&wanted()))
    }

    pub(super) fn direction(&self) -> Parsed<Direction> {
        Ok(Direction::ALL[self.word(&DIRECTIONS)?])
    }

    pub(super) fn rotation(&self) -> Parsed<Rotation> {
        self.index()
            .ok()
            .and_then(|degrees| Rotation::from_degrees(degrees as u64))
            .ok_or_else(|| self.wrong("0, 90, 180 or 270"))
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
            Err(_) => Err(self.wrong("\"PASS\", or an index, a direction, degrees and a coordinate")),
        }
    }

    fn tile(&self) -> Parsed<Tile> {
        let connector = self.value.as_str().and_then(|text| Tile::from_char(text.parse().ok()?));
        connector.ok_or_else(|| self.wrong("one of the connectors │ ─ ┐ └ ┌ ┘ ┬ ├ ┴ ┤ ┼"))
    }

    fn gem(&self) -> Parsed<&'static str> {
        let found = self.value.as_str().and_then(|name| GEMS.binary_search(&name).ok());
        found.map(|index| GEMS[index]).ok_or_else(|| self.wrong("the name of a gem, such as ruby"))
    }

    fn colour(&self) -> Parsed<String> {
        let is_rgb = |text: &str| {
            text.len() == 6 && text.bytes().all(|digit| matches!(digit, b'0'..=b'9' | b'A'..=b'F'))
        };
        let colour = self.value.as_str().filter(|&text| COLOURS.contains(&text) || is_rgb(text));
        colour.map(str::to_owned).ok_or_else(|| self.wrong("a colour, such as red or 00A0FF"))
    }

    /// A board, and each tile's treasure.
    pub(super) fn board(&self, spare: Tile) -> Parsed<(Board, Vec<Treasure>)> {
        let (connectors, gems, mut tiles, mut treasures) =
            (self.get("connectors"), self.get("treasures"), Vec::new(), Vec::new());
        let (rows, columns) =
            (connectors.items(1..=MAX_SIDE)?.count(), connectors.at(0).items(1..=MAX_SIDE)?.count());
        for (row, gem_row) in connectors.items(rows..=rows)?.zip(gems.items(rows..=rows)?) {
            for (connector, pair) in row.items(columns..=columns)?.zip(gem_row.items(columns..=columns)?) {
                tiles.push(connector.tile()?);
                treasures.push(pair.items(2..=2).and_then(|_| Ok([pair.at(0).gem()?, pair.at(1).gem()?]))?);
            }
        }
        Ok((Board::new(columns, &tiles, spare).expect("its size was checked"), treasures))
    }

    /// A public state. A referee's further fields are passed over.
    pub(super) fn state(&self) -> Parsed<(MazeState, Scenery)> {
        let (spare, last, avatars) = (self.get("spare"), self.get("last"), self.get("plmt"));
        let (board, mut treasures) = self.get("board").board(spare.get("tilekey").tile()?)?;
        treasures.push([spare.get("1-image").gem()?, spare.get("2-image").gem()?]);
        let (mut players, mut colours) = (Vec::new(), Vec::new());
        for (seat, avatar) in avatars.items(0..=MAX_PLAYERS)?.enumerate() {
            players.push(Player {
                seat,
                position: avatar.get("current").place_on(&board)?,
                home: avatar.get("home").coordinate()?,
            });
            colours.push(avatar.get("color").colour()?);
        }
        let last =
            if last.value.is_null() { None } else { Some(last.items(2..=2).and_then(|_| last.slide())?) };
        Ok((MazeState { board, players, last }, Scenery { treasures, colours }))
    }

    /// A referee's state.
    pub fn setting(&self) -> Parsed<Setting> {
        let ((state, scenery), avatars, queue) = (self.state()?, self.get("plmt"), self.get("goals"));
        let targets = avatars
            .items(0..=MAX_PLAYERS)?
            .map(|avatar| avatar.get("goto").coordinate())
            .collect::<Parsed<_>>()?;
        let goals = if queue.value.is_null() {
            VecDeque::new()
        } else {
            queue.items(0..=1_000_000)?.map(|goal| goal.coordinate()).collect::<Parsed<_>>()?
        };
        Ok(Setting { state, scenery, targets, goals })
    }
}

/// A game that is ready to start.
pub struct Setting {
    state: MazeState,
    scenery: Scenery,
    targets: Vec<Coordinate>,
    goals: VecDeque<Coordinate>,
}

impl Setting {
    /// How many avatars it has.
    pub fn seats(&self) -> usize {
        self.targets.len()
    }

    /// The game among its first so many avatars.
    pub(super) fn start(mut self, players: usize) -> (Race, Scenery) {
        self.state.players.truncate(players);
        (Race::new(self.state, &self.targets[..players], self.goals), self.scenery)
    }
}

type Treasure = [&'static str; 2];

/// What a state shows, but has no effect on play.
#[derive(Clone)]
pub(super) struct Scenery {
    /// Row after row, and last the spare's.
    treasures: Vec<Treasure>,
    /// By seat.
    colours: Vec<String>,
}

impl Scenery {
    /// Treasures travel with their tiles.
    pub fn slide(&mut self, board: &Board, slide: Slide) {
        let (spare, entrance) = (self.treasures.len() - 1, board.entrance(slide));
        let line = std::iter::successors(Some(entrance), |&place| {
            Some(board.carried(place, slide)).filter(|&next| next != entrance)
        });
        line.for_each(|place| self.treasures.swap(place.row * board.columns() + place.column, spare));
    }

    /// The public state, as text. It builds no tree of values, since a game sends thousands.
    pub fn show(&self, state: &MazeState) -> String {
        let (board, ([first, second], treasures)) =
            (&state.board, self.treasures.split_last().expect("there is a spare"));
        let grid = |cells: Vec<String>| {
            cells
                .chunks(board.columns())
                .map(|row| format!("[{}]", row.join(",")))
                .collect::<Vec<_>>()
                .join(",")
        };
        let connectors = grid(board.tiles().map(|tile| format!("\"{tile}\"")).collect());
        let treasures =
            grid(treasures.iter().map(|[first, second]| format!("[\"{first}\",\"{second}\"]")).collect());
        let avatar = |player: &Player| {
            let (current, home) = (coordinate(player.position), coordinate(player.home));
            json!({"current": current, "home": home, "color": self.colours[player.seat]})
        };
        let avatars: Value = state.players.iter().map(avatar).collect();
        let last = state
            .last
            .map_or(Value::Null, |slide| json!([slide.index, DIRECTIONS[slide.direction as usize]]));
        let spare = json!({"tilekey": board.spare().to_string(), "1-image": first, "2-image": second});
        format!(
            r#"{{"board":{{"connectors":[{connectors}],"treasures":[{treasures}]}},"spare":{spare},"plmt":{avatars},"last":{last}}}"#
        )
    }
}

pub(super) fn coordinate(place: Coordinate) -> Value {
    json!({"row#": place.row, "column#": place.column})
}

pub(super) fn choice(choice: Choice) -> Value {
    match choice {
        Choice::Pass => "PASS".into(),
        Choice::Move { slide, rotation, destination } => json!([
            slide.index,
            DIRECTIONS[slide.direction as usize],
            rotation.degrees(),
            coordinate(destination)
        ]),
    }
}
