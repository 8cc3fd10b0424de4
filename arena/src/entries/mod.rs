//! Turns bytes into something that can play, or into a reason why it can't.
//! Nothing here runs a file's code, or looks at accounts or deadlines.

mod entrants;
mod entry;
mod left_out;
mod names;
mod origin;
mod reader;
mod rules_file;

pub use crate::compat::entries::*;
pub use entrants::Entrants;
pub(crate) use entrants::{insert_by_name, make_names_unique};
pub use entry::{Entry, PluginFile, Source};
pub(crate) use left_out::{CANNOT_BUILD, CLOSED, NOT_MEASURED};
pub use left_out::{LeftOut, LeftOutKind};
pub use names::{BUILTIN_PREFIX, HUMAN, split_rename};
pub use origin::{Origin, timestamp};
pub use reader::{MAX_FILE_BYTES, digest};
pub(crate) use reader::{PluginReader, unreadable};
pub(crate) use rules_file::RulesFile;
