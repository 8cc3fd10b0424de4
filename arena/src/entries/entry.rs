//! An entry is a named strategy that can take a seat: a built-in, a plugin or a guest.
//! It reads a plugin's snapshot, and uses the disk only to compare paths.

use std::ffi::OsString;
use std::fs::File;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::SystemTime;

use super::names::{BUILTIN_PREFIX, RENAME};
use crate::games::custom::{self, Claim};
use crate::games::{self, Builtin, Info};
use crate::linux::memory;
use crate::runtimes::{self, Runtime};
use crate::text::quoted;
use crate::worker::{Answerer, Code, Guest, Prints};

#[derive(Clone, Debug)]
pub struct Entry {
    /// Safe to show, and unique in a tournament. The entry's dice are derived from it.
    pub name: String,
    /// The author that the code declares, which may be untrue. It is safe to show.
    pub author: String,
    pub source: Source,
    /// What its code has printed.
    pub prints: Prints,
}

/// Where an entry's code comes from.
#[derive(Clone, Debug)]
pub enum Source {
    Builtin(&'static Builtin),
    File(Arc<PluginFile>),
    /// A person, or a remote client.
    Guest(Arc<Guest>),
}

/// A plugin's file, as it was when it was read.
#[derive(Debug)]
pub struct PluginFile {
    pub path: PathBuf,
    /// Its name within its folder, safe to show.
    pub label: String,
    /// The name that its entry has unless another entry has the same.
    pub natural_name: String,
    /// The game that it declares.
    pub game: String,
    /// Whether it was built without optimisation.
    pub debug: bool,
    /// The uid that owns it. The arena asks the file's submission instead.
    #[deprecated(note = "kept for programs written against 1.0")]
    pub owner: u32,
    /// Its ctime. The arena asks the file's submission instead.
    #[deprecated(note = "kept for programs written against 1.0")]
    pub arrived: SystemTime,
    /// Its SHA-256, in hexadecimal.
    pub hash: String,
    /// The shipped strategy that it is, if the folder's owner or the user put it there.
    pub shipped: Option<&'static Builtin>,
    /// A copy of its bytes in memory, which nobody can change.
    pub snapshot: Arc<File>,
}

impl PluginFile {
    pub fn bytes(&self) -> std::io::Result<Vec<u8>> {
        memory::contents(&self.snapshot)
    }
}

impl Entry {
    pub(crate) fn new(name: &str, author: &str, source: Source) -> Self {
        Self { name: name.to_owned(), author: author.to_owned(), source, prints: Prints::default() }
    }

    pub fn builtin(builtin: &'static Builtin) -> Self {
        Self::new(builtin.name, strategies::AUTHOR, Source::Builtin(builtin))
    }

    pub fn guest(name: &str, answerer: Answerer) -> Self {
        Self::new(name, "", Source::Guest(Arc::new(Guest::new(answerer))))
    }

    /// A copy that can sit beside `earlier` others of its name: `hero`, then `hero#2`, and so on.
    pub(crate) fn numbered(&self, earlier: usize) -> Self {
        let name = if earlier == 0 { self.name.clone() } else { format!("{}#{}", self.name, earlier + 1) };
        Self { name, ..self.clone() }
    }

    /// At least `count` built-ins to try an entry against, sorted by name. Their names differ, and none is `taken`.
    pub fn sparring_partners(game: &Info, taken: &str, count: usize) -> Vec<Self> {
        let builtins = game.builtins.iter().filter(|builtin| builtin.name != taken);
        let kinds = builtins.clone().count();
        let repeated = builtins.cycle().take(count.max(kinds)).enumerate();
        let mut partners: Vec<Self> =
            repeated.map(|(index, builtin)| Self::builtin(builtin).numbered(index / kinds)).collect();
        partners.sort_by(|a, b| a.name.cmp(&b.name));
        partners
    }

    /// The game that it plays, if this arena has it.
    pub fn game(&self) -> Option<&'static Info> {
        match &self.source {
            Source::File(file) => games::by_name(&file.game),
            Source::Builtin(own) => games::all().into_iter().find(|game| {
                game.every_builtin().any(|builtin| (builtin.name, builtin.about) == (own.name, own.about))
            }),
            Source::Guest(_) => None,
        }
    }

    /// Why it can't play `game`, if it can't.
    pub fn unfit_for(&self, game: &Info) -> Option<String> {
        let theirs = &self.file()?.game;
        if let Some(claim) = Claim::parse(theirs) {
            return claim.obstacle(game.custom());
        } else if self.is_rules() {
            return Some("the rules of a game, and no strategy; --game takes such a file".into());
        } else if theirs == game.kind() {
            return None;
        }
        let detail = match games::by_name(theirs) {
            Some(_) => format!("{theirs}; play it with --game {theirs}"),
            None => format!("{}, which this arena lacks; update the arena", quoted(theirs)),
        };
        Some(format!("a strategy for another game, {detail}"))
    }

    /// Whether its file holds the rules of a teacher's own game, and so can't play.
    pub(crate) fn is_rules(&self) -> bool {
        self.file().is_some_and(|file| file.game == custom::RULES)
    }

    /// Whether both were read from one file, perhaps at different times.
    pub fn is_same_file(&self, other: &Self) -> bool {
        self.file().zip(other.file()).is_some_and(|(a, b)| {
            a.hash == b.hash && a.path.canonicalize().ok() == b.path.canonicalize().ok()
        })
    }

    pub fn file(&self) -> Option<&PluginFile> {
        match &self.source {
            Source::File(file) => Some(file),
            _ => None,
        }
    }

    /// The shipped strategy that it is, as a built-in or as a plugin.
    pub fn shipped(&self) -> Option<&'static Builtin> {
        match &self.source {
            Source::Builtin(builtin) => Some(builtin),
            _ => self.file()?.shipped,
        }
    }

    /// Its file's name, or its own name if it has no file.
    pub fn label(&self) -> &str {
        self.file().map_or(&self.name, |file| &file.label)
    }

    /// Only a plugin has one.
    pub(crate) fn runtime(&self) -> Option<&'static Runtime> {
        self.file().map(|file| runtimes::of_snapshot(&file.snapshot))
    }

    /// What its author calls the method that has this name in Rust.
    pub(crate) fn method_name(&self, name: &str) -> String {
        self.runtime().map_or_else(|| name.to_owned(), |runtime| (runtime.method_name)(name))
    }

    /// What a worker runs for it.
    pub fn code(&self) -> Code<'_> {
        match &self.source {
            Source::Builtin(builtin) => Code::Builtin(builtin),
            Source::Guest(guest) => Code::Guest(guest),
            Source::File(file) => Code::Plugin(&file.snapshot, &self.prints),
        }
    }

    /// The command-line argument that gives this entry again, under this name.
    pub fn argument(&self) -> OsString {
        let (natural_name, place): (&str, OsString) = match &self.source {
            Source::Builtin(builtin) => (builtin.name, format!("{BUILTIN_PREFIX}{}", builtin.name).into()),
            Source::Guest(_) => (&self.name, self.name.clone().into()),
            // A path that starts with a dash would be taken for a flag.
            Source::File(file) if file.path.as_os_str().as_encoded_bytes().starts_with(b"-") => {
                (&file.natural_name, PathBuf::from(".").join(&file.path).into())
            }
            Source::File(file) => (&file.natural_name, file.path.clone().into()),
        };
        if natural_name == self.name { place } else { self.argument_for(place) }
    }

    /// The command-line argument that plays whatever is at `place` under this entry's name.
    pub(crate) fn argument_for(&self, mut place: OsString) -> OsString {
        place.push(format!("{RENAME}{}", self.name));
        place
    }

    /// Whether both are the same file or built-in, under whatever names.
    pub fn is(&self, other: &Self) -> bool {
        match (&self.source, &other.source) {
            (Source::File(a), Source::File(b)) => Arc::ptr_eq(a, b),
            (Source::Builtin(a), Source::Builtin(b)) => a.name == b.name,
            (Source::Guest(a), Source::Guest(b)) => Arc::ptr_eq(a, b),
            _ => false,
        }
    }
}
