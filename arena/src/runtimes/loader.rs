//! The ways in which a worker comes to run a plugin. These are only types, and touch nothing.

use std::fs::File;
use std::io;
use std::path::PathBuf;
use std::process::Command;

use plugin_api::abi::Calls;
use serde::{Deserialize, Serialize};

use crate::games::Info;
use crate::linux::confine::Layers;

/// Makes a plugin ready to answer in this process, and so runs its code. The error is for its author.
/// `view` is as in [`Start`].
type Load = fn(snapshot: &File, game: &Info, view: &str) -> Result<Calls, String>;
/// Finds what a plugin needs of this machine. The error is a clause that follows the file's name, and says what to install.
type Find = fn(snapshot: &File) -> Result<&'static Installation, String>;
/// An error is the machine's doing.
pub(crate) type StartMachine = fn(&Start<'_>) -> Result<(), String>;
/// The command for a mailbox's two files, and for its capacity and the sizes of a question and of an answer.
type MakeCommand = fn(&Start<'_>, mailbox: [&File; 2], sizes: [usize; 3]) -> io::Result<Command>;

pub(crate) enum Loader {
    /// The plugin is loaded into any process.
    Library(Load),
    /// It is loaded into a virtual machine, which the worker first starts inside itself.
    Machine { find: Find, start: StartMachine, load: Load },
    /// The worker becomes another program, which answers from the same mailbox.
    Interpreter { find: Find, command: MakeCommand },
}

impl Loader {
    pub fn installation(&self, snapshot: &File) -> Result<Option<&'static Installation>, String> {
        match self {
            Self::Library(_) => Ok(None),
            Self::Machine { find, .. } | Self::Interpreter { find, .. } => find(snapshot).map(Some),
        }
    }
}

/// A language's runtime on this machine.
pub(crate) struct Installation {
    pub installed: Installed,
    /// The arena's API and host for the language, compiled, in sealed memory.
    pub library: File,
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Installed {
    /// The interpreter, or the machine's shared library.
    pub program: PathBuf,
    /// Where an interpreter looks for modules.
    pub search_path: Vec<PathBuf>,
    /// The files and folders that it needs.
    pub readable: Vec<PathBuf>,
}

/// All that a worker knows when it starts a runtime.
pub(crate) struct Start<'a> {
    pub installed: &'a Installed,
    pub library: &'a File,
    pub plugin: &'a File,
    /// What the plugin's file is called in messages.
    pub file_name: &'a str,
    pub game: &'a str,
    /// Where the fields of the view lie, in a teacher's own game. Rust and C know that themselves.
    pub view: &'a str,
    pub memory_bytes: u64,
    /// See [`crate::linux::clock`].
    pub clock_shift: u32,
    pub layers: Layers,
    /// Whether a person may want to stop in it with a debugger.
    pub is_attended: bool,
}
