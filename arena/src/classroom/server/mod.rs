//! What the class server keeps on the disk: each person's link, each upload, and the class folder that follows from them.

mod aliases;
mod counting;
mod folder;
mod links;
mod saving;
mod version;

pub(crate) use counting::{ClassFiles, Counted, Handins, counted};
pub(crate) use folder::{ServerFolder, unchecked_submissions};
pub(crate) use links::{Holder, Links, Person};
pub(crate) use saving::{make_folder, read_json, save, save_json};
pub(crate) use version::{
    Kind, Opponent, OpponentName, Plugin, Score, Status, Version, VersionFiles, safe_file_name,
};
