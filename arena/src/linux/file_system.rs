//! Recognises the file systems on which a file's owner, mode or ctime doesn't mean what it does on a local disk.

use std::ffi::CString;
use std::mem::MaybeUninit;
use std::os::unix::ffi::OsStrExt;
use std::path::Path;

#[derive(Clone, Copy)]
pub(crate) enum Unusual {
    Afs,
    /// The mount, and not the file, decides who the owner is. This is the file system's name.
    WithoutOwners(&'static str),
}

/// The numbers are those of `linux/magic.h`, and of OpenAFS and VirtualBox for their own modules.
pub(crate) fn unusual(path: &Path) -> Option<Unusual> {
    match magic_number(path)? {
        0x5346_414f | 0x6b41_4653 => Some(Unusual::Afs),
        0xff53_4d42 | 0xfe53_4d42 | 0x517b => Some(Unusual::WithoutOwners("a Windows share (SMB)")),
        0x4d44 | 0x2011_bab0 => Some(Unusual::WithoutOwners("a FAT disk")),
        0x786f_4256 => Some(Unusual::WithoutOwners("a VirtualBox shared folder")),
        _ => None,
    }
}

/// It goes through the C library, where a test can stand in for a file system that the machine lacks.
fn magic_number(path: &Path) -> Option<u32> {
    let path = CString::new(path.as_os_str().as_bytes()).ok()?;
    let mut found = MaybeUninit::<libc::statfs>::uninit();
    // SAFETY: The path ends in a NUL, and `found` has room for the answer. It is read only if the call filled it.
    unsafe {
        (libc::statfs(path.as_ptr(), found.as_mut_ptr()) == 0).then(|| found.assume_init().f_type as u32)
    }
}
