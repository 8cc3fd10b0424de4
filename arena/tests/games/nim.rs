//! Nim, the game that `docs/adding-a-game.md` builds, in an arena of its own. Two players take turns to remove one to
//! three of 21 stones, and whoever takes the last wins.
#![allow(unsafe_code)]

use std::process::ExitCode;

use arena::games::{BadOption, Builtin, Format, Game, Info, Options, Purpose, SeatSet, Step};
use plugin_api::Rng;
use plugin_api::abi::{Batch, Call, Calls, Extension, States, Ticket};

// What crosses into a plugin. `nim.c` declares the same.

#[repr(C)]
struct NimQuestion {
    ticket: Ticket,
    stones: u64,
}

#[repr(C)]
struct NimCalls {
    states: States,
    enter_game: Call<u8, u8>,
    choose: Call<u8, u8>,
}

// SAFETY: the type is `repr(C)`, and this id stands for its layout for ever.
unsafe impl Extension for NimCalls {
    const ID: &'static str = "arena.nim/1\0";

    fn erased(&self) -> Calls {
        Calls {
            state_size: self.states.size,
            state_align: self.states.align,
            play: vec![self.enter_game, self.choose],
            // SAFETY: the two signatures differ only in what a thin pointer points to.
            leave: self.states.leave.map(|leave| unsafe { std::mem::transmute::<_, Call<u8, u8>>(leave) }),
        }
    }
}

// The built-in strategies, which fill empty seats and serve as reference opponents.

const BUILTINS: &[Builtin] = &[
    Builtin { name: "timid", about: "takes one stone", calls: always_taking::<1> },
    Builtin { name: "greedy", about: "takes as many as it may", calls: always_taking::<3> },
];

fn always_taking<const MOST: u64>() -> Calls {
    Calls { state_size: 0, state_align: 1, play: vec![enter_game, choose::<MOST>], leave: None }
}

unsafe extern "C" fn enter_game(batch: *const Batch<u8, u8>) -> usize {
    // SAFETY: the arena passes a valid batch.
    unsafe { (*batch).len }
}

unsafe extern "C" fn choose<const MOST: u64>(batch: *const Batch<u8, u8>) -> usize {
    // SAFETY: the arena passes a valid batch, with this game's sizes of question and answer.
    unsafe {
        let batch = &*batch;
        for index in 0..batch.len {
            let question = &*batch.questions.add(index * batch.question_stride).cast::<NimQuestion>();
            batch.answers.add(index * batch.answer_stride).cast::<u64>().write(question.stones.min(MOST));
        }
        batch.len
    }
}

// The rules.

const CHOOSE: usize = 1;

struct Nim(Format);

struct Pile {
    stones: u64,
    to_move: usize,
    forfeited: SeatSet,
}

impl Game for Nim {
    const INFO: &'static Info = &Info { title: "Nim", ..Info::new("nim", BUILTINS, NimCalls::find) };

    type PerSeat<T: Copy + Default + Send> = [T; 2];
    type Deal = ();
    type State = Pile;
    type Event = ();

    fn configure(_options: &Options, _purpose: Purpose) -> Result<Self, BadOption> {
        Ok(Self(Format::for_seats(2)))
    }

    fn format(&self) -> &Format {
        &self.0
    }

    fn view_size(&self) -> usize {
        size_of::<u64>()
    }

    fn answer_size(&self) -> usize {
        size_of::<u64>()
    }

    fn deal(&self, _variant: usize, _public: Rng) {}

    fn start(&self, _deal: &(), _hidden: Rng) -> Pile {
        Pile { stones: 21, to_move: 0, forfeited: SeatSet::default() }
    }

    fn view(&self, pile: &Pile, _call: usize, _seat: usize, view: &mut [u8]) {
        view.copy_from_slice(&pile.stones.to_ne_bytes());
    }

    fn answer(&self, pile: &mut Pile, call: usize, seat: usize, answer: &[u8]) -> Result<(), String> {
        if call == CHOOSE {
            let taken: u64 = bytemuck::pod_read_unaligned(answer);
            if !(1..=pile.stones.min(3)).contains(&taken) {
                return Err(format!("took {taken} of {} stones, and may take one to three", pile.stones));
            }
            pile.stones -= taken;
            pile.to_move = 1 - seat;
        }
        Ok(())
    }

    fn forfeit(&self, pile: &mut Pile, seat: usize) {
        pile.forfeited.0 |= 1 << seat;
    }

    fn advance(&self, pile: &mut Pile, _log: &mut impl FnMut(())) -> Step {
        if !pile.forfeited.is_empty() {
            Step::over((0..2).filter(|&seat| !pile.forfeited.has(seat)).collect(), 0)
        } else if pile.stones == 0 {
            Step::over(SeatSet::only(1 - pile.to_move), 0)
        } else {
            Step::ask(CHOOSE, SeatSet::only(pile.to_move))
        }
    }
}

fn main() -> ExitCode {
    arena::engine::add_game::<Nim>();
    arena::worker::serve_if_worker();
    arena::cli::main()
}
