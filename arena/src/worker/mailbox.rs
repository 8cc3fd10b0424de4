//! The shared memory through which the host and one worker exchange batches.
//!
//! It has two halves. The worker can only read the *questions*, so a stray write there is a crash
//! in the game that made it. It writes the *replies*, which the host treats as hostile: it copies
//! them out and checks every number. The worker keeps its answers to itself until a batch is done,
//! so that garbage written during one call can't spoil the answers of another.
//!
//! `runtimes/python/host/mailbox.py` has the worker's side once more, so a change of the layout goes there too.

use std::fs::File;
use std::io;
use std::ops::Range;
use std::sync::atomic::{AtomicU32, Ordering};
use std::time::Duration;

use bytemuck::{Pod, Zeroable};
use memmap2::{MmapOptions, MmapRaw};
use plugin_api::abi::{Batch, Failure};

use super::batch::{LANES, Layout, Panic, Reply, call_of};
use super::strategy::{Strategy, failure_saying};
use crate::linux::denied::Denied;
use crate::linux::{crash, memory};
use crate::text::printable;

const QUESTIONS_START: usize = 64;
const FAILURE_START: usize = 64;
const ANSWERS_START: usize = FAILURE_START + size_of::<Failure>();

// `Layout::check` keeps these from overflowing.
impl Layout {
    fn questions_len(&self) -> usize {
        QUESTIONS_START + self.capacity * self.question_size
    }

    fn panics_start(&self) -> usize {
        ANSWERS_START + self.capacity * self.answer_size
    }

    fn replies_len(&self) -> usize {
        self.panics_start() + self.capacity * size_of::<RawPanic>()
    }
}

#[repr(C)]
pub(super) struct QuestionHead {
    /// The number of the latest batch.
    pub batch: AtomicU32,
    counts: [AtomicU32; LANES],
    /// Nobody reads the answers to so many of the first questions, so they aren't copied.
    unread: AtomicU32,
    /// Whether the answers are written where the host reads them. See [`Mailbox::post_in_place`].
    is_in_place: AtomicU32,
}

#[repr(C)]
pub(super) struct ReplyHead {
    /// The number of the latest batch that is answered.
    pub batch: AtomicU32,
    /// The host adds one for each batch. The worker sleeps on this word and not on [`QuestionHead::batch`], because
    /// a futex in a read-only page is slow.
    pub wake_ups: AtomicU32,
    /// Whether the host must be woken. Often the worker has taken the core from it, and it never fell asleep.
    pub is_host_asleep: AtomicU32,
    /// The worker is on question `first + progress`, counted over all lanes.
    first: AtomicU32,
    progress: AtomicU32,
    panics: AtomicU32,
    /// One of the constants of [`crate::linux::crash`].
    pub crash_note: AtomicU32,
    /// After loading: how many values the worker can hold, or 0 if it refused the plugin.
    pub slots: AtomicU32,
    /// After loading: whether values must be destroyed.
    pub needs_drop: AtomicU32,
    /// Whether an allocation failed in the latest batch.
    pub lacked_memory: AtomicU32,
    /// The bits of all that the plugin has been [`Denied`].
    pub denied: AtomicU32,
    /// The bit of this batch's latest denial, and the question that it came in.
    latest_denied: AtomicU32,
    latest_denied_at: AtomicU32,
}

impl ReplyHead {
    /// This is safe in a signal handler.
    pub fn note(&self, denied: Denied) {
        self.denied.fetch_or(denied.bit(), Ordering::Relaxed);
        self.latest_denied.store(denied.bit(), Ordering::Relaxed);
        self.latest_denied_at.store(self.position() as u32, Ordering::Relaxed);
    }

    /// The host sleeps while the latest answered batch is `seen`, but it may wake early.
    #[inline]
    pub fn await_batch(&self, seen: u32, timeout: Duration) {
        self.is_host_asleep.store(1, Ordering::SeqCst);
        memory::wait(&self.batch, seen, Some(timeout));
        self.is_host_asleep.store(0, Ordering::Relaxed);
    }

    fn position(&self) -> usize {
        self.first.load(Ordering::Relaxed) as usize + self.progress.load(Ordering::Relaxed) as usize
    }
}

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct RawPanic {
    question: u32,
    /// The bit of what was denied in that same call, or 0.
    denied: u32,
    failure: Failure,
}

/// The worker's replies make no sense.
#[derive(Debug, PartialEq)]
pub(super) struct Garbled;

/// Each constructor checks the layout, and makes mappings of the lengths that it needs.
pub(super) struct Mailbox {
    questions: MmapRaw,
    replies: MmapRaw,
    layout: Layout,
}

impl Mailbox {
    /// For a strategy in this process.
    pub fn private(layout: Layout) -> io::Result<Self> {
        layout.check()?;
        let map = |len| MmapOptions::new().len(len).map_anon().map(MmapRaw::from);
        Ok(Self { questions: map(layout.questions_len())?, replies: map(layout.replies_len())?, layout })
    }

    /// The host's side, and the two files for [`Mailbox::open`].
    pub fn shared(layout: Layout) -> io::Result<(Self, [File; 2])> {
        layout.check()?;
        let questions = memory::shared(layout.questions_len())?;
        let replies = memory::shared(layout.replies_len())?;
        let mailbox =
            Self { questions: MmapRaw::map_raw(&questions)?, replies: MmapRaw::map_raw(&replies)?, layout };
        Ok((mailbox, [memory::for_readers(questions)?, replies]))
    }

    /// The worker's side, from the files that [`Mailbox::shared`] made.
    pub fn open(layout: Layout, questions: &File, replies: &File) -> io::Result<Self> {
        layout.check()?;
        let questions = MmapOptions::new().len(layout.questions_len()).map_raw_read_only(questions)?;
        Ok(Self {
            questions,
            replies: MmapOptions::new().len(layout.replies_len()).map_raw(replies)?,
            layout,
        })
    }

    pub fn layout(&self) -> Layout {
        self.layout
    }

    pub fn question_head(&self) -> &QuestionHead {
        // SAFETY: the mapping is aligned, is longer than the head, and any bits are valid atomics.
        unsafe { &*self.questions.as_ptr().cast() }
    }

    pub fn reply_head(&self) -> &ReplyHead {
        // SAFETY: as for `question_head`.
        unsafe { &*self.replies.as_ptr().cast() }
    }

    pub fn question_addresses(&self) -> Range<usize> {
        let start = self.questions.as_ptr() as usize;
        start..start + self.questions.len()
    }

    /// The host's place to write a batch's questions, lane after lane.
    pub fn questions_mut(&mut self) -> &mut [u8] {
        let questions = self.questions.as_mut_ptr().wrapping_add(QUESTIONS_START);
        // SAFETY: this is the rest of the mapping. No other process can write it, and in this one `&mut self`
        // keeps out every other use. Any bytes may be written, since `Strategy::call` trusts none.
        unsafe { std::slice::from_raw_parts_mut(questions, self.layout.questions_len() - QUESTIONS_START) }
    }

    /// The host says how many questions each lane holds, and how many of the first have answers that it won't read.
    pub fn post(&self, counts: [usize; LANES], unread: usize) {
        self.question_head().unread.store(unread as u32, Ordering::Relaxed);
        self.total(counts);
        for (posted, count) in self.question_head().counts.iter().zip(counts) {
            posted.store(count as u32, Ordering::Relaxed);
        }
        self.reply_head().first.store(0, Ordering::Relaxed);
        self.reply_head().progress.store(0, Ordering::Relaxed);
    }

    /// For the rest of its life, a batch is one question, whose answer is far shorter than its room. It is a length and that
    /// many bytes, which aren't copied until [`Mailbox::read_in_place`].
    pub fn post_in_place(&self) {
        self.question_head().is_in_place.store(1, Ordering::Relaxed);
    }

    /// Returns whether the length was within the room.
    pub fn read_in_place(&self, bytes: &mut Vec<u8>) -> bool {
        let mut len = 0usize;
        self.read(ANSWERS_START, bytemuck::bytes_of_mut(&mut len));
        let fits = len <= self.layout.answer_size - size_of::<usize>();
        bytes.resize(if fits { len } else { 0 }, 0);
        self.read(ANSWERS_START + size_of::<usize>(), bytes);
        fits
    }

    fn is_in_place(&self) -> bool {
        self.question_head().is_in_place.load(Ordering::Relaxed) != 0
    }

    /// The questions in each lane of the latest batch.
    #[inline]
    pub fn counts(&self) -> [usize; LANES] {
        self.question_head().counts.each_ref().map(|count| count.load(Ordering::Relaxed) as usize)
    }

    fn total(&self, counts: [usize; LANES]) -> usize {
        let total = counts.into_iter().fold(0, usize::saturating_add);
        assert!(total <= self.layout.capacity, "a batch has more questions than its layout has room for");
        total
    }

    /// The question that the worker says it is on. A plugin can write any number there.
    pub fn position(&self) -> usize {
        self.reply_head().position()
    }

    /// The host copies out the answers to `count` questions.
    pub fn collect(&self, count: usize, reply: &mut Reply) -> Result<(), Garbled> {
        let bytes = self.answer_bytes(count);
        reply.answers.resize(reply.answers.len().max(bytes.end), 0);
        self.read(ANSWERS_START + bytes.start, &mut reply.answers[bytes]);
        reply.panics.clear();
        let panics = self.reply_head().panics.load(Ordering::Relaxed) as usize;
        if panics > count {
            return Err(Garbled);
        }
        for index in 0..panics {
            let mut raw = RawPanic::zeroed();
            let start = self.layout.panics_start() + index * size_of::<RawPanic>();
            self.read(start, bytemuck::bytes_of_mut(&mut raw));
            let question = raw.question as usize;
            if question >= count || reply.panics.last().is_some_and(|last| last.question >= question) {
                return Err(Garbled);
            }
            let text = text_of(&raw.failure).unwrap_or_else(|| "panicked".into());
            let explained = Denied::among(raw.denied).next().map(|denied| denied.before(&text));
            reply.panics.push(Panic { question, text: explained.unwrap_or(text) });
        }
        Ok(())
    }

    /// The part of `count` answers that is to be read.
    fn answer_bytes(&self, count: usize) -> Range<usize> {
        if self.is_in_place() {
            return 0..0;
        }
        let unread = self.question_head().unread.load(Ordering::Relaxed) as usize;
        unread.min(count) * self.layout.answer_size..count * self.layout.answer_size
    }

    /// The message of the latest panic, or the reason why the plugin didn't load.
    pub fn failure_text(&self) -> Option<String> {
        text_of(&self.failure())
    }

    pub fn set_failure_text(&self, text: &str) {
        self.write(FAILURE_START, bytemuck::bytes_of(&failure_saying(text)));
    }

    /// The worker answers the posted batch. `answers` is its private scratch space.
    pub fn answer(&self, strategy: &mut Strategy, answers: &mut Vec<u64>) {
        let Layout { question_size, answer_size, .. } = self.layout;
        let head = self.reply_head();
        let counts = self.counts();
        let total = self.total(counts);
        let bytes = self.answer_bytes(total);
        answers.resize(answers.len().max(bytes.end / 8), 0);
        let answers: &mut [u8] = bytemuck::cast_slice_mut(answers);
        let shared = self.replies.as_mut_ptr().wrapping_add(ANSWERS_START);
        let first_answer = if self.is_in_place() { shared } else { answers.as_mut_ptr() };
        let mut panics = Vec::new();
        let mut next = 0;
        let mut lacked_memory = false;
        head.latest_denied.store(0, Ordering::Relaxed);
        for (lane, count) in counts.into_iter().enumerate() {
            let end = next + count;
            while next < end {
                head.progress.store(0, Ordering::Relaxed);
                head.first.store(next as u32, Ordering::Relaxed);
                self.write(FAILURE_START, &[0; 4]);
                let batch = Batch {
                    len: end - next,
                    questions: self.questions.as_ptr().wrapping_add(QUESTIONS_START + next * question_size),
                    question_stride: question_size,
                    answers: first_answer.wrapping_add(next * answer_size),
                    answer_stride: answer_size,
                    states: std::ptr::null_mut(),
                    progress: head.progress.as_ptr(),
                    failure: self.replies.as_mut_ptr().wrapping_add(FAILURE_START).cast(),
                    reserved: [0; 4],
                };
                // SAFETY: `total` questions fit both buffers, and the layout was checked for alignment and for
                // room for a ticket.
                next += unsafe { strategy.call(call_of(lane), batch) }.min(end - next);
                lacked_memory |= crash::has_lacked_memory();
                if next < end {
                    let is_own = head.latest_denied_at.load(Ordering::Relaxed) as usize == next;
                    let denied = if is_own { head.latest_denied.load(Ordering::Relaxed) } else { 0 };
                    panics.push(RawPanic { question: next as u32, denied, failure: self.failure() });
                    next += 1;
                }
            }
        }
        self.write(ANSWERS_START + bytes.start, &answers[bytes]);
        self.write(self.layout.panics_start(), bytemuck::cast_slice(&panics));
        head.panics.store(panics.len() as u32, Ordering::Relaxed);
        head.lacked_memory.store(lacked_memory.into(), Ordering::Relaxed);
    }

    fn failure(&self) -> Failure {
        let mut failure = Failure::zeroed();
        self.read(FAILURE_START, bytemuck::bytes_of_mut(&mut failure));
        failure
    }

    fn read(&self, start: usize, bytes: &mut [u8]) {
        assert!(start + bytes.len() <= self.replies.len());
        // SAFETY: the range is inside the mapping, which can't shrink. No reference points into
        // it, so a worker that writes meanwhile only changes which bytes we get.
        unsafe { self.replies.as_ptr().add(start).copy_to_nonoverlapping(bytes.as_mut_ptr(), bytes.len()) }
    }

    fn write(&self, start: usize, bytes: &[u8]) {
        assert!(start + bytes.len() <= self.replies.len());
        // SAFETY: the range is inside the mapping, and only atomics are ever borrowed from it.
        unsafe { self.replies.as_mut_ptr().add(start).copy_from_nonoverlapping(bytes.as_ptr(), bytes.len()) }
    }
}

fn text_of(failure: &Failure) -> Option<String> {
    let bytes = failure.text.get(..failure.len as usize).filter(|bytes| !bytes.is_empty())?;
    Some(printable(&String::from_utf8_lossy(bytes), 300))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    const LAYOUT: Layout = Layout { capacity: 4, question_size: 64, answer_size: 8 };

    /// Small numbers get past the first checks, and so reach the later ones.
    fn word() -> impl proptest::strategy::Strategy<Value = u32> {
        prop_oneof![4 => 0..6u32, 1 => 500..520u32, 1 => Just(u32::MAX), 2 => any::<u32>()]
    }

    proptest! {
        #![proptest_config(crate::seeded_cases())]

        #[test]
        fn fuzz_any_replies_are_refused_or_in_range(
            words in prop::collection::vec(word(), LAYOUT.replies_len() / 4),
            count in 0..=LAYOUT.capacity,
        ) {
            let mailbox = Mailbox::private(LAYOUT).unwrap();
            mailbox.write(0, bytemuck::cast_slice(&words));
            let mut reply = Reply::default();
            if mailbox.collect(count, &mut reply).is_ok() {
                prop_assert!(reply.panics.is_sorted_by(|a, b| a.question < b.question));
                prop_assert!(reply.panics.iter().all(|panic| panic.question < count));
            }
            for text in reply.panics.into_iter().map(|panic| panic.text).chain(mailbox.failure_text()) {
                prop_assert!(!text.contains(char::is_control));
            }
        }
    }
}
