//! Runs the real program on real plugins in temporary folders, and measures its time and memory from outside.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Instant;

use rustix::thread::{CpuSet, sched_getaffinity, sched_setaffinity};
use tempfile::TempDir;

use crate::builds::program;

/// A folder of `count` copies of the shipped plugins in `kinds`, in rotation. No two have the same bytes.
pub fn class(kinds: &[&str], count: usize) -> TempDir {
    copies(kinds, count, plugin)
}

/// Makes a class as [`class`] does.
pub type ClassMaker = fn(&[&str], usize) -> TempDir;

pub const LANGUAGES: [(&str, ClassMaker); 2] = [("Rust", class), ("C", class_in_c)];

fn class_in_c(kinds: &[&str], count: usize) -> TempDir {
    let built = TempDir::new().unwrap();
    for (kind, target) in [
        ("hero", "best"),
        ("bully", "worst"),
        ("crazy", "arena_random_below(rng, 2) ? first : last"),
        ("gardner", "both && mine < truel_marksmanship(game, worst) ? TRUEL_AIR : best"),
        ("pacifist", "TRUEL_AIR"),
    ] {
        add_test_plugin(&built, kind, "shooter.c", &["-DAUTHOR=\"Arena\"", &format!("-DTARGET={target}")]);
    }
    copies(kinds, count, |kind| built.path().join(format!("{kind}.so")))
}

fn copies(kinds: &[&str], count: usize, plugin: impl Fn(&str) -> PathBuf) -> TempDir {
    let folder = TempDir::new().unwrap();
    for (index, kind) in kinds.iter().cycle().take(count).enumerate() {
        let mut bytes = fs::read(plugin(kind)).expect("make builds the plugins");
        // The arena takes shortcuts for a shipped strategy, so each copy gets an author of its own.
        let authors: Vec<usize> =
            (0..bytes.len()).filter(|&at| bytes[at..].starts_with(b"Arena\0")).collect();
        authors
            .into_iter()
            .for_each(|at| bytes[at..at + 5].copy_from_slice(format!("s{index:04}").as_bytes()));
        fs::write(folder.path().join(format!("s{index:04}-{kind}.so")), bytes).unwrap();
    }
    folder
}

/// Both builds play the same plugins, which are this tree's.
pub fn plugin(name: &str) -> PathBuf {
    Path::new(env!("CARGO_BIN_EXE_arena")).with_file_name(format!("lib{name}.so"))
}

/// Compiles one of the tests' plugins into a class.
pub fn add_test_plugin(class: &TempDir, name: &str, source: &str, flags: &[&str]) {
    let package = Path::new(env!("CARGO_MANIFEST_DIR"));
    let mut compiler = Command::new(if source.ends_with(".cpp") { "c++" } else { "cc" });
    compiler
        .args(["-shared", "-fPIC", "-O2"])
        .args(flags)
        .arg("-I")
        .arg(package.join("../plugin-api/include"));
    compiler.arg(package.join("tests/plugins").join(source));
    timed(compiler.arg("-o").arg(class.path().join(format!("{name}.so"))));
}

pub fn tournament(folder: &TempDir, flags: &str) -> Command {
    let mut command = Command::new(program("arena"));
    command.arg("--tournament").arg(folder.path()).args(flags.split_whitespace()).args(["--seed", "1"]);
    command.env("XDG_STATE_HOME", folder.path().join(".state")).stderr(Stdio::null());
    command
}

/// The seconds from a command's start to its end, and its output.
pub fn timed(command: &mut Command) -> (f64, String) {
    let began = Instant::now();
    let output = command.output().unwrap();
    assert!(output.status.success(), "{command:?}: {}", String::from_utf8_lossy(&output.stderr));
    (began.elapsed().as_secs_f64(), String::from_utf8(output.stdout).unwrap())
}

/// Games a second, with the start-up included.
pub fn rate(folder: &TempDir, flags: &str) -> f64 {
    let (seconds, table) = timed(&mut tournament(folder, flags));
    table.split_whitespace().last().unwrap().parse::<f64>().expect("the last word is the count of games")
        / seconds
}

/// Runs `work`, and all that it starts, on this many cores.
pub fn on_cores<T>(cores: usize, work: impl FnOnce() -> T) -> T {
    let all = sched_getaffinity(None).unwrap();
    let mut some = CpuSet::new();
    (0..CpuSet::MAX_CPU).filter(|&core| all.is_set(core)).take(cores).for_each(|core| some.set(core));
    sched_setaffinity(None, &some).unwrap();
    let result = work();
    sched_setaffinity(None, &all).unwrap();
    result
}

/// The proportional set size of a process and its children. Only root can read the arena's own, because the
/// arena hides its memory from its plugins.
pub fn pss_kibibytes(pid: u32) -> u64 {
    own_pss_kibibytes(pid) + children_of(pid).into_iter().map(pss_kibibytes).sum::<u64>()
}

pub fn own_pss_kibibytes(pid: u32) -> u64 {
    let sizes = fs::read_to_string(format!("/proc/{pid}/smaps_rollup")).unwrap_or_default();
    let own =
        sizes.lines().find_map(|line| line.strip_prefix("Pss:")?.trim().strip_suffix(" kB")?.parse().ok());
    own.unwrap_or(0)
}

pub fn children_of(pid: u32) -> Vec<u32> {
    let threads = fs::read_dir(format!("/proc/{pid}/task")).into_iter().flatten().flatten();
    let children: String =
        threads.filter_map(|thread| fs::read_to_string(thread.path().join("children")).ok()).collect();
    children.split_whitespace().filter_map(|child| child.parse().ok()).collect()
}
