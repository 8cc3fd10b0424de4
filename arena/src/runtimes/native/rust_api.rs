//! Builds the Rust API once for each `rustc`, so that a stranger's source needs only the compiler. It runs cargo on the
//! arena's own starter, and writes to the build cache.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::LazyLock;

use serde_json::Value;

use super::starter::rust_files;
use crate::games;
use crate::runtimes::tools::{build_cache, first_line, io_message};
use crate::runtimes::{cache, compiler};
use crate::text::printable;

/// The API's own library has this name among the others.
pub(super) const LIBRARY: &str = "libplugin_api.rlib";

pub(super) struct RustApi {
    pub version: String,
    /// The toolchain's folder.
    pub sysroot: PathBuf,
    /// It holds the API, and the libraries that this depends on.
    pub folder: PathBuf,
}

pub(super) fn find() -> Result<&'static RustApi, String> {
    static FOUND: LazyLock<Result<RustApi, String>> = LazyLock::new(look);
    FOUND.as_ref().map_err(String::clone)
}

fn look() -> Result<RustApi, String> {
    // The current folder may be a stranger's, with a file that tells rustup to run a toolchain of theirs.
    let ask = |flag| first_line(Command::new("rustc").arg(flag).current_dir("/"));
    let (version, sysroot) = (ask("--version")?, PathBuf::from(ask("--print=sysroot")?));
    let files = rust_files("prepared", "A", games::default_game())?;
    let inputs = files.iter().map(|(_, text)| text.as_bytes());
    let folder = cache::path_for(inputs.chain([version.as_bytes(), sysroot.as_os_str().as_encoded_bytes()]))?;
    if !folder.join(LIBRARY).exists() {
        build(&files, &sysroot, &folder)?;
    }
    Ok(RustApi { version, sysroot, folder })
}

fn build(files: &[(String, String)], sysroot: &Path, folder: &Path) -> Result<(), String> {
    let unwritable = |error| io_message("write", folder, &error);
    let project = tempfile::tempdir_in(folder.parent().unwrap_or(folder)).map_err(unwritable)?;
    compiler::write_files(project.path(), files.iter().map(|(path, text)| (path, &**text)))?;
    let mut cargo = Command::new("cargo");
    cargo.args(["build", "--release", "--message-format=json-render-diagnostics", "--target-dir"]);
    // The user's projects are built there too, and need the same libraries.
    cargo.arg(build_cache()?).env("RUSTC", sysroot.join("bin/rustc")).current_dir(&project);
    let output = cargo.stdin(Stdio::null()).output().map_err(|_| "cargo isn't installed")?;
    if !output.status.success() {
        let said = String::from_utf8_lossy(&output.stderr);
        let error = said.lines().find(|line| line.starts_with("error")).unwrap_or("no reason given");
        return Err(format!("cargo can't build the Rust API ({})", printable(error, 200)));
    }
    let libraries = project.path().join("libraries");
    fs::create_dir(&libraries).map_err(unwritable)?;
    let messages = serde_json::Deserializer::from_slice(&output.stdout).into_iter::<Value>().flatten();
    for message in messages.filter(|message| message["target"]["name"] != "prepared") {
        let paths =
            message["filenames"].as_array().into_iter().flatten().filter_map(Value::as_str).map(Path::new);
        for path in paths.filter(|path| path.extension().is_some_and(|own| own == "rlib" || own == "so")) {
            let is_api = message["target"]["name"] == "plugin_api";
            let name = if is_api { LIBRARY.as_ref() } else { path.file_name().unwrap_or_default() };
            fs::copy(path, libraries.join(name)).map_err(unwritable)?;
        }
    }
    // Another run may have finished first.
    fs::rename(libraries, folder)
        .or_else(|error| if folder.exists() { Ok(()) } else { Err(unwritable(error)) })
}
