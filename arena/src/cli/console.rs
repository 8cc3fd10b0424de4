//! Writes to the terminal, and listens for Ctrl-C. Results go to standard output. Progress, warnings and errors go
//! to standard error.

use std::fs::File;
use std::io::{self, Write};
use std::os::fd::AsFd;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, LazyLock};
use std::time::{Duration, Instant};

use anstream::AutoStream;
use anstyle::AnsiColor;
use indicatif::{MultiProgress, ProgressBar, ProgressFinish, ProgressStyle};
use signal_hook::consts::SIGINT;

use super::{Failure, Result};
use crate::actions::{Error, Frontend};
use crate::classroom::settings::OutputFormat;
use crate::report::json;
use crate::report::table::styled;
use crate::text::io_reason;
use crate::tournament::Progress;

/// A run that is over by then shows no bar.
const BAR_DELAY: Duration = Duration::from_millis(500);

/// A note lifts the bars off the terminal while it is written.
static BARS: LazyLock<MultiProgress> = LazyLock::new(MultiProgress::new);

/// Standard output, on a descriptor of its own that no plugin prints to.
pub(super) struct Console(AutoStream<File>);

impl Console {
    pub fn open() -> Result<Self> {
        Ok(Self(AutoStream::auto(own_output()?)))
    }

    pub fn bytes(&mut self, bytes: &[u8]) -> Result {
        self.0.write_all(bytes).map_err(unwritable)
    }

    /// For output that is too large to hold.
    pub fn stream(
        &mut self,
        write: impl FnOnce(&mut io::BufWriter<&mut AutoStream<File>>) -> io::Result<()>,
    ) -> Result {
        let mut buffered = io::BufWriter::with_capacity(1 << 16, &mut self.0);
        write(&mut buffered).and_then(|()| buffered.flush()).map_err(unwritable)
    }

    pub fn lines(&mut self, lines: impl IntoIterator<Item = impl AsRef<str>>) -> Result {
        self.bytes(joined(lines).as_bytes())
    }

    /// Prints a result in the format that the user chose.
    pub fn result(
        &mut self,
        format: OutputFormat,
        result: &impl serde::Serialize,
        table: impl FnOnce() -> Vec<String>,
        sheet: impl FnOnce() -> Vec<u8>,
    ) -> Result {
        match format {
            OutputFormat::Table => self.lines(table()),
            OutputFormat::Json => self.bytes(&json::document(result)),
            OutputFormat::Csv => self.bytes(&sheet()),
        }
    }

    /// Prints lines for people. They follow a table, and go to standard error beside JSON or CSV.
    pub fn notes(
        &mut self,
        format: OutputFormat,
        lines: impl IntoIterator<Item = impl AsRef<str>>,
    ) -> Result {
        if format == OutputFormat::Table {
            return self.lines(lines);
        }
        note(lines);
        Ok(())
    }
}

/// Takes standard output for the caller alone. What else is printed there goes to standard error.
pub(super) fn own_output() -> Result<File> {
    let output = io::stdout().as_fd().try_clone_to_owned().map_err(unwritable)?;
    rustix::stdio::dup2_stdout(io::stderr()).map_err(|error| unwritable(error.into()))?;
    Ok(output.into())
}

fn unwritable(error: io::Error) -> Failure {
    match error.kind() {
        io::ErrorKind::BrokenPipe => Failure::Status(0),
        _ => Error::Failed(format!("can't write the output ({}); send it somewhere else", io_reason(&error)))
            .into(),
    }
}

fn joined(lines: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    lines.into_iter().fold(String::new(), |text, line| text + line.as_ref() + "\n")
}

/// Writes to standard error. If that is closed, there is nobody to tell.
pub(super) fn note(lines: impl IntoIterator<Item = impl AsRef<str>>) {
    let _ = BARS.suspend(|| anstream::stderr().write_all(joined(lines).as_bytes()));
}

pub(super) fn warn(message: &str) {
    note([format!("{} {message}", styled(AnsiColor::Yellow.on_default().bold(), "warning:"))]);
}

pub(super) fn error(message: &str) {
    note([format!("{} {message}", styled(AnsiColor::Red.on_default().bold(), "error:"))]);
}

/// From its first use, one Ctrl-C sets this, and a second ends the program.
static INTERRUPTED: LazyLock<Arc<AtomicBool>> = LazyLock::new(|| {
    let flag = Arc::new(AtomicBool::new(false));
    // Without the handlers, the first Ctrl-C ends it.
    let _ = signal_hook::flag::register_conditional_default(SIGINT, flag.clone());
    let _ = signal_hook::flag::register(SIGINT, flag.clone());
    flag
});

/// What actions report to while they work.
pub(super) struct Terminal;

impl Frontend for Terminal {
    fn note(&self, lines: &[String]) {
        note(lines);
    }

    fn warn(&self, message: &str) {
        warn(message);
    }

    fn watcher(&self) -> Box<dyn FnMut(Progress) -> bool> {
        Box::new(progress_bar())
    }

    fn was_interrupted(&self) -> bool {
        INTERRUPTED.load(Ordering::Relaxed)
    }
}

/// A watcher that shows a bar on a terminal until it is dropped, and says stop after Ctrl-C.
fn progress_bar() -> impl FnMut(Progress) -> bool {
    let began = Instant::now();
    let interrupted = &*INTERRUPTED;
    let [entries, games] = ["entries tried", "games; Ctrl-C stops early"].map(|unit| {
        ProgressStyle::with_template(&format!("{{wide_bar}} {{human_pos}} of {{human_len}} {unit} "))
            .expect("the template is valid")
    });
    let bar = BARS.add(ProgressBar::no_length()).with_finish(ProgressFinish::AndClear);
    move |progress| {
        if began.elapsed() > BAR_DELAY {
            let (done, all, style) = match progress {
                Progress::Screening(done, all) => (done as u64, all as u64, &entries),
                Progress::Playing(done, all) => (done, all, &games),
            };
            // Setting a style draws nothing, so a count never appears beside the other's unit.
            bar.set_style(style.clone());
            bar.update(|state| {
                state.set_len(all.max(done));
                state.set_pos(done);
            });
        }
        !interrupted.load(Ordering::Relaxed)
    }
}
