//! Who handed in which files, and when. This is the one place that knows about uids and ctimes.
//! A way of handing in is one file that gives a [`record::Delivery`], as `shared_folder` and `ledger` do, and
//! a call of it in `reader`.

mod accounts;
mod assembled;
pub(crate) mod closed;
mod labels;
pub(crate) mod ledger;
mod reader;
mod record;
mod shared_folder;
mod snapshot;

pub(crate) use accounts::{
    TrustedFile, have_same_owner, is_folder_owners, is_roots, open_if_trusted, open_without_blocking,
    other_owner, user_login,
};
pub use accounts::{account_name, trusted_in};
pub(crate) use reader::Submissions;
pub(crate) use record::Submission;
pub use shared_folder::ctime;
pub(crate) use shared_folder::{arrival, hash_of, in_fair_order};
pub use snapshot::FolderSnapshot;
