//! Files become a roster: names, authors, snapshots, and reasons for refusal.
//! Nothing here runs a file's code.

mod entry;
mod inspect;
mod intake;
mod names;
mod pool;
mod roster;

pub use entry::{Entry, LeftOut, LeftOutKind, PluginFile, Source};
pub use intake::{MAX_FILE_BYTES, ctime};
pub use names::{BUILTIN_PREFIX, HUMAN, account_name, shown};
pub use pool::{Pool, PoolError, SETTINGS_FILE, SPARRING_FOLDER, holds_plugins, split_rename, trusted_in};
pub use roster::{Admission, Roster};
