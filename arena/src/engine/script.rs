//! Questions that one seat has had, ready to be asked again: to bring a new worker up to date, or to see whether a
//! worker still answers as another did. It is plain data.

use plugin_api::abi::Ticket;

use crate::worker::LANES;

/// One seat's questions, in one game or several. Its slots are numbered from 0.
#[derive(Clone, Default)]
pub(crate) struct Script {
    /// Each question's lane, and whether it has an answer.
    steps: Vec<(usize, bool)>,
    /// Each question's ticket and view.
    bytes: Vec<u8>,
}

/// As many of a script's questions as one batch can hold.
pub(super) struct Passage<'a> {
    pub counts: [usize; LANES],
    steps: &'a [(usize, bool)],
    bytes: &'a [u8],
}

impl Script {
    /// Adds a question, and gives the place for its view.
    pub(super) fn push(
        &mut self,
        lane: usize,
        has_answer: bool,
        ticket: Ticket,
        view_size: usize,
    ) -> &mut [u8] {
        self.steps.push((lane, has_answer));
        self.bytes.extend_from_slice(bytemuck::bytes_of(&ticket));
        let start = self.bytes.len();
        self.bytes.resize(start + view_size, 0);
        &mut self.bytes[start..]
    }

    /// Joins whole games, `width` at a time in slots of their own, so that they need few batches.
    pub(super) fn side_by_side(games: &[Self], width: usize) -> Self {
        let mut joined = Self::default();
        for games in games.chunks(width) {
            let mut questions = Vec::new();
            for (slot, game) in games.iter().enumerate() {
                for (round, passage) in game.passages(usize::MAX).enumerate() {
                    let own = passage.steps.iter().zip(passage.bytes.chunks_exact(passage.question_size()));
                    questions.extend(own.map(|(&step, bytes)| (round, step, slot, bytes)));
                }
            }
            questions.sort_by_key(|&(round, (lane, _), ..)| (round, lane));
            for (_, step, slot, bytes) in questions {
                let start = joined.bytes.len();
                joined.steps.push(step);
                joined.bytes.extend_from_slice(bytes);
                shift_slot(&mut joined.bytes[start..], slot as u32);
            }
        }
        joined
    }

    pub fn len(&self) -> usize {
        self.steps.len()
    }

    pub(super) fn size(&self) -> usize {
        self.bytes.len()
    }

    /// A batch is answered lane after lane, so a passage ends where an earlier lane comes up.
    pub(super) fn passages(&self, capacity: usize) -> impl Iterator<Item = Passage<'_>> {
        let size = self.bytes.len() / self.steps.len().max(1);
        let mut rest = &self.bytes[..];
        self.steps.chunk_by(|a, b| a.0 <= b.0).flat_map(move |steps| steps.chunks(capacity)).map(
            move |steps| {
                let bytes;
                (bytes, rest) = rest.split_at(steps.len() * size);
                let mut counts = [0; LANES];
                steps.iter().for_each(|&(lane, _)| counts[lane] += 1);
                Passage { counts, steps, bytes }
            },
        )
    }
}

impl Passage<'_> {
    pub fn write(&self, slot: u16, questions: &mut [u8]) {
        let questions = &mut questions[..self.bytes.len()];
        questions.copy_from_slice(self.bytes);
        questions
            .chunks_exact_mut(self.question_size())
            .for_each(|question| shift_slot(question, slot.into()));
    }

    fn question_size(&self) -> usize {
        self.bytes.len() / self.steps.len()
    }

    /// Leaves out the places of the questions that have no answer, since those hold older bytes.
    pub fn answers<'a>(&'a self, reply: &'a [u8], size: usize) -> impl Iterator<Item = &'a [u8]> {
        reply
            .chunks_exact(size)
            .zip(self.steps)
            .filter(|(_, (_, has_answer))| *has_answer)
            .map(|(answer, _)| answer)
    }
}

fn shift_slot(question: &mut [u8], by: u32) {
    let slot = &mut question[std::mem::offset_of!(Ticket, slot)..][..4];
    let shifted = bytemuck::pod_read_unaligned::<u32>(slot) + by;
    slot.copy_from_slice(&shifted.to_ne_bytes());
}
