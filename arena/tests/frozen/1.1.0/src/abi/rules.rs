//! The part of the ABI for the rules of a teacher's own game: the extension `arena.rules/1`.
//!
//! Such a plugin's record names the game `custom-rules`. Each batch has one question, a [`Message`], and its answer is a
//! `u64` with the length of the reply that follows. The arena asks no more than the answer has room for.
//!
//! `describe` gets a line for each option, with its name, a space and its value. It replies with a line for each fact,
//! which [`Table::describe`] lists; Python adds `note FIELD TEXT`. `advance` gets [`Request`]s, and replies to each with a [`StepHead`] and then:
//!
//! - for each seat to move, a [`StrategyQuestion`](super::custom::StrategyQuestion) without its ticket, and with no more
//!   than the most legal moves, though its count is the true one;
//! - or, if there is none, six scores, each an `f64`;
//! - and the sentence and the picture.
//!
//! Each seat's part, and the texts together, are padded with zeros to a multiple of 8 bytes.

use std::fmt::Write;
use std::mem::size_of;

use super::batch::{answer_each, items_after, Batch, Call, Ticket};
use super::table::{Calls, Extension, States};
use crate::custom::{declaration, Field, Fields, Game, Moves, Options, Value, Writer};
use crate::Rng;

/// A longer sentence or picture is cut short.
pub const MOST_TEXT_BYTES: usize = 16 << 10;

/// It is followed by `len` bytes of text, or by `len` requests.
#[repr(C)]
#[derive(Clone, Copy)]
#[cfg_attr(feature = "host", derive(bytemuck::Pod, bytemuck::Zeroable))]
pub struct Message {
    pub ticket: Ticket,
    pub len: u64,
}

/// Takes one game a step further. The rules write its index to the batch's `progress` before they start on it.
#[repr(C)]
#[derive(Clone, Copy)]
#[cfg_attr(feature = "host", derive(bytemuck::Pod, bytemuck::Zeroable))]
pub struct Request {
    /// Where the rules keep the game.
    pub slot: u32,
    /// A bit for each seat that has moved. With none, a new game is set up.
    pub seats: u8,
    /// 1 if the sentence and the picture are wanted.
    pub tell: u8,
    /// Zero.
    pub reserved: u16,
    /// The state of this step's generator.
    pub rng: u64,
    /// By seat.
    pub moves: [i32; 6],
}

#[repr(C)]
#[derive(Clone, Copy)]
#[cfg_attr(feature = "host", derive(bytemuck::Pod, bytemuck::Zeroable))]
pub struct StepHead {
    /// A bit for each seat to move. If the game lacks one of them, nothing follows the head.
    pub seats: u32,
    /// How many scores the rules gave.
    pub scores: u32,
    pub sentence_len: u32,
    pub picture_len: u32,
}

#[repr(C)]
pub struct RulesCalls {
    pub states: States,
    pub describe: Call<Message, u64>,
    pub advance: Call<Message, u64>,
}

impl RulesCalls {
    /// The calls that play `G`.
    pub const fn of<G: Game>() -> Self {
        Self { states: States::of::<Table<G>>(), describe: describe::<G>, advance: advance::<G> }
    }
}

// SAFETY: this id stands for this layout for ever.
unsafe impl Extension for RulesCalls {
    const ID: &'static str = "arena.rules/1\0";

    fn erased(&self) -> Calls {
        Calls::new(self.states, vec![Calls::erase(self.describe), Calls::erase(self.advance)])
    }
}

/// All games in flight under one set of options.
pub struct Table<G> {
    options: Options,
    seats: usize,
    score_range: (f64, f64),
    games: Vec<Option<G>>,
}

impl<G: Game> Table<G> {
    /// Takes the options, and gives the facts of a game that is set up with them.
    pub fn describe(given: &'static str) -> (Self, String) {
        let mut options = Options::of::<G>();
        for (name, text) in given.lines().filter_map(|line| line.split_once(' ')) {
            for (_, value) in options.0.iter_mut().filter(|(own, _)| *own == name) {
                *value = match value {
                    Value::Int(_) => Value::Int(text.parse().expect("the arena has checked it")),
                    Value::Float(_) => Value::Float(text.parse().expect("the arena has checked it")),
                    Value::Bool(_) => Value::Bool(text == "true"),
                    Value::Text(_) => Value::Text(text),
                };
            }
        }
        let game = G::new(&mut Rng::new(0), &options);
        let name = std::any::type_name::<G>().split('<').next().and_then(|path| path.rsplit("::").next());
        let view = declaration("", G::View::FIELDS);
        let (least, most) = game.score_range();
        let mut facts = format!(
            "name {}\nview {}\nseats {}\nscore_range {least} {most}\nmost_moves {}\nhas_secrets {}\n",
            name.unwrap_or_default(),
            String::from_utf8_lossy(&view[1..]).trim_end_matches('\0'),
            game.seats(),
            G::MOST_MOVES,
            G::HAS_SECRETS,
        );
        for (name, value) in G::OPTIONS {
            // Writing to a string can't fail.
            let _ = match value {
                Value::Int(number) => writeln!(facts, "option int {name} {number}"),
                Value::Float(number) => writeln!(facts, "option float {name} {number}"),
                Value::Bool(truth) => writeln!(facts, "option bool {name} {truth}"),
                Value::Text(text) => writeln!(facts, "option str {name} {}", text.replace('\n', " ")),
            };
        }
        let _ = writeln!(facts, "title {}", G::TITLE.replace('\n', " "));
        for line in G::ABOUT.trim().lines() {
            let _ = writeln!(facts, "about {}", line.trim());
        }
        for (number, name) in game.move_names() {
            let _ = writeln!(facts, "move {number} {}", name.replace('\n', " "));
        }
        (Self { options, seats: game.seats(), score_range: (least, most), games: Vec::new() }, facts)
    }

    #[inline]
    fn advance(&mut self, request: &Request, writer: &mut Writer<'_>) {
        let (slot, mut rng) = (request.slot as usize, Rng::new(request.rng));
        if request.seats == 0 {
            self.games.resize_with(self.games.len().max(slot + 1), || None);
            let game = self.games[slot].insert(G::new(&mut rng, &self.options));
            assert!(
                (game.seats(), game.score_range()) == (self.seats, self.score_range),
                "seats or score_range differs from game to game; let them depend only on the options"
            );
        }
        let game = self.games[slot].as_mut().expect("the arena has set the game up");
        if request.seats != 0 {
            game.play(&Moves { seats: request.seats, moves: request.moves }, &mut rng);
        }
        let seats = game.to_move().iter().fold(0u32, |bits, &seat| bits | 1 << seat.min(31));
        let mut head = [seats, 0, 0, 0];
        let start = writer.at;
        writer.at += size_of::<StepHead>();
        if seats == 0 {
            let scores = game.scores();
            head[1] = scores.len() as u32;
            (0..6).for_each(|seat| scores.get(seat).unwrap_or(&0.0).write(writer));
        }
        if seats >> self.seats == 0 {
            for seat in (0..self.seats).filter(|seat| seats >> seat & 1 == 1) {
                let legal = game.legal_moves(seat);
                writer.put(&u32::try_from(legal.len()).unwrap_or(u32::MAX).to_ne_bytes());
                writer.put(&((size_of::<G::View>() as u32 + 7) / 8 * 8).to_ne_bytes());
                game.view(seat).write(writer);
                writer.align(8);
                legal.iter().take(G::MOST_MOVES).for_each(|chosen| writer.put(&chosen.to_ne_bytes()));
                writer.align(8);
            }
            if request.tell != 0 {
                for (len, text) in head[2..].iter_mut().zip([game.sentence(), game.picture()]) {
                    *len = text.len().min(MOST_TEXT_BYTES) as u32;
                    writer.put(&text.as_bytes()[..*len as usize]);
                }
                writer.align(8);
            }
        }
        let mut before = Writer { bytes: writer.bytes, at: start };
        head.iter().for_each(|word| before.put(&word.to_ne_bytes()));
        if seats == 0 {
            self.games[slot] = None;
        }
    }
}

/// Has `write` write the reply, and puts its length first.
///
/// # Safety
/// `answer` must be one that [`answer_each`] gave for `batch`.
unsafe fn reply(batch: *const Batch<Message, u64>, answer: *mut u64, write: impl FnOnce(&mut Writer<'_>)) {
    // SAFETY: an answer has room for its length, and the rest of its stride follows that.
    unsafe {
        let bytes = std::slice::from_raw_parts_mut(answer.add(1).cast(), (*batch).answer_stride - 8);
        let mut writer = Writer { bytes, at: 0 };
        write(&mut writer);
        answer.write(writer.at as u64);
    }
}

unsafe extern "C" fn describe<G: Game>(batch: *const Batch<Message, u64>) -> usize {
    // SAFETY: the arena passes a valid batch, whose slot is free.
    unsafe {
        answer_each(batch, |value: *mut Table<G>, message, answer| {
            let given = String::from_utf8_lossy(items_after(batch, message, (*message).len as usize));
            // A process is given its options once, and they are in use until it ends.
            let (table, facts) = Table::describe(Box::leak(given.into()));
            reply(batch, answer, |writer| writer.put(facts.as_bytes()));
            value.write(table);
        })
    }
}

unsafe extern "C" fn advance<G: Game>(batch: *const Batch<Message, u64>) -> usize {
    // SAFETY: the arena passes a valid batch, whose slot holds a value from `describe`. Any bits are a request.
    unsafe {
        answer_each(batch, |value: *mut Table<G>, message, answer| {
            let requests: &[Request] = items_after(batch, message, (*message).len as usize);
            reply(batch, answer, |writer| {
                for (index, request) in requests.iter().enumerate() {
                    (*batch).progress.write_volatile(index as u32);
                    (*value).advance(request, writer);
                }
            });
        })
    }
}
