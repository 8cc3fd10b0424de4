//! Safe code may misuse a worker in any way, and gets an error or a panic instead of undefined behaviour.

use std::sync::atomic::AtomicBool;

use plugin_api::Rng;
use plugin_api::abi::Ticket;
use plugin_api::abi::duel::DuelFields;
use plugin_api::abi::maze::MazeFields;
use plugin_api::abi::truel::TruelCalls;
use plugin_api::truel::{Target, TruelStatus, Trueller};

use super::batch::ENTER;
use super::*;
use crate::games::{self, Builtin};

const SHOOT: usize = 1;
const TRUEL: Layout = Layout { capacity: 300, question_size: 64, answer_size: 8 };

/// Its value owns memory. It fails to enter seat 1.
#[derive(Default)]
struct Boxed(Box<usize>);

impl Trueller for Boxed {
    fn enter_game(&mut self, seat: usize, _: &TruelStatus) {
        assert_ne!(seat, 1);
    }

    fn shoot(&mut self, _: &TruelStatus, _: &mut Rng) -> Target {
        Target::Seat(*self.0)
    }
}

static BOXED: Builtin = Builtin { name: "", about: "", calls: || TruelCalls::of::<Boxed>().erased() };

fn start(builtin: &'static Builtin, layout: Layout) -> Result<Worker, Stop> {
    let game = games::by_name("truel").unwrap();
    let limits = Limits::of(game);
    Worker::start(
        Code::Builtin(builtin),
        game,
        layout,
        &Isolation::InProcess,
        limits,
        &AtomicBool::new(false),
    )
}

/// Sends a batch of (lane, slot, seat), sorted by lane. Returns the questions that failed.
fn failures(worker: &mut Worker, questions: &[(usize, u32, u32)]) -> Vec<usize> {
    let mut counts = [0; LANES];
    for (&(lane, slot, seat), place) in questions.iter().zip(worker.questions_mut().chunks_mut(64)) {
        place[..16].copy_from_slice(bytemuck::bytes_of(&Ticket { slot, seat, rng: 0 }));
        counts[lane] += 1;
    }
    let mut reply = Reply::default();
    worker.exchange(counts, &mut reply, &AtomicBool::new(false)).unwrap();
    reply.panics.iter().map(|panic| panic.question).collect()
}

#[test]
fn only_a_slot_that_holds_a_value_is_asked() {
    let worker = &mut start(&BOXED, TRUEL).unwrap();
    let out_of_range = [(ENTER, 300, 0), (ENTER, u32::MAX, 0), (SHOOT, 300, 0), (LEAVE, 300, 0)];
    assert_eq!(failures(worker, &out_of_range), [0, 1, 2, 3]);
    let never_entered = [(SHOOT, 0, 0), (TURNS, 0, 0), (LEAVE, 0, 0)];
    assert_eq!(failures(worker, &never_entered), [0, 1, 2]);
    let failed_to_enter =
        [(ENTER, 0, 0), (ENTER, 1, 1), (ENTER, 2, 0), (SHOOT, 1, 1), (SHOOT, 2, 0), (LEAVE, 1, 1)];
    assert_eq!(failures(worker, &failed_to_enter), [1, 3, 5]);
    let leaving_twice = [(LEAVE, 0, 0), (LEAVE, 0, 0), (LEAVE, 2, 0)];
    assert_eq!(failures(worker, &leaving_twice), [1]);
    let has_left = [(SHOOT, 0, 0)];
    assert_eq!(failures(worker, &has_left), [0]);
    for lane in [ENTER, SHOOT, LEAVE] {
        let long_batch: Vec<_> = (0..300).map(|slot| (lane, slot, u32::from(slot == 200))).collect();
        assert_eq!(failures(worker, &long_batch), [200]);
    }
}

#[test]
#[should_panic(expected = "more questions than")]
fn counts_that_overflow_are_refused() {
    let counts = [usize::MAX, 2, 0, 0, 0, 0];
    let _ = start(&BOXED, TRUEL).unwrap().exchange(counts, &mut Reply::default(), &AtomicBool::new(false));
}

#[test]
fn impossible_sizes_are_refused() {
    for layout in [
        Layout { question_size: 68, ..TRUEL },
        Layout { question_size: 8, ..TRUEL },
        Layout { answer_size: 12, ..TRUEL },
        Layout { capacity: 16, question_size: 1 << 60, ..TRUEL },
        Layout { capacity: 16, answer_size: 1 << 60, ..TRUEL },
        Layout { capacity: 1 << 32, ..TRUEL },
    ] {
        assert!(matches!(start(&BOXED, layout), Err(Stop::System(_))), "{layout:?}");
    }
}

#[test]
fn a_strategy_fails_if_its_questions_or_answers_do_not_fit() {
    let questions = [(ENTER, 0, 0), (SHOOT, 0, 0)];
    assert_eq!(failures(&mut start(&BOXED, Layout { answer_size: 0, ..TRUEL }).unwrap(), &questions), [1]);
    assert_eq!(
        failures(&mut start(&BOXED, Layout { question_size: 16, ..TRUEL }).unwrap(), &questions),
        [0, 1]
    );
    for other_game in ["maze", "duel", "peter"] {
        let builtin = &games::by_name(other_game).unwrap().builtins[0];
        assert_eq!(failures(&mut start(builtin, TRUEL).unwrap(), &questions), [0, 1]);
    }
}

#[test]
fn a_view_cannot_claim_more_data_than_its_question_holds() {
    let enters = |game: &str, view: &[u8]| {
        let layout =
            Layout { capacity: 64, question_size: size_of::<Ticket>() + view.len() + 16, answer_size: 24 };
        let mut worker = start(&games::by_name(game).unwrap().builtins[0], layout).unwrap();
        worker.questions_mut()[size_of::<Ticket>()..][..view.len()].copy_from_slice(view);
        failures(&mut worker, &[(ENTER, 0, 0)]).is_empty()
    };
    let tree = |leaf_count| DuelFields { depth: 2, branches: 2, leaf_count, ..Default::default() };
    assert_eq!(
        [4, 5, u32::MAX].map(|leaves| enters("duel", bytemuck::bytes_of(&tree(leaves)))),
        [true, false, false]
    );
    let board = |rows| MazeFields { rows, columns: 4, player_count: 1, ..Default::default() };
    assert_eq!([4, 5, -1].map(|rows| enters("maze", bytemuck::bytes_of(&board(rows)))), [true, false, false]);
}
