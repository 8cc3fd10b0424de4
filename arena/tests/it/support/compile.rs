//! Builds the shipped plugins and those in `tests/plugins/`, with cargo and the C compilers, in the build folder.

use std::collections::HashMap;
use std::fs;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::{Arc, LazyLock, Mutex, OnceLock};

use walkdir::WalkDir;

use super::{Ran, repository};

pub fn scratch() -> &'static Path {
    Path::new(env!("CARGO_TARGET_TMPDIR"))
}

pub fn source(name: &str) -> PathBuf {
    repository().join("arena/tests/plugins").join(name)
}

/// Runs `build` once in this process for each key, with a path for its output.
fn once(key: String, build: impl FnOnce(&Path)) -> PathBuf {
    static BUILT: LazyLock<Mutex<HashMap<String, Arc<OnceLock<()>>>>> = LazyLock::new(Mutex::default);
    let output =
        scratch().join(format!("built-{:x}", BuildHasherDefault::<DefaultHasher>::default().hash_one(&key)));
    let cell = BUILT.lock().unwrap().entry(key).or_default().clone();
    cell.get_or_init(|| {
        // A test runner may give each test a process, and those share the path.
        let own = output.with_extension(std::process::id().to_string());
        build(&own);
        if own.exists() {
            fs::rename(own, &output).unwrap();
        }
    });
    output
}

/// Runs the C or C++ compiler with these flags alone.
pub fn cc(file: &str, flags: &[&str]) -> PathBuf {
    once(format!("{file} {flags:?}"), |output| {
        let mut compiler = Command::new(if file.ends_with(".cpp") { "c++" } else { "cc" });
        compiler.arg(source(file)).args(flags).arg("-I").arg(repository().join("plugin-api/include"));
        Ran::of(compiler.arg("-o").arg(output)).succeeds();
    })
}

/// A plugin in C or C++.
pub fn plugin(file: &str, flags: &[&str]) -> PathBuf {
    cc(file, &[&["-shared", "-fPIC", "-O2"], flags].concat())
}

/// A plugin that aims at `target`, an expression in the terms of `shooter.c`.
pub fn shooter(author: &str, target: &str) -> PathBuf {
    plugin("shooter.c", &[&format!("-DAUTHOR=\"{author}\""), &format!("-DTARGET={target}")])
}

/// A plugin that commits `fault` in the call `place`. `misfit.cpp` lists both.
pub fn misfit(fault: &str, place: &str, more: &[&str]) -> PathBuf {
    plugin("misfit.cpp", &[&[&*format!("-DFAULT={fault}"), &format!("-DWHERE={place}")], more].concat())
}

/// A hero with habits, each as `ENTER=statement`, `SHOOT=statement` or `DECLARE=declaration`, in the terms of `untidy.c`.
pub fn untidy(habits: &[&str]) -> PathBuf {
    let flags: Vec<String> = habits.iter().map(|habit| format!("-D{habit}")).collect();
    plugin("untidy.c", &flags.iter().map(String::as_str).collect::<Vec<_>>())
}

/// The `.so` of a shipped strategy.
pub fn shipped(name: &str) -> PathBuf {
    once("shipped".into(), |_| {
        let mut cargo = Command::new(env!("CARGO"));
        cargo.args(["build", "--release", "--workspace", "--exclude", "arena"]).current_dir(repository());
        Ran::of(&mut cargo).succeeds();
    });
    scratch().with_file_name("release").join(format!("lib{name}.so"))
}

/// A program that the arena's manifest lists as an example.
pub fn example(name: &str) -> PathBuf {
    once(format!("example {name}"), |_| {
        let mut cargo = Command::new(env!("CARGO"));
        Ran::of(cargo.args(["build", "--workspace", "--example", name]).current_dir(repository())).succeeds();
    });
    scratch().with_file_name("debug").join("examples").join(name)
}

/// A plugin in Rust, in a project of its own. `manifest` is added below its dependency on `api`.
pub fn rust(name: &str, api: &str, manifest: &str) -> PathBuf {
    rust_file(&source(&format!("{name}.rs")), api, manifest)
}

/// The same for a file anywhere.
pub fn rust_file(file: &Path, api: &str, manifest: &str) -> PathBuf {
    once(format!("{file:?} {api} {manifest}"), |output| {
        let project = output.with_extension("project");
        let name = file.file_stem().unwrap().to_str().unwrap().to_lowercase();
        let crate_name = format!("{name}_{}", &project.file_stem().unwrap().to_str().unwrap()[6..12]);
        let api = usable(&repository().join(api));
        fs::create_dir_all(project.join("src")).unwrap();
        fs::copy(file, project.join("src/lib.rs")).unwrap();
        fs::copy(repository().join("Cargo.lock"), project.join("Cargo.lock")).unwrap();
        let manifest = format!(
            "[workspace]\n[package]\nname = {crate_name:?}\nedition = \"2021\"\n[lib]\ncrate-type = [\"cdylib\"]\n\
             [dependencies.arena-plugin-api]\npath = {api:?}\n{manifest}"
        );
        fs::write(project.join("Cargo.toml"), manifest).unwrap();
        // The shipped plugins are built in this folder and with these settings too, so the dependencies are compiled
        // only once.
        let target = scratch().parent().unwrap();
        let mut cargo = Command::new(env!("CARGO"));
        cargo.args(release_settings());
        Ran::of(cargo.args(["build", "--release", "--target-dir"]).arg(target).current_dir(project))
            .succeeds();
        fs::copy(target.join(format!("release/lib{crate_name}.so")), output).unwrap();
    })
}

/// The workspace's release profile as flags for cargo, without its exceptions for single packages.
fn release_settings() -> Vec<String> {
    let manifest: toml::Table = fs::read_to_string(repository().join("Cargo.toml")).unwrap().parse().unwrap();
    let settings =
        manifest["profile"]["release"].as_table().unwrap().iter().filter(|(key, _)| *key != "package");
    settings.map(|(key, value)| format!("--config=profile.release.{key}={value}")).collect()
}

/// A folder of the API that cargo can build. A frozen API is copied to get its `Cargo.toml`, which is stored under
/// another name so that `cargo install --git` can't take it for the real one.
fn usable(api: &Path) -> PathBuf {
    if api.join("Cargo.toml").exists() {
        return api.to_owned();
    }
    // All plugins share one copy, so that it is compiled once. Another process may be building from it, so each file
    // appears at one stroke, and then stays as it is.
    let copy = scratch().join("frozen").join(api.file_name().unwrap());
    for found in WalkDir::new(api).into_iter().map(Result::unwrap).filter(|found| found.path().is_file()) {
        let name = found.path().strip_prefix(api).unwrap().to_str().unwrap();
        let (path, bytes) = (copy.join(name.trim_end_matches(".frozen")), fs::read(found.path()).unwrap());
        if fs::read(&path).ok().as_ref() != Some(&bytes) {
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            let staged = tempfile::NamedTempFile::new_in(scratch()).unwrap();
            fs::write(&staged, bytes).unwrap();
            staged.persist(path).unwrap();
        }
    }
    copy
}

/// The folder of each frozen API, and last that of the current one, unless a frozen one has the same source.
pub fn apis() -> Vec<String> {
    let current = repository().join("plugin-api");
    let is_current = |frozen: &PathBuf| {
        [["src"; 2], ["include"; 2], ["Cargo.toml.frozen", "Cargo.toml"]].iter().all(|[old, new]| {
            Ran::of(Command::new("diff").arg("-rq").arg(frozen.join(old)).arg(current.join(new))).status
                == Some(0)
        })
    };
    let frozen = fs::read_dir(repository().join("arena/tests/frozen")).unwrap();
    let mut apis: Vec<_> = frozen.map(|found| found.unwrap().path()).filter(|path| path.is_dir()).collect();
    if !apis.iter().any(is_current) {
        apis.push(current);
    }
    assert!(apis.len() > 1);
    apis.iter().map(|path| path.display().to_string()).collect()
}
