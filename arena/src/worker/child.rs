//! The main loop of a worker process. It is copied from the forker, confines itself, loads one plugin, and answers
//! batches through shared memory until the host kills it. For Python it becomes the interpreter, which does the rest.

use std::convert::Infallible;
use std::error::Error;
use std::fs::File;
use std::io::Write;
use std::os::unix::ffi::OsStrExt;
use std::sync::atomic::Ordering;

use serde::{Deserialize, Serialize};

use super::batch::Layout;
use super::mailbox::Mailbox;
use super::strategy::Strategy;
use crate::linux::confine::{self, Confinement, Layers};
use crate::linux::{clock, crash, denied, forker, memory, process, ulimit};
use crate::runtimes::{Installed, Loader, Start, StartMachine};
use crate::{games, runtimes};

/// The first argument of the forker, and so of each worker.
pub(super) const ARGUMENT: &str = "--internal-worker";
/// The number of the reply that says that the worker has confined itself, and that any runtime has started. It loads the
/// plugin only once the host has seen that, so a failure before it is surely the machine's, and no plugin can pass its own off as one.
pub(super) const CONFINED: u32 = 1;
/// The number of the batch whose reply says that loading is over.
pub(super) const LOADED: u32 = 2;

/// A virtual machine reserves its heap, which is the plugin's limit, as it starts. Its compiler may then take this much more.
const MACHINES_SPARE_BYTES: u64 = 192 << 20;

/// All that the host tells the forker.
#[derive(Serialize, Deserialize)]
pub(super) struct ForkerConfig {
    pub host_pid: u32,
    pub layers: Layers,
}

/// All that the host tells a new worker.
#[derive(Serialize, Deserialize)]
pub(super) struct WorkerConfig {
    /// See [`Info::kind`](games::Info::kind).
    pub game: String,
    /// In a teacher's own game, [`View::layout`](games::custom::View::layout).
    pub view: String,
    pub layout: Layout,
    pub memory_bytes: u64,
    pub clock_shift: u32,
    pub file_name: String,
    /// For a language whose runtime is installed on the machine. The worker then also gets its library.
    pub installed: Option<Installed>,
    /// Whether it runs for a person to debug, with no limits. The worker then also gets the host's input.
    pub is_attended: bool,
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
        let confinement = confinement.take().expect("each copy has its own");
        let Err(error) = serve(host_pid, layers, confinement, &config, files);
        let _ = writeln!(std::io::stderr(), "{error}");
        process::exit_with(2);
    };
    // SAFETY: `serve_if_worker` comes first in `main`, so no other thread is at work.
    Ok(unsafe { forker::serve(files.pop().ok_or("its socket is missing")?, become_worker) }?)
}

fn serve(
    host_pid: u32,
    layers: Layers,
    confinement: Result<Confinement, impl Error + 'static>,
    config: &[u8],
    mut files: Vec<File>,
) -> Result<Infallible, Box<dyn Error>> {
    process::die_with(host_pid)?;
    confine::show_memory();
    let config: WorkerConfig = serde_json::from_slice(config)?;
    let input = config.is_attended.then(|| files.pop()).flatten();
    let library = config.installed.as_ref().and_then(|_| files.pop());
    let [questions, replies, plugin, output] =
        <[File; 4]>::try_from(files).map_err(|_| "its files are missing")?;
    process::detach(output)?;
    input.map_or(Ok(()), |input| process::attach(input, host_pid))?;
    let mailbox: &Mailbox = Box::leak(Box::new(Mailbox::open(config.layout, &questions, &replies)?));
    let head = mailbox.reply_head();
    let own_files = config.installed.clone().map_or(Vec::new(), |installed| installed.readable);
    denied::listen(denied::Listener {
        on_denied: Box::new(|denied| head.note(denied)),
        is_sought_by_runtime: Box::new(move |path| {
            runtimes::seek(path) || own_files.iter().any(|own| path.starts_with(own.as_os_str().as_bytes()))
        }),
    });
    clock::shift(config.clock_shift);
    let start = config.installed.as_ref().zip(library.as_ref()).map(|(installed, library)| Start {
        installed,
        library,
        plugin: &plugin,
        file_name: &config.file_name,
        game: &config.game,
        view: &config.view,
        memory_bytes: config.memory_bytes,
        clock_shift: config.clock_shift,
        layers,
        is_attended: config.is_attended,
    });
    let confined = match (&runtimes::of_snapshot(&plugin).loader, start) {
        (Loader::Interpreter { command, .. }, Some(start)) => {
            let Layout { capacity, question_size, answer_size } = config.layout;
            let command = command(&start, [&questions, &replies], [capacity, question_size, answer_size])?;
            match confine_interpreter(&start) {
                Ok(()) => return Ok(process::become_program(&command)?),
                failure => failure,
            }
        }
        (Loader::Machine { start: start_machine, .. }, Some(start)) => {
            confine_machine(&start, *start_machine)?
        }
        _ => {
            crash::watch(&head.crash_note, mailbox.question_addresses());
            confine::limit_memory(config.memory_bytes).map_err(Into::into).and_then(|()| confinement?.apply())
        }
    };
    drop((questions, replies));
    let failure = confined.err();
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

/// An error says why the kernel wouldn't confine the worker.
type Confined = Result<(), Box<dyn Error>>;

fn confine_interpreter(start: &Start<'_>) -> Confined {
    process::fix_addresses();
    if start.game == games::custom::RULES && !start.is_attended {
        // The host notes the rules' line at each tick, so that an endless loop can be named.
        process::tick_while_running();
    }
    if !start.is_attended {
        confine::limit_memory(start.memory_bytes)?;
    }
    let mut confinement = Confinement::reading(start.layers, &start.installed.readable)?;
    confinement.limit_files()?;
    confinement.limit_calls_of_interpreter()
}

/// The machine starts its threads under Landlock, which they inherit, and then the filter denies any more. The outer
/// error says why the machine didn't start.
fn confine_machine(start: &Start<'_>, start_machine: StartMachine) -> Result<Confined, Box<dyn Error>> {
    // Landlock knows these by their inodes, which the kernel may make anew for a file that isn't open.
    let about_itself = ["maps", "stat", "status"].map(|name| format!("/proc/{}/{name}", std::process::id()));
    let _open = about_itself.each_ref().map(File::open);
    let readable = [&start.installed.readable[..], &about_itself.map(Into::into)].concat();
    let limit_files = || {
        confine::limit_stack()?;
        let mut confinement = Confinement::reading(start.layers, &readable)?;
        confinement.limit_files().map(|()| confinement)
    };
    let confinement = match limit_files() {
        Ok(confinement) => confinement,
        Err(error) => return Ok(Err(error)),
    };
    start_machine(start)?;
    if !start.is_attended {
        confine::limit_memory(MACHINES_SPARE_BYTES)?;
    }
    Ok(confinement.limit_calls(true))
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
    let game = games::by_name(&config.game)
        .or(games::custom::for_worker(&config.game))
        .ok_or("is for an unknown game")?;
    let strategy = Strategy::new(runtimes::load(&plugin, game, &config.view)?, config.layout.capacity)?;
    // SAFETY: this process holds only the plugin, and the host trusts nothing that it writes.
    Ok(unsafe { strategy.trusting_tickets() })
}
