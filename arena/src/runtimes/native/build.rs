//! Builds a project into a shared library. It runs cargo or the C compiler, unconfined, and writes to the build cache.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use serde_json::Value;
use sha2::{Digest, Sha256};

use super::starter::API_FOLDER;
use super::toolchain::{GET_CC, GET_RUST};
use crate::runtimes::runtime::{BuildJob, Built, ReadFile};
use crate::runtimes::tools::{io_message, tool};
use crate::text::shown;

pub(super) fn is_plugin_crate(read: &ReadFile<'_>) -> bool {
    read("Cargo.toml")
        .is_some_and(|manifest| manifest.contains("[package]") && manifest.contains("plugin-api"))
}

pub(super) fn is_generated(path: &Path) -> bool {
    let path = path.to_string_lossy();
    path.ends_with(".so") || path == "target"
}

pub(super) fn build(job: &BuildJob<'_>) -> Result<Built, String> {
    let unwritable = |error| io_message("build in", job.cache, &error);
    if !job.folder.join("Cargo.toml").exists() {
        let output = tempfile::NamedTempFile::new_in(job.cache).map_err(unwritable)?.into_temp_path();
        build_c(job, &output)?;
        return Ok(Built { plugin: output.to_path_buf(), _guard: Box::new(output) });
    }
    // Another project may build a file of the same name. A file system without locks still builds.
    let lock = File::create(job.cache.join(".arena-lock")).map_err(unwritable)?;
    let _ = rustix::fs::flock(&lock, rustix::fs::FlockOperation::LockExclusive);
    Ok(Built { plugin: build_rust(job)?, _guard: Box::new(lock) })
}

/// In a shared cache, cargo mistakes a copy of a project for the original, and may think that the other's
/// plugin is up to date. So a stamp beside the plugin records which sources it was built from.
fn build_rust(job: &BuildJob<'_>) -> Result<PathBuf, String> {
    let stamp_of = |plugin: &Path| {
        let parts = job.sources.iter().flat_map(|(path, bytes)| [path.as_os_str().as_encoded_bytes(), bytes]);
        let start = Sha256::new_with_prefix(fs::read(plugin).unwrap_or_default());
        parts.fold(start, |digest, part| digest.chain_update(Sha256::digest(part))).finalize().to_vec()
    };
    let (plugin, was_fresh) = run_cargo(job)?;
    let stamp = plugin.with_extension("sources");
    if was_fresh && fs::read(&stamp).ok() != Some(stamp_of(&plugin)) {
        // Removing cargo's own copy makes it build the plugin again.
        let _ = fs::remove_file(plugin.with_file_name("deps").join(plugin.file_name().unwrap_or_default()));
        run_cargo(job)?;
    }
    fs::write(&stamp, stamp_of(&plugin)).map_err(|error| io_message("write", &stamp, &error))?;
    Ok(plugin)
}

/// Gives the plugin's path, and whether cargo found it up to date.
fn run_cargo(job: &BuildJob<'_>) -> Result<(PathBuf, bool), String> {
    let mut cargo = Command::new("cargo");
    cargo.args(["build", "--message-format=json-render-diagnostics", "--target-dir"]).arg(job.cache);
    // Under the user's own `build.build-dir`, cargo's copy of the plugin wouldn't be where `build_rust` removes it.
    cargo.env("CARGO_BUILD_BUILD_DIR", job.cache);
    cargo.args((!job.debug).then_some("--release"));
    run(job, &mut cargo, GET_RUST)?.lines().rev().find_map(library_in_message).ok_or_else(|| {
        format!("{} builds no .so; set crate-type = [\"cdylib\"] under [lib] in its Cargo.toml", job.name)
    })
}

/// The `cargo_metadata` crate would take several seconds to compile, only to read these three fields.
fn library_in_message(line: &str) -> Option<(PathBuf, bool)> {
    let message: Value = serde_json::from_str(line).ok()?;
    message["target"]["crate_types"].as_array()?.iter().find(|kind| *kind == "cdylib")?;
    let mut files = message["filenames"].as_array()?.iter().filter_map(Value::as_str);
    Some((files.find(|file| file.ends_with(".so"))?.into(), message["fresh"] == true))
}

fn build_c(job: &BuildJob<'_>, output: &Path) -> Result<(), String> {
    let is_c = |path: &PathBuf| path.extension().is_some_and(|own| own == "c");
    let is_cpp = |path: &PathBuf| path.extension().is_some_and(|own| own == "cc" || own == "cpp");
    let in_top_folder =
        job.sources.iter().map(|(path, _)| path).filter(|path| path.components().count() == 1);
    // The `./` keeps a name that starts with a dash from being taken for a flag.
    let paths = in_top_folder.map(|path| Path::new(".").join(path));
    let files: Vec<PathBuf> = paths.filter(|path| is_c(path) || is_cpp(path)).collect();
    if files.is_empty() {
        let folder = shown(job.folder);
        return Err(format!(
            "{folder} has neither a Cargo.toml nor a .c file; make a project with arena new"
        ));
    }
    let mut compiler = if files.iter().all(is_c) { tool("CC", "cc") } else { cpp_compiler() };
    compiler.args(["-shared", "-fPIC", "-Wall", "-Wl,--no-undefined", if job.debug { "-g" } else { "-O2" }]);
    compiler.arg(format!("-I{API_FOLDER}/include")).args(files);
    run(job, compiler.args(["-lm", "-o"]).arg(output), GET_CC).map(drop)
}

/// A compiler from conda or a module has a newer C++ library than the system, and a confined plugin can't read that
/// one, so it is linked in. Fedora's own compiler comes without the archive, and has no need of it.
pub(super) fn cpp_compiler() -> Command {
    let found = tool("CXX", "c++").arg("-print-file-name=libstdc++.a").stdin(Stdio::null()).output();
    let mut compiler = tool("CXX", "c++");
    if found.is_ok_and(|found| found.stdout.starts_with(b"/")) {
        compiler.args(["-static-libstdc++", "-static-libgcc"]);
    }
    compiler
}

/// Gives the compiler's standard output.
fn run(job: &BuildJob<'_>, compiler: &mut Command, how_to_install: &str) -> Result<String, String> {
    match compiler.current_dir(job.folder).stdin(Stdio::null()).stderr(Stdio::inherit()).output() {
        Ok(output) if output.status.success() => Ok(String::from_utf8_lossy(&output.stdout).into_owned()),
        Ok(_) => Err(format!("{} doesn't build; fix the first error above, or try arena doctor", job.name)),
        Err(_) => Err(format!("can't run {}; {how_to_install}", shown(compiler.get_program()))),
    }
}
