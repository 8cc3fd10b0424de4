//! The main loop of a worker process. It is copied from the forker, confines itself, loads one plugin, and answers
//! batches through shared memory until the host kills it.

use std::error::Error;
use std::fs::File;
use std::io::Write;
use std::sync::atomic::Ordering;

use serde::{Deserialize, Serialize};

use super::batch::Layout;
use super::mailbox::Mailbox;
use super::strategy::Strategy;
use crate::linux::confine::{self, Confinement, Layers};
use crate::linux::{clock, crash, denied, forker, memory, process, ulimit};
use crate::{games, runtimes};

/// The first argument of the forker, and so of each worker.
pub(super) const ARGUMENT: &str = "--internal-worker";
/// The number of the reply that says that the worker has confined itself. It loads the plugin only once the host has
/// seen that, so a failure before it is surely the machine's, and no plugin can pass its own off as one.
pub(super) const CONFINED: u32 = 1;
/// The number of the batch whose reply says that loading is over.
pub(super) const LOADED: u32 = 2;

/// All that the host tells the forker.
#[derive(Serialize, Deserialize)]
pub(super) struct ForkerConfig {
    pub host_pid: u32,
    pub layers: Layers,
}

/// All that the host tells a new worker.
#[derive(Serialize, Deserialize)]
pub(super) struct WorkerConfig {
    pub game: String,
    pub layout: Layout,
    pub memory_bytes: u64,
    pub clock_shift: u32,
}

/// Becomes a worker, and never returns, if this process was started as one. Workers are copies
/// of the running program, so every program that plays plugins calls this first in `main`.
pub fn serve_if_worker() {
    if std::env::args_os().nth(1).is_some_and(|argument| argument == ARGUMENT) {
        // Neither a panic nor an exit handler may get back to the caller, whose descriptors have been closed.
        let _ = std::panic::catch_unwind(make_workers);
        process::exit_with(2);
    }
}

/// Does once what all workers would do alike, and then makes one for each request.
fn make_workers() -> Result<(), Box<dyn Error>> {
    // SAFETY: `serve_if_worker` ends the process after this function, which uses only what it opens itself.
    unsafe { process::drop_inheritance() }?;
    let (config, mut files) = process::receive()?;
    let ForkerConfig { host_pid, layers } = serde_json::from_slice(&config)?;
    process::die_with(host_pid)?;
    // This process isn't confined, so no plugin may reach into it.
    confine::hide_memory();
    crash::unbuffer_c_output();
    ulimit::lift_soft_limits();
    let mut confinement = Some(Confinement::new(layers));
    let become_worker = |config: Vec<u8>, files| {
        let Err(error) = serve(host_pid, confinement.take().expect("each copy has its own"), &config, files);
        let _ = writeln!(std::io::stderr(), "arena: the worker couldn't start: {error}");
        process::exit_with(2);
    };
    // SAFETY: `serve_if_worker` comes first in `main`, so no other thread is at work.
    Ok(unsafe { forker::serve(files.pop().ok_or("its socket is missing")?, become_worker) }?)
}

fn serve(
    host_pid: u32,
    confinement: Result<Confinement, impl Error + 'static>,
    config: &[u8],
    files: Vec<File>,
) -> Result<std::convert::Infallible, Box<dyn Error>> {
    process::die_with(host_pid)?;
    confine::show_memory();
    let [questions, replies, plugin, output] =
        <[File; 4]>::try_from(files).map_err(|_| "its files are missing")?;
    process::detach(output)?;
    let config: WorkerConfig = serde_json::from_slice(config)?;
    let mailbox: &Mailbox = Box::leak(Box::new(Mailbox::open(config.layout, questions, replies)?));
    let head = mailbox.reply_head();
    crash::watch(&head.crash_note, mailbox.question_addresses());
    denied::listen(denied::Listener {
        on_denied: Box::new(|denied| head.note(denied)),
        is_sought_by_runtime: runtimes::seek,
    });
    clock::shift(config.clock_shift);
    let confined = confine::limit_memory(config.memory_bytes).map_err(Into::into);
    let failure = confined.and_then(|()| confinement?.apply()).err();
    mailbox.set_failure_text(&failure.as_ref().map_or(String::new(), ToString::to_string));
    reply_and_wait(mailbox, CONFINED);
    if failure.is_some() {
        process::exit_with(2);
    }

    let mut strategy = load(&config, plugin);
    mailbox.set_failure_text(strategy.as_ref().err().map_or("", String::as_str));
    head.slots.store(strategy.as_ref().map_or(0, Strategy::slots) as u32, Ordering::Relaxed);
    head.needs_drop.store(strategy.as_ref().is_ok_and(Strategy::needs_drop).into(), Ordering::Relaxed);
    // SAFETY: this is the stack of a copy's only thread, and nothing below this frame is in use.
    unsafe { process::return_loading_memory() };
    let mut answers = Vec::new();
    let mut batch = LOADED;
    loop {
        reply_and_wait(mailbox, batch);
        let Ok(strategy) = &mut strategy else { process::exit_with(0) };
        batch = batch.wrapping_add(1);
        mailbox.answer(strategy, &mut answers);
    }
}

/// Tells the host that a batch is answered, and waits for the next.
#[inline]
fn reply_and_wait(mailbox: &Mailbox, batch: u32) {
    let head = mailbox.reply_head();
    head.batch.store(batch, Ordering::SeqCst);
    if head.is_host_asleep.load(Ordering::SeqCst) != 0 {
        memory::wake(&head.batch);
    }
    loop {
        let seen = head.wake_ups.load(Ordering::Acquire);
        if mailbox.question_head().batch.load(Ordering::Relaxed) != batch {
            break;
        }
        memory::wait(&head.wake_ups, seen, None);
    }
    std::sync::atomic::fence(Ordering::Acquire);
    crash::forget_errors();
}

fn load(config: &WorkerConfig, plugin: File) -> Result<Strategy, String> {
    let game = games::by_name(&config.game).ok_or("is for an unknown game")?;
    let strategy = Strategy::new(runtimes::load(&plugin, game)?, config.layout.capacity)?;
    // SAFETY: this process holds only the plugin, and the host trusts nothing that it writes.
    Ok(unsafe { strategy.trusting_tickets() })
}
