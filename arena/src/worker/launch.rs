//! What a worker is started with, and why it may stop.

use std::fs::File;
use std::io;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use super::batch::Layout;
use super::{Cause, Guest, Limits, Meter, Prints};
use crate::games::{Builtin, Info};
use crate::linux::confine::Layers;

/// What a worker runs.
#[derive(Clone, Copy)]
pub enum Code<'a> {
    /// A strategy that is linked into this program. It is trusted: its calls must be just as the plugin API made
    /// them, and its value must be `Send` if the worker moves to another thread.
    Builtin(&'static Builtin),
    /// A sealed copy of a plugin, and where its output goes.
    Plugin(&'a File, &'a Prints),
    Guest(&'a Arc<Guest>),
}

/// Where plugins run.
#[derive(Clone, Debug)]
pub enum Isolation {
    /// In the host, with no limits. A plugin can then do anything that the host can, to its memory too. One in Java or
    /// Python gets a worker all the same, which has no limits either, and shares the host's terminal.
    InProcess,
    /// In processes of their own.
    Workers {
        /// A program that calls [`serve_if_worker`](super::serve_if_worker).
        program: PathBuf,
        layers: Layers,
    },
}

/// Why a worker gave no reply. It can't be used again.
#[derive(Debug)]
pub enum Stop {
    /// The plugin is at fault, on this question of the batch.
    Fault(Cause, usize),
    Cancelled,
    /// The machine couldn't start a worker.
    System(io::Error),
}

impl From<io::Error> for Stop {
    fn from(error: io::Error) -> Self {
        Self::System(error)
    }
}

/// All that a worker is started with, apart from its code.
pub(crate) struct Launch<'a> {
    pub game: &'a Info,
    pub layout: Layout,
    pub isolation: &'a Isolation,
    pub limits: Limits,
    pub cancel: &'a AtomicBool,
    /// It hears what the calls cost, if they are a process's.
    pub meter: Option<Arc<Meter>>,
    /// See [`crate::linux::clock`].
    pub clock_shift: u32,
    /// What a plugin's file is called in messages.
    pub file_name: &'a str,
}
