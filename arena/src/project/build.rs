//! From a project's sources to its plugin.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use serde_json::Value;
use sha2::{Digest, Sha256};

use super::tools::{GET_CC, GET_RUST, build_cache, tool};
use super::{API_FOLDER, Project, ProjectError};
use crate::entries::{Entry, LeftOut, Pool, shown};

impl Project {
    /// Builds it and reads the plugin. The compiler's messages go to standard error.
    pub fn build(&self, pool: &mut Pool, debug: bool) -> Result<Result<Entry, LeftOut>, ProjectError> {
        let cache = build_cache()?;
        let unwritable = |error| ProjectError::io("build in", &cache, &error);
        fs::create_dir_all(&cache).map_err(unwritable)?;
        if !self.folder.join("Cargo.toml").exists() {
            let output = tempfile::NamedTempFile::new_in(&cache).map_err(unwritable)?.into_temp_path();
            self.build_c(&output, debug)?;
            return Ok(pool.read_built(&output, &self.folder, &self.name));
        }
        // Held until the plugin is read, since another project may build a file of the same name.
        let turn = File::create(cache.join(".arena-lock")).map_err(unwritable)?;
        // A file system without locks still builds.
        let _ = rustix::fs::flock(&turn, rustix::fs::FlockOperation::LockExclusive);
        Ok(pool.read_built(&self.build_rust(&cache, debug)?, &self.folder, &self.name))
    }

    /// In a shared cache, cargo takes a copy of a project for the original, and may call the other
    /// one's plugin fresh. So a stamp beside the plugin says which sources it came from.
    fn build_rust(&self, cache: &Path, debug: bool) -> Result<PathBuf, ProjectError> {
        let sources = self.sources()?;
        let stamp_of = |plugin: &Path| {
            let parts = sources.iter().flat_map(|(path, bytes)| [path.as_os_str().as_encoded_bytes(), bytes]);
            let start = Sha256::new_with_prefix(fs::read(plugin).unwrap_or_default());
            parts.fold(start, |digest, part| digest.chain_update(Sha256::digest(part))).finalize().to_vec()
        };
        let (plugin, was_fresh) = self.run_cargo(cache, debug)?;
        let stamp = plugin.with_extension("sources");
        if was_fresh && fs::read(&stamp).ok() != Some(stamp_of(&plugin)) {
            // Cargo builds again whatever is missing.
            let _ =
                fs::remove_file(plugin.with_file_name("deps").join(plugin.file_name().unwrap_or_default()));
            self.run_cargo(cache, debug)?;
        }
        fs::write(&stamp, stamp_of(&plugin)).map_err(|error| ProjectError::io("write", &stamp, &error))?;
        Ok(plugin)
    }

    /// The plugin, and whether cargo found nothing to do for it.
    fn run_cargo(&self, cache: &Path, debug: bool) -> Result<(PathBuf, bool), ProjectError> {
        let mut cargo = Command::new("cargo");
        cargo.args(["build", "--message-format=json-render-diagnostics", "--target-dir"]).arg(cache);
        cargo.args((!debug).then_some("--release"));
        let messages = self.run(&mut cargo, GET_RUST)?;
        let mut artifacts =
            messages.lines().rev().filter_map(|line| serde_json::from_str::<Value>(line).ok());
        let plugin = artifacts.find_map(|artifact| {
            artifact["target"]["crate_types"].as_array()?.iter().find(|kind| *kind == "cdylib")?;
            let file = artifact["filenames"]
                .as_array()?
                .iter()
                .filter_map(Value::as_str)
                .find(|file| file.ends_with(".so"))?;
            Some((file.into(), artifact["fresh"] == true))
        });
        plugin.ok_or_else(|| {
            ProjectError(format!(
                "{} builds no .so; set crate-type = [\"cdylib\"] under [lib] in its Cargo.toml",
                self.name
            ))
        })
    }

    fn build_c(&self, output: &Path, debug: bool) -> Result<(), ProjectError> {
        let has_extension = |path: &Path, extensions: &[&str]| {
            path.extension().is_some_and(|own| extensions.iter().any(|other| own == *other))
        };
        let in_top_folder =
            self.sources()?.into_iter().map(|(path, _)| path).filter(|path| path.components().count() == 1);
        let files: Vec<PathBuf> =
            in_top_folder.filter(|path| has_extension(path, &["c", "cc", "cpp"])).collect();
        if files.is_empty() {
            return Err(ProjectError(format!(
                "{} has neither a Cargo.toml nor a .c file; make a project with arena new",
                shown(&self.folder)
            )));
        }
        let mut compiler = if files.iter().all(|file| has_extension(file, &["c"])) {
            tool("CC", "cc")
        } else {
            tool("CXX", "c++")
        };
        compiler.args(["-shared", "-fPIC", "-Wall", "-Wl,--no-undefined", if debug { "-g" } else { "-O2" }]);
        compiler
            .arg(format!("-I{API_FOLDER}/include"))
            .args(files.iter().map(|file| Path::new(".").join(file)));
        self.run(compiler.args(["-lm", "-o"]).arg(output), GET_CC).map(drop)
    }

    fn run(&self, compiler: &mut Command, cure: &str) -> Result<String, ProjectError> {
        let output =
            compiler.current_dir(&self.folder).stdin(Stdio::null()).stderr(Stdio::inherit()).output();
        match output {
            Ok(output) if output.status.success() => Ok(String::from_utf8_lossy(&output.stdout).into_owned()),
            Ok(_) => Err(ProjectError(format!(
                "{} doesn't build; mend the first error above, or try arena doctor",
                self.name
            ))),
            Err(_) => Err(ProjectError(format!("can't run {}; {cure}", shown(compiler.get_program())))),
        }
    }
}
