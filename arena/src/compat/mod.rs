//! The paths and signatures of release 1.0 that the arena itself no longer uses.
//!
//! That release's library was public, and programs that use it must keep building. Each file here holds the aliases
//! and thin wrappers for one of its modules, which re-exports them under the old path.
#![allow(deprecated)]

pub(crate) mod analysis;
pub(crate) mod engine;
pub(crate) mod entries;
pub(crate) mod linux;
pub(crate) mod project;
pub(crate) mod report;
pub(crate) mod rules;
pub(crate) mod text;
pub(crate) mod tournament;
mod unwind_safety;
pub(crate) mod web;
