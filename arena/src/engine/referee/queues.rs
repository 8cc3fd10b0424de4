//! The questions that wait for each entry, and whose turn it is. It touches nothing.
//!
//! An exchange with a worker costs as much as hundreds of questions, so the aim is few exchanges. The entry whose
//! questions have waited longest in all goes next. A busy worker then gets large batches, and the last games of old
//! lineups neither cost a batch each nor stay in flight for good.

use std::mem;

use super::batch::Batch;
use crate::games::{SeatRef, side_by_side};
use crate::worker::{ENTER, TURNS};

pub(super) struct Queues {
    /// By entry. One more at the end collects the games that are over.
    pub waiting: Vec<Batch>,
    /// How many questions each of those has.
    pub sizes: Vec<u32>,
    /// For each entry, the sum of those questions' waits, counted in the questions that others were asked meanwhile.
    waited: Vec<f32>,
    /// The questions that were asked since those sums were brought up to date.
    asked: usize,
}

impl Queues {
    pub fn new(entries: usize) -> Self {
        Self {
            waiting: (0..=entries).map(|_| Batch::default()).collect(),
            sizes: vec![0; entries + 1],
            waited: vec![0.0; entries],
            asked: 0,
        }
    }

    #[inline(always)]
    pub fn push(&mut self, entry: usize, lane: usize, seat: SeatRef) {
        self.waiting[entry].lanes[lane].push(seat);
        self.sizes[entry] += 1;
    }

    /// Queues the first `count` of these seats in the first lane. To copy all and drop some takes no call.
    #[inline(always)]
    pub fn push_enters<const N: usize>(&mut self, entry: usize, seats: &[SeatRef; N], count: usize) {
        let lane = &mut self.waiting[entry].lanes[ENTER];
        let len = lane.len();
        lane.extend_from_slice(seats);
        lane.truncate(len + count);
        self.sizes[entry] += count as u32;
    }

    /// Queues each seat in the `TURNS` lane of the entry beside it. In a loop of its own, a push needn't wait to learn its queue,
    /// and holds up nothing after it.
    #[inline(always)]
    pub fn push_turns(&mut self, turns: &[(u32, SeatRef)]) {
        let waiting = &mut self.waiting[..];
        let sizes = &mut self.sizes[..waiting.len()];
        for &(entry, seat) in turns {
            waiting[entry as usize].lanes[TURNS].push(seat);
            sizes[entry as usize] += 1;
        }
    }

    pub fn is_empty(&self) -> bool {
        self.sizes.iter().all(|&size| size == 0)
    }

    /// Brings an entry's size up to date, after its questions were changed from outside.
    pub fn count_again(&mut self, entry: usize) {
        self.sizes[entry] = self.waiting[entry].lanes.iter().map(Vec::len).sum::<usize>() as u32;
        if self.sizes[entry] == 0 {
            self.waited[entry] = 0.0;
        }
    }

    /// Fills `entries` with those that are to be served next, the most overdue first. They are at most `most`, and hold
    /// about `questions` at most. It stays empty if nothing waits.
    pub fn most_overdue(&mut self, most: usize, mut questions: usize, entries: &mut Vec<usize>) {
        let asked = mem::take(&mut self.asked).max(1) as f32;
        let (mut longest, mut waiting) = (0, 0);
        let sizes = &self.sizes[..self.waited.len()];
        for (waited, &size) in side_by_side(self.waited.iter_mut(), sizes.iter()) {
            *waited += asked * size as i32 as f32;
            // Floats that aren't negative are in the order of their bits, and a loop over integers is vectorised.
            longest = longest.max(waited.to_bits() as i32);
            waiting += u32::from(size > 0);
        }
        let least = (f32::from_bits(longest as u32) / 2.0).max(1.0);
        entries.clear();
        for entry in 0..self.waited.len() {
            if self.waited[entry] >= least {
                entries.push(entry);
            }
        }
        // A game goes no further within one group, so a group leaves out half of those who could take it on.
        let most = most.min(waiting as usize / 2).max(1);
        let rank = |&entry: &usize| (!self.waited[entry].to_bits(), entry);
        if entries.len() > most {
            entries.select_nth_unstable_by_key(most, rank);
            entries.truncate(most);
        }
        entries.sort_unstable_by_key(rank);
        entries.retain(|&entry| {
            let has_room = questions > 0;
            questions = questions.saturating_sub(sizes[entry] as usize);
            has_room
        });
    }

    /// Moves an entry's questions to `batch`, which is empty. They will be asked along with so many `young` ones.
    pub fn take(&mut self, entry: usize, young: usize, batch: &mut Batch) {
        let waiting = &mut self.waiting[entry];
        mem::swap(waiting, batch);
        // A first lane's questions can't go before those that a sweep has written, so they wait for a batch of their own.
        if young > 0 {
            mem::swap(&mut waiting.lanes[ENTER], &mut batch.lanes[ENTER]);
        }
        let left = waiting.lanes[ENTER].len() as u32;
        self.asked += young + (mem::replace(&mut self.sizes[entry], left) - left) as usize;
        self.waited[entry] *= f32::from(left > 0);
    }

    /// Queues the questions of a batch that has had no answers.
    #[cold]
    pub fn put_back(&mut self, entry: usize, batch: &mut Batch) {
        for (lane, own) in self.waiting[entry].lanes.iter_mut().zip(&mut batch.lanes) {
            lane.append(own);
        }
        self.count_again(entry);
    }
}
