//! The system calls that only Linux has. A port to another system replaces this module.

pub(crate) mod accounts;
#[allow(unsafe_code)]
pub(crate) mod clock;
#[allow(unsafe_code)]
pub mod confine;
#[allow(unsafe_code)]
pub(crate) mod contained;
#[allow(unsafe_code)]
pub mod crash;
#[allow(unsafe_code)]
pub(crate) mod denied;
pub mod drain;
#[allow(unsafe_code)]
pub(crate) mod file_system;
#[allow(unsafe_code)]
pub(crate) mod forker;
#[allow(unsafe_code)]
pub mod memory;
pub(crate) mod memory_allowance;
pub mod net;
#[allow(unsafe_code)]
pub mod process;
pub mod staged;
mod syscalls;
#[allow(unsafe_code)]
pub(crate) mod ulimit;
