use std::ffi::OsString;
use std::fs::File;
use std::os::unix::fs::FileExt;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::SystemTime;

use serde::{Deserialize, Serialize};

use super::BUILTIN_PREFIX;
use crate::games::{self, Builtin, Info};
use crate::worker::{Answerer, Code, Guest, Prints};

/// A strategy that can take a seat.
#[derive(Clone, Debug)]
pub struct Entry {
    /// Safe to show, and unique in a roster. It also keys the entry's dice.
    pub name: String,
    /// Safe to show, and only a claim.
    pub author: String,
    /// Where its code comes from.
    pub source: Source,
    /// What it has printed.
    pub prints: Prints,
}

/// Where an entry's code comes from.
#[derive(Clone, Debug)]
pub enum Source {
    /// The arena itself.
    Builtin(&'static Builtin),
    /// A plugin.
    File(Arc<PluginFile>),
    /// A person, or a remote client.
    Guest(Arc<Guest>),
}

/// A plugin's file, as it was when it was read.
#[derive(Debug)]
pub struct PluginFile {
    /// Where it was found.
    pub path: PathBuf,
    /// Its name within its folder, safe to show.
    pub label: String,
    /// The name that it has unless another file wants the same.
    pub natural_name: String,
    /// The game that it declares.
    pub game: String,
    /// Whether it was built without optimisation.
    pub debug: bool,
    /// The account that owns it.
    pub owner: u32,
    /// Its ctime, which can't be set back.
    pub arrived: SystemTime,
    /// Its SHA-256, in hexadecimal.
    pub hash: String,
    /// The shipped strategy that it is, if the folder's owner or the user put it there.
    pub shipped: Option<&'static Builtin>,
    /// A sealed copy of its bytes.
    pub snapshot: Arc<File>,
}

impl PluginFile {
    /// Its bytes, from the snapshot.
    pub fn bytes(&self) -> std::io::Result<Vec<u8>> {
        let mut bytes = vec![0; self.snapshot.metadata()?.len() as usize];
        self.snapshot.read_exact_at(&mut bytes, 0)?;
        Ok(bytes)
    }
}

impl Entry {
    /// A shipped strategy, under its own name.
    pub fn builtin(builtin: &'static Builtin) -> Self {
        let (name, author) = (builtin.name.into(), strategies::AUTHOR.into());
        Self { name, author, source: Source::Builtin(builtin), prints: Prints::default() }
    }

    /// A seat whose answers come from outside.
    pub fn guest(name: &str, answerer: Answerer) -> Self {
        let source = Source::Guest(Arc::new(Guest::new(answerer)));
        Self { name: name.to_owned(), author: String::new(), source, prints: Prints::default() }
    }

    /// At least `count` built-ins to try an entry against, sorted by name. No two share a name, nor have `taken`.
    pub fn sparring_partners(game: &Info, taken: &str, count: usize) -> Vec<Self> {
        let builtins = game.builtins.iter().filter(|builtin| builtin.name != taken);
        let kinds = builtins.clone().count();
        let partners =
            builtins.cycle().take(count.max(kinds)).enumerate().map(|(index, builtin)| match index / kinds {
                0 => Self::builtin(builtin),
                earlier => {
                    Self { name: format!("{}#{}", builtin.name, earlier + 1), ..Self::builtin(builtin) }
                }
            });
        let mut partners: Vec<Self> = partners.collect();
        partners.sort_by(|a, b| a.name.cmp(&b.name));
        partners
    }

    /// The game that it plays, if this arena has it.
    pub fn game(&self) -> Option<&'static Info> {
        match &self.source {
            Source::File(file) => games::by_name(&file.game),
            Source::Builtin(own) => games::ALL.iter().copied().find(|game| {
                game.every_builtin().any(|builtin| (builtin.name, builtin.about) == (own.name, own.about))
            }),
            Source::Guest(_) => None,
        }
    }

    /// Whether both were read from one file, perhaps at different times.
    pub fn is_same_file(&self, other: &Self) -> bool {
        self.file().zip(other.file()).is_some_and(|(a, b)| {
            a.hash == b.hash && a.path.canonicalize().ok() == b.path.canonicalize().ok()
        })
    }

    /// Its file, if it is a plugin.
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
            Source::File(file) => file.shipped,
            Source::Guest(_) => None,
        }
    }

    /// How to refer to it among files.
    pub fn label(&self) -> &str {
        self.file().map_or(&self.name, |file| &file.label)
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
            Source::File(file) if file.path.as_os_str().as_encoded_bytes().starts_with(b"-") => {
                (&file.natural_name, PathBuf::from(".").join(&file.path).into())
            }
            Source::File(file) => (&file.natural_name, file.path.clone().into()),
        };
        if natural_name == self.name {
            return place;
        }
        self.renamed(place)
    }

    /// The argument that gives what is at `place` this entry's name.
    pub fn renamed(&self, mut place: OsString) -> OsString {
        place.push(format!("{}{}", super::names::RENAME, self.name));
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

/// A file that doesn't play.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct LeftOut {
    /// Its name within its folder, safe to show.
    pub file: String,
    /// The cause and the cure, safe to show.
    pub reason: String,
    /// At which stage.
    #[serde(default)]
    pub kind: LeftOutKind,
}

impl LeftOut {
    /// Whether it is what a copy looks like before it is done.
    pub fn is_unfinished(&self) -> bool {
        super::inspect::UNFINISHED.contains(&&*self.reason)
    }
}

/// At which stage a file was left out.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum LeftOutKind {
    /// It is no plugin, or doesn't load.
    #[default]
    Refused,
    /// The settings keep it out.
    Excluded,
    /// It arrived after the deadline.
    Late,
    /// It played, and broke the limits.
    Disqualified,
}
