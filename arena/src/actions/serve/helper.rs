//! Runs one piece of the class server's work in a process of its own, which reads its order from standard input and
//! writes a line of JSON for each event.

use std::io::{self, BufRead, BufReader, Write};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use tempfile::TempDir;

use crate::actions::Frontend;
use crate::linux::process::THIS_PROGRAM;
use crate::text::io_reason;
use crate::tournament::Progress;

/// With this first argument, and the name of a piece of work, the arena is a helper.
pub(crate) const HELPER_ARGUMENT: &str = "--server-helper";
/// How long [`Helper::next`] waits.
const PATIENCE: Duration = Duration::from_millis(100);

/// What a helper is to do.
pub(super) trait Order: Serialize + DeserializeOwned {
    const NAME: &str;
    type Event: Serialize + DeserializeOwned + Send + 'static;

    /// How readily it gives way to other processes, from 0 to 19.
    fn niceness(&self) -> i32;

    /// This runs in the helper.
    fn carry_out(self, tell: &(dyn Fn(Self::Event) + Sync)) -> crate::actions::Result;
}

/// What the server learns of a helper.
#[derive(Serialize, Deserialize)]
pub(super) enum News<E> {
    Event(E),
    /// Nothing has come for a moment.
    Quiet,
    Finished,
    /// With the cause and the fix.
    Failed(String),
    /// It has ended without a word.
    Crashed,
}

/// It is killed when this is dropped, or when the thread that started it ends.
pub(super) struct Helper<O: Order> {
    child: Child,
    news: Receiver<News<O::Event>>,
    _scratch: TempDir,
}

impl<O: Order> Helper<O> {
    /// Its temporary files go into a new folder under `scratch`. An error is a clause about the work.
    pub fn start(order: &O, scratch: &Path) -> Result<Self, String> {
        Self::spawn(order, scratch)
            .map_err(|error| format!("no process can be started for it ({})", io_reason(&error)))
    }

    fn spawn(order: &O, scratch: &Path) -> io::Result<Self> {
        std::fs::create_dir_all(scratch)?;
        let scratch = tempfile::tempdir_in(scratch)?;
        let mut command = Command::new(THIS_PROGRAM);
        command
            .args([HELPER_ARGUMENT, O::NAME])
            .env("TMPDIR", scratch.path())
            .stdin(Stdio::piped())
            .stdout(Stdio::piped());
        let (sender, news) = mpsc::sync_channel(1);
        let mut helper = Self { child: command.spawn()?, news, _scratch: scratch };
        let (mut input, output) =
            helper.child.stdin.take().zip(helper.child.stdout.take()).expect("both are piped");
        input.write_all(&serde_json::to_vec(&(std::process::id(), order))?)?;
        std::thread::Builder::new().spawn(move || {
            let lines = BufReader::new(output).lines().map_while(Result::ok);
            lines.filter_map(|line| serde_json::from_str(&line).ok()).try_for_each(|news| sender.send(news))
        })?;
        Ok(helper)
    }

    pub fn next(&self) -> News<O::Event> {
        self.news.recv_timeout(PATIENCE).unwrap_or_else(|error| match error {
            RecvTimeoutError::Timeout => News::Quiet,
            RecvTimeoutError::Disconnected => News::Crashed,
        })
    }
}

impl<O: Order> Drop for Helper<O> {
    fn drop(&mut self) {
        // It may have ended by itself.
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

/// The helper's side.
pub(super) fn carry_out<O: Order>(output: &mut (dyn Write + Send)) -> io::Result<()> {
    let (server, order): (u32, O) = serde_json::from_reader(io::stdin().lock())?;
    crate::linux::process::die_with(server)?;
    // A server that was started with a higher niceness keeps that.
    let _ = rustix::process::setpriority_process(None, order.niceness());
    let output = Mutex::new(output);
    let send = |news: News<O::Event>| {
        let line = serde_json::to_string(&news)? + "\n";
        output.lock().unwrap_or_else(PoisonError::into_inner).write_all(line.as_bytes())
    };
    // If the server has gone, this process is about to be killed.
    match order.carry_out(&|event| drop(send(News::Event(event)))) {
        Ok(()) => send(News::Finished),
        Err(error) => send(News::Failed(error.message())),
    }
}

/// For work that nobody watches. The server has shown the warnings about the settings already.
pub(super) struct Unwatched;

impl Frontend for Unwatched {
    fn note(&self, _: &[String]) {}

    fn warn(&self, _: &str) {}

    fn watcher(&self) -> Box<dyn FnMut(Progress) -> bool + '_> {
        Box::new(|_| true)
    }

    fn was_interrupted(&self) -> bool {
        false
    }
}
