//! The main loop of a worker process. It confines itself, loads one plugin, and answers batches through shared
//! memory until the host kills it.

use std::error::Error;
use std::fs::File;
use std::io::Write;
use std::sync::atomic::Ordering;

use serde::{Deserialize, Serialize};

use super::batch::Layout;
use super::mailbox::Mailbox;
use super::strategy::Strategy;
use crate::linux::confine::{self, Layers};
use crate::linux::{crash, memory, process};
use crate::{games, runtimes};

/// The first argument of a worker process.
pub(super) const ARGUMENT: &str = "--internal-worker";
/// The number of the batch whose reply says that loading is over.
pub(super) const LOADED: u32 = 1;

/// All that the host tells a new worker.
#[derive(Serialize, Deserialize)]
pub(super) struct WorkerConfig {
    pub host_pid: u32,
    pub game: String,
    pub layout: Layout,
    pub memory_bytes: u64,
    pub layers: Layers,
}

/// Becomes a worker, and never returns, if this process was started as one. Workers are copies
/// of the running program, so every program that plays plugins calls this first in `main`.
pub fn serve_if_worker() {
    if std::env::args_os().nth(1).is_some_and(|argument| argument == ARGUMENT) {
        // Neither a panic nor an exit handler may get back to the caller, whose descriptors have been closed.
        let Ok(Err(error)) = std::panic::catch_unwind(serve) else { process::exit_with(101) };
        let _ = writeln!(std::io::stderr(), "arena: the worker couldn't start: {error}");
        process::exit_with(2);
    }
}

fn serve() -> Result<std::convert::Infallible, Box<dyn Error>> {
    // SAFETY: `serve_if_worker` ends the process after this function, which uses only what it opens itself.
    unsafe { process::drop_inheritance() }?;
    let (config, files) = process::receive()?;
    let config: WorkerConfig = serde_json::from_slice(&config)?;
    process::die_with(config.host_pid)?;
    let [questions, replies, plugin] = <[File; 3]>::try_from(files).map_err(|_| "its files are missing")?;
    let mailbox: &Mailbox = Box::leak(Box::new(Mailbox::open(config.layout, questions, replies)?));
    let posted = &mailbox.question_head().batch;
    let head = mailbox.reply_head();
    crash::watch(&head.crash_note, mailbox.question_addresses());
    crash::unbuffer_c_output();

    let mut strategy = confine_and_load(&config, plugin);
    mailbox.set_failure_text(strategy.as_ref().err().map_or("", String::as_str));
    head.slots.store(strategy.as_ref().map_or(0, Strategy::slots) as u32, Ordering::Relaxed);
    head.needs_drop.store(strategy.as_ref().is_ok_and(Strategy::needs_drop).into(), Ordering::Relaxed);

    let mut answers = Vec::new();
    let mut batch = LOADED;
    loop {
        head.batch.store(batch, Ordering::Release);
        memory::wake(&head.batch);
        let Ok(strategy) = &mut strategy else { process::exit_with(0) };
        loop {
            let seen = head.wake_ups.load(Ordering::Acquire);
            if posted.load(Ordering::Relaxed) != batch {
                break;
            }
            memory::wait(&head.wake_ups, seen, None);
        }
        std::sync::atomic::fence(Ordering::Acquire);
        batch = batch.wrapping_add(1);
        crash::forget_errors();
        mailbox.answer(strategy, &mut answers);
    }
}

fn confine_and_load(config: &WorkerConfig, plugin: File) -> Result<Strategy, String> {
    let game = games::by_name(&config.game).ok_or("is for an unknown game")?;
    let confined = confine::limit_memory(config.memory_bytes).map_err(Into::into);
    confined.and_then(|()| confine::apply(config.layers)).map_err(|error| {
        format!("couldn't be confined on this machine ({error}); if you trust it, use --no-confinement")
    })?;
    crash::forget_errors();
    let strategy = Strategy::new(runtimes::load(&plugin, game)?, config.layout.capacity)?;
    // SAFETY: this process holds only the plugin, and the host trusts nothing that it writes.
    Ok(unsafe { strategy.trusting_tickets() })
}
