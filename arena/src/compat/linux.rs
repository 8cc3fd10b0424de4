//! What 1.0 had in `arena::linux`.

pub(crate) mod memory {
    use rustix::fs::{SealFlags, fcntl_add_seals};

    /// Leaves the existing mappings as the only way to write. Before Linux 5.1 this does nothing.
    #[doc(hidden)]
    #[deprecated(note = "kept for programs written against 1.0")]
    pub fn forbid_new_writers(file: &std::fs::File) {
        let _ = fcntl_add_seals(file, SealFlags::FUTURE_WRITE);
    }
}

pub(crate) mod process {
    /// Ends this process at once with status 0, without running exit handlers.
    #[doc(hidden)]
    #[deprecated(note = "kept for programs written against 1.0")]
    pub fn exit_now() -> ! {
        crate::linux::process::exit_with(0)
    }
}
