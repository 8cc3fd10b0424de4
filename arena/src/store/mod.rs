//! What is kept on disk: results, checkpoints and recent runs, and the versions of their formats.

pub(crate) mod checkpoint;
pub(crate) mod folder;
pub(crate) mod full_report;
pub(crate) mod read;
pub(crate) mod recent;
pub(crate) mod run_record;
pub(crate) mod saved;
