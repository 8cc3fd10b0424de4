//! Loads a shared library into this process, which runs the library's code.

use std::fs::File;
use std::mem::ManuallyDrop;

use abi_stable::library::{AbiHeaderRef, ROOT_MODULE_LOADER_NAME};
use libloading::os::unix::{Library, RTLD_LOCAL, RTLD_NOW};
use plugin_api::abi::{Calls, PluginTable, RootRef};

use crate::games::Info;
use crate::linux::memory;
use crate::runtimes::runtime::TOO_LARGE_TO_LOAD;

/// The library is never unloaded. `dlopen` knows a library by its path, so `file` must stay open if this process
/// loads others.
pub(super) fn load(file: &File, game: &Info, _view: &str) -> Result<Calls, String> {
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

/// Rewrites an error of the dynamic loader's as its cause and how to fix it.
fn explain(error: &str) -> String {
    let between = |start: &str, end: char| error.split_once(start)?.1.split(end).next();
    if let Some(version) = between("version `", '\'') {
        if ["GLIBCXX_", "CXXABI_", "GCC_"].iter().any(|start| version.starts_with(start)) {
            return format!(
                "built with a compiler whose C++ library is newer than the system's ({version}), as one from conda or \
                 a module may be; build it with -static-libstdc++ -static-libgcc, as arena submit does"
            );
        }
        let library = if version.starts_with("GLIBC_") { "glibc" } else { "system library" };
        format!("built against a newer {library} than this machine has ({version}); build it on this machine")
    } else if let Some(symbol) = between("undefined symbol: ", ',') {
        let fix = if symbol.starts_with("_Z") || symbol.starts_with("__gxx") || symbol.starts_with("__cxa") {
            "define it, and build C++ with c++ and not cc"
        } else {
            "define it, or link its library (-lm for mathematics)"
        };
        format!("uses {symbol}, which is defined nowhere; {fix}")
    } else if let Some((library, _)) = error.split_once(": cannot open shared object file") {
        format!("needs the library {library}, which is not among this machine's own; link it statically")
    } else if error.contains("failed to map") || error.contains("cannot map") {
        TOO_LARGE_TO_LOAD.to_owned()
    } else if error.contains("static TLS block") {
        "has a thread-local that is too large for the initial-exec model; a plugin has only one thread, so make it \
         an ordinary static, or build without -ftls-model=initial-exec and the tls_model attribute"
            .to_owned()
    } else {
        let detail = error.split_once(": ").map_or(error, |(_, detail)| detail);
        format!("can't be loaded ({detail}); build it again on this machine")
    }
}
