//! How a worker gives up its access to files, the network and other processes before it loads a plugin.
//! It changes only the calling process, and for good.

use std::error::Error;
use std::path::PathBuf;

use landlock::{
    ABI, Access, AccessFs, Ruleset, RulesetAttr, RulesetCreated, RulesetCreatedAttr, RulesetError,
    RulesetStatus, path_beneath_rules,
};
use rustix::process::{DumpableBehavior, Resource, Rlimit, getrlimit, set_dumpable_behavior, setrlimit};
use rustix::thread::{
    CapabilitiesSecureBits, CapabilitySet, CapabilitySets, set_capabilities, set_capabilities_secure_bits,
};
use serde::{Deserialize, Serialize};

/// The stack that a plugin gets.
pub const STACK_BYTES: u64 = 8 << 20;

/// All that a plugin may read: the system's libraries, its time zones and its count of cores, and the devices that
/// `rand` uses before glibc 2.25.
const READABLE: &[&str] = &[
    "/lib",
    "/lib64",
    "/usr/lib",
    "/usr/lib64",
    "/usr/local/lib",
    "/usr/local/lib64",
    "/etc/ld.so.cache",
    "/etc/localtime",
    "/usr/share/zoneinfo",
    "/sys/devices/system/cpu/online",
    "/sys/devices/system/cpu/possible",
    "/dev/random",
    "/dev/urandom",
];

/// glibc opens a locale's `LC_MESSAGES` before it finds that to be a folder.
const LOCALES: [&str; 2] = ["/usr/lib/locale", "/usr/share/locale"];

/// The layers of confinement that depend on the kernel.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Layers {
    /// Limits which files can be opened.
    pub landlock: bool,
    /// Limits which system calls can be made.
    pub seccomp: bool,
}

impl Layers {
    /// Asks the kernel which layers it offers.
    pub fn available() -> Self {
        const LANDLOCK_ASK_VERSION: libc::c_uint = 1;
        let nothing = std::ptr::null::<u8>();
        // SAFETY: with this flag the call reads no memory, and only returns a version.
        let version = unsafe {
            libc::syscall(libc::SYS_landlock_create_ruleset, nothing, 0usize, LANDLOCK_ASK_VERSION)
        };
        // SAFETY: a null filter installs nothing. A kernel that has filters says `EFAULT`.
        unsafe { libc::syscall(libc::SYS_seccomp, libc::SECCOMP_SET_MODE_FILTER, 0, nothing) };
        let has_filters = std::io::Error::last_os_error().raw_os_error() == Some(libc::EFAULT);
        let known_processor = seccompiler::TargetArch::try_from(std::env::consts::ARCH).is_ok();
        Self { landlock: version >= 1, seccomp: has_filters && known_processor }
    }

    /// A warning that says what plugins can do for lack of a layer, if one is missing.
    pub fn gap(self) -> Option<&'static str> {
        match (self.landlock, self.seccomp) {
            (true, true) => None,
            (false, true) => Some(
                "this kernel has no Landlock, so plugins can read your files and command lines, --seed included \
                 (they still can't write, connect or start programs)",
            ),
            (true, false) => Some(
                "this kernel has no seccomp, so plugins can open sockets, start threads and processes that outlive \
                 the run, signal your processes and change your files' permissions (they still can't open your files)",
            ),
            (false, false) => Some(
                "this kernel has neither Landlock nor seccomp, so plugins can do all that your account can",
            ),
        }
    }
}

/// Keeps other processes of this account out of this one's memory, environment and descriptors.
pub fn hide_memory() {
    let _ = set_dumpable_behavior(DumpableBehavior::NotDumpable);
}

/// Undoes [`hide_memory`], so that a debugger can attach.
pub(crate) fn show_memory() {
    let _ = set_dumpable_behavior(DumpableBehavior::Dumpable);
}

/// Lowers a limit for good, as far as `value`.
pub(super) fn lower(resource: Resource, value: u64) -> rustix::io::Result<()> {
    let value = Some(getrlimit(resource).maximum.map_or(value, |most| most.min(value)));
    setrlimit(resource, Rlimit { current: value, maximum: value })
}

/// Fixes this process's stack, and forbids core files.
pub(crate) fn limit_stack() -> std::io::Result<()> {
    // A limit of 1 also stops core dumps that are piped to a handler, which a limit of 0 doesn't.
    lower(Resource::Core, 1)?;
    Ok(lower(Resource::Stack, STACK_BYTES)?)
}

/// Lets this process map `bytes` more than it has now, fixes its stack, and forbids core files.
pub fn limit_memory(bytes: u64) -> std::io::Result<()> {
    limit_stack()?;
    let mapped = super::process::memory_of(std::process::id())?.mapped;
    Ok(lower(Resource::As, mapped.saturating_add(bytes))?)
}

/// Confines this process for good.
pub fn apply(layers: Layers) -> Result<(), Box<dyn Error>> {
    Confinement::new(layers)?.apply()
}

/// Root's capabilities would let a process get round the other layers.
pub(super) fn drop_capabilities() -> rustix::io::Result<()> {
    // The kernel treats root's next program as one that gains privileges, and so would undo `fix_addresses`. Anybody else
    // is refused this call, and doesn't need it.
    let _ = set_capabilities_secure_bits(CapabilitiesSecureBits::NO_ROOT);
    let none = CapabilitySet::empty();
    set_capabilities(None, CapabilitySets { effective: none, permitted: none, inheritable: none })
}

/// The rules that let a process read the system's libraries, and read, list and run what is in `more`.
pub(super) fn file_rules(more: &[PathBuf]) -> Result<RulesetCreated, RulesetError> {
    // A program is run by the dynamic loader, which is among the libraries.
    let on_libraries =
        if more.is_empty() { AccessFs::ReadFile.into() } else { AccessFs::ReadFile | AccessFs::Execute };
    Ruleset::default()
        .handle_access(AccessFs::from_all(ABI::V5))?
        .create()?
        .add_rules(path_beneath_rules(READABLE, on_libraries))?
        .add_rules(path_beneath_rules(LOCALES, AccessFs::ReadFile | AccessFs::ReadDir))?
        .add_rules(path_beneath_rules(more, AccessFs::from_read(ABI::V5)))
}

/// As much of a confinement as can be made once for many processes.
pub(crate) struct Confinement {
    layers: Layers,
    files: Option<RulesetCreated>,
}

impl Confinement {
    pub fn new(layers: Layers) -> Result<Self, RulesetError> {
        Self::reading(layers, &[])
    }

    /// For a runtime that needs files of its own.
    pub fn reading(layers: Layers, more: &[PathBuf]) -> Result<Self, RulesetError> {
        Ok(Self { layers, files: layers.landlock.then(|| file_rules(more)).transpose()? })
    }

    /// Confines this process for good.
    pub fn apply(mut self) -> Result<(), Box<dyn Error>> {
        self.limit_files()?;
        self.limit_calls(false)
    }

    /// The first half of [`Confinement::apply`]. It holds for this thread and for those that it starts, so the process
    /// must have no other. It closes the list of readable files, so no plugin can add to that.
    pub fn limit_files(&mut self) -> Result<(), Box<dyn Error>> {
        if self.layers == Layers::default() {
            return Ok(());
        }
        drop_capabilities()?;
        if let Some(files) = self.files.take() {
            if files.restrict_self()?.ruleset == RulesetStatus::NotEnforced {
                return Err("the kernel didn't enforce Landlock".into());
            }
        } else {
            // Landlock would have kept workers out of each other's memory, so something else must.
            hide_memory();
        }
        Ok(())
    }

    /// The second half, which holds for all of the process's threads. A language's runtime needs a few more calls.
    pub fn limit_calls(self, has_runtime: bool) -> Result<(), Box<dyn Error>> {
        if self.layers.seccomp {
            super::denied::install_handler();
            seccompiler::apply_filter_all_threads(&super::syscalls::filter(has_runtime)?)?;
        }
        Ok(())
    }

    /// The second half, for a process that is about to [become an interpreter](super::process::become_program).
    pub fn limit_calls_of_interpreter(self) -> Result<(), Box<dyn Error>> {
        if self.layers.seccomp {
            seccompiler::apply_filter(&super::syscalls::interpreter_filter()?)?;
        }
        Ok(())
    }
}
