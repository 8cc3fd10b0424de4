//! What crosses the boundary between the arena and a plugin. Authors never need it.
//!
//! Every `#[repr(C)]` type here is frozen, field names included, because `abi_stable` compares
//! them with the copy inside each plugin. New games and calls arrive through
//! [`PluginTable::extension`]. `include/arena.h` declares the same types.

mod batch;
mod guard;
mod record;
mod table;
pub mod truel;

pub use abi_stable::library::{CheckTypeLayout, LibHeader, RootModuleResult};
pub use batch::{Batch, Call, Failure, Ticket};
pub use record::Record;
pub use table::{no_extension, root_module, Calls, PluginTable, RootRef, States};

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
