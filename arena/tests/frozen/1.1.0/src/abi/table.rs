//! The one table that every plugin hands to the arena.

use std::ffi::{c_void, CStr};
use std::mem;
use std::os::raw::c_char;

use abi_stable::library::{RootModule, RootModuleResult};
use abi_stable::prefix_type::PrefixTypeTrait;
use abi_stable::sabi_types::VersionStrings;
use abi_stable::std_types::ROk;
use abi_stable::StableAbi;

use super::batch::{leave, Batch, Call, Ticket};
use super::truel::TruelCalls;

/// A Rust plugin returns this from its root module. A C plugin exports it as
/// [`PluginTable::SYMBOL`]. It lives as long as the process.
#[repr(C)]
#[derive(StableAbi)]
pub struct PluginTable {
    pub revision: u32,
    /// Zero.
    pub reserved: u32,
    /// The table for an id such as `arena.maze/1`, or null. The id ends with a zero byte, and is
    /// borrowed for the call. A table that changes gets a new id.
    pub extension: unsafe extern "C" fn(id: *const c_char) -> *const c_void,
    /// Null in a plugin for another game.
    pub truel: Option<&'static TruelCalls>,
}

impl PluginTable {
    pub const SYMBOL: &'static str = "arena_plugin_table";

    /// The table of a plugin whose game is an extension.
    pub const fn of_extension(extension: unsafe extern "C" fn(id: *const c_char) -> *const c_void) -> Self {
        Self { revision: super::REVISION, reserved: 0, extension, truel: None }
    }
}

/// A game's calls, which a plugin hands over through [`PluginTable::extension`].
///
/// # Safety
/// The type must be `#[repr(C)]`, and no other layout may ever have its id.
pub unsafe trait Extension: Sized + 'static {
    /// It ends with a zero byte.
    const ID: &'static str;

    /// The calls in the game's own order.
    fn erased(&self) -> Calls;

    /// The plugin's side: these calls if `id` is theirs, or else null.
    ///
    /// # Safety
    /// `id` must end with a zero byte.
    unsafe fn offer(&'static self, id: *const c_char) -> *const c_void {
        // SAFETY: the caller vouches for it.
        let is_ours = unsafe { CStr::from_ptr(id) }.to_bytes_with_nul() == Self::ID.as_bytes();
        if is_ours {
            (self as *const Self).cast()
        } else {
            std::ptr::null()
        }
    }

    /// The arena's side.
    fn find(table: &PluginTable) -> Option<Calls> {
        // SAFETY: the id ends with a zero byte, and what a plugin gives for it is null or a `Self`.
        unsafe { (table.extension)(Self::ID.as_ptr().cast()).cast::<Self>().as_ref() }.map(Self::erased)
    }
}

/// The `extension` of a plugin that has none.
pub extern "C" fn no_extension(_id: *const c_char) -> *const c_void {
    std::ptr::null()
}

/// How to keep a strategy's values. The arena provides the memory, and a game's first call
/// makes a value in its slot. If that call fails, the slot stays empty.
#[repr(C)]
#[derive(Clone, Copy, StableAbi)]
pub struct States {
    pub size: usize,
    pub align: usize,
    /// Destroys values. Null if there is nothing to do. It writes no answers.
    pub leave: Option<unsafe extern "C" fn(batch: *const Batch<Ticket, u8>) -> usize>,
}

impl States {
    pub(super) const fn of<T>() -> Self {
        Self {
            size: mem::size_of::<T>(),
            align: mem::align_of::<T>(),
            leave: if mem::needs_drop::<T>() { Some(leave::<T>) } else { None },
        }
    }
}

/// Any game's calls, with the types of their questions and answers erased. Not part of the ABI.
#[derive(Clone)]
pub struct Calls {
    pub state_size: usize,
    pub state_align: usize,
    /// In the game's own order. The first makes a value.
    pub play: Vec<Call<u8, u8>>,
    pub leave: Option<Call<u8, u8>>,
}

impl Calls {
    pub(super) fn new(states: States, play: Vec<Call<u8, u8>>) -> Self {
        Self {
            state_size: states.size,
            state_align: states.align,
            play,
            leave: states.leave.map(Self::erase),
        }
    }

    pub(super) fn erase<Q, A>(call: Call<Q, A>) -> Call<u8, u8> {
        // SAFETY: the two signatures differ only in what a thin pointer points to, so they are
        // ABI-compatible, and a `Batch` has one layout for all `Q` and `A`.
        unsafe { mem::transmute(call) }
    }
}

/// The `abi_stable` root module, through which the version and every layout are checked.
#[repr(C)]
#[derive(StableAbi)]
#[sabi(kind(Prefix(prefix_ref = RootRef)))]
pub struct Root {
    #[sabi(last_prefix_field)]
    pub table: &'static PluginTable,
}

impl RootModule for RootRef {
    abi_stable::declare_root_module_statics! {RootRef}
    const BASE_NAME: &'static str = "arena_plugin";
    const NAME: &'static str = "arena_plugin";
    const VERSION_STRINGS: VersionStrings = abi_stable::package_version_strings!();
}

/// The body of a plugin's root module constructor, which the arena calls once.
pub fn root_module(table: &'static PluginTable) -> RootModuleResult {
    super::guard::install_hook();
    // SAFETY: the header that names this constructor says that the module is a `RootRef`.
    ROk(unsafe { Root { table }.leak_into_prefix().0.cast() })
}
