//! A seat whose answers come from a person or a remote client. It only calls the function that it is given.

use std::fmt;
use std::sync::{Mutex, PoisonError};

use plugin_api::abi::Ticket;

use super::batch::{LANES, LEAVE, Layout, Panic, Reply, call_of};
use super::mailbox::Mailbox;
use crate::games::Question;

/// Writes the answer to a question, or says why it gives up. It may take as long as it likes.
pub type Answerer = Box<dyn FnMut(Question<'_>, &mut [u8]) -> Result<(), String> + Send>;

/// Plays a seat through an [`Answerer`].
pub struct Guest(Mutex<Answerer>);

impl Guest {
    /// A guest for one game.
    pub fn new(answerer: Answerer) -> Self {
        Self(Mutex::new(answerer))
    }

    pub(super) fn answer(&self, mailbox: &mut Mailbox, counts: [usize; LANES], reply: &mut Reply) {
        let answerer = &mut *self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let Layout { question_size, answer_size, .. } = mailbox.layout();
        *reply = Reply::default();
        let calls = (0..LEAVE).flat_map(|lane| std::iter::repeat_n(call_of(lane), counts[lane]));
        let questions = mailbox.questions_mut().chunks(question_size);
        for (number, (call, question)) in calls.zip(questions).enumerate() {
            let (ticket, view) = question.split_at(size_of::<Ticket>());
            let ticket: Ticket = bytemuck::pod_read_unaligned(ticket);
            let mut answer = vec![0; answer_size];
            let outcome = answerer(Question { call, seat: ticket.seat as usize, view }, &mut answer);
            reply.answers.extend(answer);
            reply.panics.extend(outcome.err().map(|text| Panic { question: number, text }));
        }
    }
}

impl fmt::Debug for Guest {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Guest")
    }
}
