//! Turns a plugin's file into calls, and gives its values a home.

use std::ffi::c_void;
use std::fs::File;
use std::mem::ManuallyDrop;

use abi_stable::library::{AbiHeaderRef, ROOT_MODULE_LOADER_NAME};
use libloading::os::unix::{Library, RTLD_LOCAL, RTLD_NOW};
use memmap2::{MmapOptions, MmapRaw};
use plugin_api::abi::{Batch, Calls, PluginTable, RootRef};

use super::mailbox::LEAVE;
use crate::games::{Info, MAX_SEATS};
use crate::linux::memory;

/// A strategy with large values gets fewer games at a time, and not more memory than this.
const STATES_BUDGET: usize = 32 << 20;

/// Loads a plugin for good, and so runs its code. The error is a reason to show to its author.
///
/// `dlopen` knows a library by its path, so `file` must stay open if this process loads others.
pub(super) fn load(file: &File, game: &Info) -> Result<Calls, String> {
    // SAFETY: nothing makes foreign code safe. Either this process is a confined worker, or the
    // user chose to trust the plugin.
    let library = unsafe { Library::open(Some(memory::path_of(file)), RTLD_NOW | RTLD_LOCAL) };
    let library = ManuallyDrop::new(library.map_err(|error| explain(&error.to_string()))?);
    // SAFETY: the ABI gives these symbols these types, and the library is never unloaded.
    let table = unsafe {
        match library.get::<AbiHeaderRef>(ROOT_MODULE_LOADER_NAME.as_bytes()) {
            Ok(header) => header
                .upgrade()
                .and_then(|header| header.init_root_module::<RootRef>())
                .ok()
                .map(|root| root.table()),
            Err(_) => {
                library.get::<&'static PluginTable>(PluginTable::SYMBOL.as_bytes()).ok().map(|table| *table)
            }
        }
    };
    let table =
        table.ok_or("built against a changed copy of the plugin API; build it against the arena's own")?;
    (game.bind)(table)
        .ok_or_else(|| format!("has no {} strategy; export one with the API's macro", game.name))
}

/// The dynamic loader's complaint, as a cause and a cure.
fn explain(error: &str) -> String {
    let between = |start: &str, end: char| error.split_once(start)?.1.split(end).next();
    if let Some(version) = between("version `", '\'') {
        let library = if version.starts_with("GLIBC_") { "glibc" } else { "system library" };
        format!("built against a newer {library} than this machine has ({version}); build it on this machine")
    } else if let Some(symbol) = between("undefined symbol: ", ',') {
        let cure = if symbol.starts_with("_Z") || symbol.starts_with("__gxx") || symbol.starts_with("__cxa") {
            "define it, and build C++ with c++ and not cc"
        } else {
            "define it, or link its library (-lm for mathematics)"
        };
        format!("uses {symbol}, which is defined nowhere; {cure}")
    } else if let Some((library, _)) = error.split_once(": cannot open shared object file") {
        format!("needs the library {library}, which is not among this machine's own; link it statically")
    } else if error.contains("failed to map") || error.contains("cannot map") {
        "needs more memory than the limit just to load; make its static arrays smaller".to_owned()
    } else {
        let detail = error.split_once(": ").map_or(error, |(_, detail)| detail);
        format!("can't be loaded ({detail}); build it again on this machine")
    }
}

/// A strategy's calls, and the slots that hold its values.
pub(super) struct Strategy {
    calls: Calls,
    memory: MmapRaw,
    slots: usize,
}

impl Strategy {
    /// Makes room for up to `most` values.
    pub fn new(calls: Calls, most: usize) -> Result<Self, String> {
        let too_large = || "its strategy's value is larger than the memory limit; make it smaller".to_owned();
        let slots = (STATES_BUDGET / calls.state_size.max(1)).max(MAX_SEATS).min(most);
        let len = calls.state_size.checked_mul(slots).and_then(|len| len.checked_add(calls.state_align));
        let len = len.filter(|_| calls.state_align.is_power_of_two()).ok_or_else(too_large)?;
        let memory = MmapOptions::new().len(len).map_anon().map_err(|_| too_large())?.into();
        Ok(Self { calls, memory, slots })
    }

    pub fn slots(&self) -> usize {
        self.slots
    }

    /// Whether values have to be destroyed.
    pub fn leaves(&self) -> bool {
        self.calls.leave.is_some()
    }

    pub fn states(&self) -> *mut c_void {
        let start = self.memory.as_mut_ptr();
        start.wrapping_add(start.align_offset(self.calls.state_align)).cast()
    }

    /// Makes a lane's call, and returns how many questions it answered.
    ///
    /// # Safety
    /// The batch must be valid for that call, with tickets for slots below [`Strategy::slots`].
    pub unsafe fn call(&self, lane: usize, batch: &Batch<u8, u8>) -> usize {
        let call = if lane == LEAVE { self.calls.leave } else { self.calls.play.get(lane).copied() };
        // SAFETY: the caller vouches for the batch.
        call.map_or(batch.len, |call| unsafe { call(batch) })
    }
}
