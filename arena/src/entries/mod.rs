//! Files become a roster: names, authors, snapshots, and reasons for refusal.
//! Nothing here runs a file's code.

mod entry;
mod inspect;
mod intake;
mod names;
mod pool;
mod roster;

pub use entry::{Entry, LeftOut, LeftOutKind, PluginFile, Source};
pub use intake::MAX_FILE_BYTES;
pub use names::{BUILTIN_PREFIX, account_name, shown};
pub use pool::{Pool, PoolError, SETTINGS_FILE, SPARRING_FOLDER, trusted_in};
pub use roster::{Admission, Roster};
