//! Builds the source that a stranger has handed in, confined, and only once. It runs compilers in temporary folders.
//!
//! Only the compiler itself is run. A build system would run the stranger's own commands.

use std::ffi::OsStr;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use super::cache;
use super::tools::{io_message, private_folder_in, words};
use crate::linux::contained::{self, Allowance, Ending};
use crate::text::{decoded, io_reason, printable, shown};

/// The size limit for one source file.
pub(crate) const MAX_SOURCE_BYTES: u64 = 4 << 20;
/// A strategy takes about a second and 200 MiB to build.
const ALLOWANCE: Allowance = Allowance {
    cpu_seconds: 20,
    waiting: Duration::from_secs(120),
    memory_bytes: 1536 << 20,
    file_bytes: 64 << 20,
};
const SHOWN_ERRORS: usize = 3;
const KILLED: &str = "its compiler was killed, most likely for want of memory; free some, and try again";

static KEEPS_BUILDS: AtomicBool = AtomicBool::new(true);

/// For a process that builds drafts, which would fill the cache and never be asked for again.
pub(crate) fn keep_no_builds() {
    KEEPS_BUILDS.store(false, Ordering::Relaxed);
}

/// The reason for refusing a file past [`MAX_SOURCE_BYTES`].
pub(crate) fn too_large() -> String {
    format!("larger than the limit of {} MiB for source; make its tables smaller", MAX_SOURCE_BYTES >> 20)
}

#[derive(Clone)]
pub(crate) struct SourceFile {
    /// It is relative, and has only plain parts.
    pub path: PathBuf,
    pub text: String,
}

impl SourceFile {
    pub fn new(path: impl Into<PathBuf>, bytes: &[u8]) -> Self {
        Self { path: path.into(), text: decoded(bytes) }
    }

    pub fn name(&self) -> &str {
        self.path.file_name().and_then(OsStr::to_str).unwrap_or_default()
    }

    pub(super) fn folder(&self) -> &Path {
        self.path.parent().unwrap_or(Path::new(""))
    }

    pub(super) fn has_word(&self, wanted: &[&str]) -> bool {
        words(&self.text).any(|word| wanted.contains(&word))
    }
}

/// What is to be compiled. The main file comes first.
pub(crate) struct Sources {
    pub files: Vec<SourceFile>,
    pub debug: bool,
}

/// The compiler of one language. Each `String` error has the cause and how to fix it.
pub(crate) struct Compiler {
    /// That of the plugin that it makes.
    pub extension: &'static str,
    /// Whether a file of this name can be a strategy's main file.
    pub takes: fn(file_name: &str) -> bool,
    /// Whether a build may need a file of this name.
    pub reads: fn(file_name: &str) -> bool,
    /// For each of an author's files, whether it seems to hold a strategy.
    pub find_mains: fn(all: &[SourceFile]) -> Vec<bool>,
    /// Picks the files for a main file's build, and gives them their paths there.
    pub gather: fn(main: &SourceFile, all: &[SourceFile]) -> Result<Vec<SourceFile>, String>,
    /// Names the tools that would build these, which an error says are missing.
    pub version: fn(&Sources) -> Result<String, String>,
    /// Gives the plugin's bytes. The files are in the folder already.
    pub compile: fn(&Sources, folder: &Path) -> Result<Vec<u8>, String>,
    /// A file that surely builds, with the tools that `main` needs.
    pub example: fn(main: &SourceFile) -> SourceFile,
}

pub(crate) enum NotBuilt {
    /// The author's reason for refusal.
    Refused(String),
    /// This machine can't build in that language, which is nobody's fault.
    Machine(String),
}

impl Compiler {
    /// `all` are the files of the same author, among which is `main`.
    pub fn build(&self, main: &SourceFile, all: &[SourceFile], debug: bool) -> Result<Vec<u8>, NotBuilt> {
        let sources = Sources { files: (self.gather)(main, all).map_err(NotBuilt::Refused)?, debug };
        let version = (self.version)(&sources).map_err(NotBuilt::Machine)?;
        let files = sources.files.iter();
        let inputs = files.flat_map(|file| [file.path.as_os_str().as_encoded_bytes(), file.text.as_bytes()]);
        let flags = [u8::from(debug)];
        let built = match KEEPS_BUILDS.load(Ordering::Relaxed) {
            true => {
                cache::kept_or(inputs.chain([version.as_bytes(), &flags]), || self.compile_anew(&sources))
            }
            false => self.compile_anew(&sources),
        };
        // A broken compiler or a full disk would otherwise refuse every student.
        built.map_err(|reason| {
            if reason.starts_with(KILLED) {
                return NotBuilt::Machine(reason);
            }
            match self.compile_anew(&Sources { files: vec![(self.example)(main)], debug }) {
                Ok(_) => NotBuilt::Refused(reason),
                Err(reason) => NotBuilt::Machine(format!("even a starter {reason}, or try arena doctor")),
            }
        })
    }

    /// What the plugin of a main file is called.
    pub fn file_name_for(&self, main: &SourceFile) -> String {
        // Every project in Rust has a `lib.rs`, which is no name for an entry.
        let stem = main.path.file_stem().filter(|&stem| stem != "lib").map_or("strategy".into(), shown);
        format!("{stem}.{}", self.extension)
    }

    fn compile_anew(&self, sources: &Sources) -> Result<Vec<u8>, String> {
        let folder = private_folder_in(&std::env::temp_dir())?;
        write_files(folder.path(), sources.files.iter().map(|file| (&*file.path, &*file.text)))?;
        (self.compile)(sources, folder.path())
    }
}

pub(super) fn write_files<'a, P: AsRef<Path> + ?Sized + 'a>(
    folder: &Path,
    files: impl IntoIterator<Item = (&'a P, &'a str)>,
) -> Result<(), String> {
    files.into_iter().try_for_each(|(name, text)| {
        let path = folder.join(name);
        fs::create_dir_all(path.parent().unwrap_or(folder))
            .and_then(|()| fs::write(&path, text))
            .map_err(|error| io_message("write", name.as_ref(), &error))
    })
}

/// The files at or under `folder` whose names `are_wanted`, by their paths from there. `main` comes first.
pub(super) fn files_under(
    folder: &Path,
    main: &SourceFile,
    all: &[SourceFile],
    is_wanted: impl Fn(&SourceFile) -> bool,
) -> Vec<SourceFile> {
    let others = all.iter().filter(|file| file.path != main.path && is_wanted(file));
    let moved = |file: &SourceFile| {
        Some(SourceFile { path: file.path.strip_prefix(folder).ok()?.to_owned(), text: file.text.clone() })
    };
    [main].into_iter().chain(others).filter_map(moved).collect()
}

/// Runs a compiler in `folder`. It may read the system's tools, those installed under each of `prefixes`, and `more`.
pub(super) fn run(
    mut compiler: Command,
    folder: &Path,
    prefixes: &[PathBuf],
    more: &[PathBuf],
) -> Result<(), String> {
    let mut readable = more.to_vec();
    readable.extend(tool_folders(prefixes));
    let inherited = ["PATH", "LD_LIBRARY_PATH"].map(|name| Some((name, std::env::var_os(name)?)));
    compiler.envs(inherited.into_iter().flatten()).env("LC_ALL", "C.UTF-8").env("CCACHE_DISABLE", "1");
    let program = shown(compiler.get_program());
    match contained::run(compiler, folder, &readable, ALLOWANCE) {
        Ok(Ending::Succeeded) => Ok(()),
        Ok(Ending::Failed(said)) => {
            Err(format!("doesn't build: {}; fix the first error", first_errors(&said)))
        }
        Ok(Ending::Killed) => Err(KILLED.into()),
        Ok(Ending::OutOfTime) => {
            Err(format!("doesn't build within {} s; do less while it is compiled", ALLOWANCE.cpu_seconds))
        }
        Err(error) => Err(format!("doesn't build: can't run {program} ({}); check it", io_reason(&error))),
    }
}

/// The folders that hold tools, in the system and under each of `prefixes`.
fn tool_folders(prefixes: &[PathBuf]) -> impl Iterator<Item = PathBuf> {
    // A prefix may be a home folder, so only the parts that hold tools are opened. Conda's are named for the target.
    let holds_tools = |name: &str| {
        ["bin", "include", "lib", "lib64", "libexec"].contains(&name) || name.ends_with("-linux-gnu")
    };
    let prefixes =
        ["/", "/usr", "/usr/local"].iter().map(Path::new).chain(prefixes.iter().map(PathBuf::as_path));
    let parts = prefixes.flat_map(|prefix| prefix.read_dir().into_iter().flatten().flatten());
    parts.filter(move |part| part.file_name().to_str().is_some_and(holds_tools)).map(|part| part.path())
}

/// The folder of tools that `path` lies in, if any. A stranger's code may read those while it is built or run.
pub(crate) fn tool_folder_around(path: &Path) -> Option<PathBuf> {
    let search_path = std::env::var_os("PATH").unwrap_or_default();
    let prefixes = std::env::split_paths(&search_path).filter_map(|folder| Some(folder.parent()?.to_owned()));
    let prefixes: Vec<PathBuf> = prefixes.collect();
    tool_folders(&prefixes)
        .filter_map(|folder| folder.canonicalize().ok())
        .find(|folder| path.starts_with(folder))
}

fn first_errors(said: &str) -> String {
    let lines = said.lines().map(str::trim).filter(|line| !line.is_empty());
    let is_error = |line: &&str| {
        line.contains("undefined ")
            || line.starts_with("symbol:")
            || line.to_lowercase().contains("error:")
            || line.contains("error[")
    };
    let is_summary = |line: &&str| line.contains("aborting due to") || line.contains("ld returned");
    let mut shown: Vec<&str> =
        lines.clone().filter(is_error).filter(|line| !is_summary(line)).take(SHOWN_ERRORS).collect();
    if shown.is_empty() {
        shown.extend(lines.take(SHOWN_ERRORS));
    }
    if shown.is_empty() {
        return format!(
            "its compiler stopped without a word, as it does past {} MiB of output",
            ALLOWANCE.file_bytes >> 20
        );
    }
    Vec::from_iter(shown.iter().map(|line| printable(line, 200))).join(" / ")
}

/// The folder above the `bin` of a command's program, as it is on the path and behind any links.
pub(super) fn prefixes_of(command: &Command) -> Vec<PathBuf> {
    let path = std::env::var_os("PATH").unwrap_or_default();
    // A program with a whole path takes the place of the folder that it is joined to.
    let found = std::env::split_paths(&path)
        .map(|folder| folder.join(command.get_program()))
        .find(|file| file.is_file());
    let real = found.as_ref().and_then(|file| file.canonicalize().ok());
    found.iter().chain(&real).filter_map(|file| Some(file.parent()?.parent()?.to_owned())).collect()
}

pub(super) fn read_output(folder: &Path, name: &str) -> Result<Vec<u8>, String> {
    fs::read(folder.join(name))
        .map_err(|error| format!("doesn't build: {}", io_message("read", name.as_ref(), &error)))
}
