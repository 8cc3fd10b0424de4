//! Files become a roster: names, authors, snapshots, and reasons for refusal.
//! Nothing here runs a file's code.

mod deadline;
mod entry;
mod glance;
mod inspect;
mod intake;
mod names;
mod origin;
mod pool;
mod roster;

pub use deadline::{Deadline, Deadlines};
pub use entry::{Entry, LeftOut, LeftOutKind, PluginFile, Source};
pub use glance::Glance;
pub use intake::{MAX_FILE_BYTES, ctime, digest};
pub use names::{BUILTIN_PREFIX, HUMAN, account_name, is_class_file, shown};
pub use origin::{Origin, timestamp};
pub use pool::{Pool, PoolError, SETTINGS_FILE, SPARRING_FOLDER, holds_plugins, split_rename, trusted_in};
pub use roster::{Admission, Recorded, Roster};
