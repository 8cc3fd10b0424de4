//! A student's project, from making it to handing it in, and the class folder that it is handed in to.
//! Building runs the project's own code unconfined, so only the user's own folders are ever built.

mod class;
mod create;
pub mod doctor;
mod drop_box;
mod error;
mod folder;
mod new_rules;
mod single_file;
mod submit;

pub use crate::compat::project::*;
pub use class::{ClassFolder, obstacles};
pub(crate) use create::NewProject;
pub(crate) use drop_box::hand_in_source_file;
pub(crate) use error::BuildError;
pub use error::ProjectError;
pub use folder::{PROJECT_FILE, Project};
pub(crate) use new_rules::NewRules;
pub(crate) use single_file::starter_file;
pub(crate) use submit::bytes_to_hand_in;
pub use submit::{Receipt, SubmissionFolder, submitted_name};
