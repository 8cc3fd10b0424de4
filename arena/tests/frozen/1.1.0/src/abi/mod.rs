//! What crosses the boundary between the arena and a plugin. Authors never need it.
//!
//! Every `#[repr(C)]` type here is frozen, field names included, because `abi_stable` compares
//! them with the copy inside each plugin. New games and calls arrive through
//! [`PluginTable::extension`]. `include/arena.h` declares the same types.

mod batch;
pub mod custom;
pub mod duel;
mod guard;
pub mod maze;
pub mod peter;
mod record;
pub mod rules;
mod table;
pub mod truel;

pub use abi_stable::library::{CheckTypeLayout, LibHeader, RootModuleResult};
pub use batch::{Batch, Call, Failure, Ticket};
pub use record::Record;
pub use table::{no_extension, root_module, Calls, Extension, PluginTable, RootRef, States};

/// The API's revision. An arena plays every revision up to its own.
pub const REVISION: u32 = 1;

/// Writes a plugin's exported symbols. Each game's export macro ends here.
#[doc(hidden)]
#[macro_export]
macro_rules! __export {
    ($game:expr, $author:expr, $table:expr) => {
        const _: () = {
            static TABLE: $crate::abi::PluginTable = $table;

            extern "C" fn root() -> $crate::abi::RootModuleResult {
                $crate::abi::root_module(&TABLE)
            }

            // `#[export_root_module]` would make the author depend on `abi_stable` by name.
            // SAFETY: `root` returns a `RootRef`.
            #[export_name = "_1as_0lib_1header_0root_bmodule_bloader"]
            static HEADER: $crate::abi::LibHeader = unsafe {
                $crate::abi::LibHeader::from_constructor::<$crate::abi::RootRef>(
                    root,
                    $crate::abi::CheckTypeLayout::Yes,
                )
            };

            #[export_name = "arena_plugin_record"]
            static RECORD: $crate::abi::Record = $crate::abi::Record::new(
                $game,
                $author,
                ::core::option_env!("CARGO_CRATE_NAME"),
                ::core::cfg!(debug_assertions),
            );
        };
    };
}

/// The same for a game that is an [`Extension`].
#[doc(hidden)]
#[macro_export]
macro_rules! __export_extension {
    ($game:expr, $calls:ty, $strategy:ty, $author:expr) => {
        const _: () = {
            static ARENA_CALLS: $calls = <$calls>::of::<$strategy>();

            unsafe extern "C" fn arena_extension(
                id: *const ::std::os::raw::c_char,
            ) -> *const ::core::ffi::c_void {
                // SAFETY: the arena passes an id that ends with a zero byte.
                unsafe { $crate::abi::Extension::offer(&ARENA_CALLS, id) }
            }

            $crate::__export!($game, $author, $crate::abi::PluginTable::of_extension(arena_extension));
        };
    };
}
