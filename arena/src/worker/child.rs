//! The life of a worker process.

use std::error::Error;
use std::fs::File;
use std::sync::atomic::Ordering;

use serde::{Deserialize, Serialize};

use super::loader::{self, Strategy};
use super::mailbox::{Layout, Mailbox};
use crate::games;
use crate::linux::confine::{self, Layers};
use crate::linux::{crash, memory, process};

/// The first argument of a worker process.
pub(super) const ARGUMENT: &str = "--internal-worker";
/// The number of the batch whose reply says that loading is over.
pub(super) const LOADED: u32 = 1;

/// All that the host tells a new worker.
#[derive(Serialize, Deserialize)]
pub(super) struct Briefing {
    pub host: u32,
    pub game: String,
    pub layout: Layout,
    pub memory_bytes: u64,
    pub layers: Layers,
}

/// Becomes a worker, and never returns, if this process was started as one. Workers are copies
/// of the running program, so every program that plays plugins calls this first in `main`.
pub fn serve_if_worker() {
    if std::env::args_os().nth(1).is_some_and(|argument| argument == ARGUMENT) {
        let Err(error) = serve();
        eprintln!("arena: the worker couldn't start: {error}");
        std::process::exit(2);
    }
}

fn serve() -> Result<std::convert::Infallible, Box<dyn Error>> {
    let (briefing, files) = process::receive()?;
    let briefing: Briefing = serde_json::from_slice(&briefing)?;
    process::die_with(briefing.host)?;
    let [questions, replies, plugin] = <[File; 3]>::try_from(files).map_err(|_| "its files are missing")?;
    let mailbox: &Mailbox = Box::leak(Box::new(Mailbox::open(briefing.layout, questions, replies)?));
    let (bell, head) = (&mailbox.question_head().bell, mailbox.reply_head());
    crash::watch(&head.crash_note, mailbox.question_addresses());
    crash::unbuffer_c_output();

    let strategy = confine_and_load(&briefing, plugin);
    let (slots, leaves) =
        strategy.as_ref().map_or((0, false), |strategy| (strategy.slots(), strategy.leaves()));
    mailbox.set_last_words(strategy.as_ref().err().map_or("", String::as_str));
    head.slots.store(slots as u32, Ordering::Relaxed);
    head.leaves.store(leaves.into(), Ordering::Relaxed);

    let mut answers = Vec::new();
    let mut batch = LOADED;
    loop {
        head.bell.store(batch, Ordering::Release);
        memory::wake(&head.bell);
        let Ok(strategy) = &strategy else { process::exit_now() };
        loop {
            let seen = head.alarm.load(Ordering::Acquire);
            if bell.load(Ordering::Relaxed) != batch {
                break;
            }
            memory::wait(&head.alarm, seen, None);
        }
        std::sync::atomic::fence(Ordering::Acquire);
        batch = batch.wrapping_add(1);
        crash::forget_errors();
        mailbox.answer(strategy, &mut answers);
    }
}

fn confine_and_load(briefing: &Briefing, plugin: File) -> Result<Strategy, String> {
    let game = games::by_name(&briefing.game).ok_or("is for an unknown game")?;
    let confined = confine::limit_memory(briefing.memory_bytes).map_err(Into::into);
    confined.and_then(|()| confine::apply(briefing.layers)).map_err(|error| {
        format!("couldn't be confined on this machine ({error}); if you trust it, use --no-confinement")
    })?;
    crash::forget_errors();
    Strategy::new(loader::load(&plugin, game)?, briefing.layout.capacity)
}
