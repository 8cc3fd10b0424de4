//! Takes each figure twice, for this tree and for release 1.0, which it builds from the git history.

use std::ops::Div;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::atomic::{AtomicBool, Ordering};

const RELEASE: &str = "cfe6a1f";

static IS_RELEASES_TURN: AtomicBool = AtomicBool::new(false);

fn release_folder() -> PathBuf {
    Path::new(env!("CARGO_TARGET_TMPDIR")).join(RELEASE)
}

/// The archive keeps the commit's time on its files, so cargo builds them only once.
pub fn build_release() {
    let script = r#"mkdir -p "$1" && git archive "$2" | tar -x -C "$1" && make -s -C "$1" build"#;
    let mut shell = Command::new("sh");
    shell.args(["-c", script, "sh"]).arg(release_folder()).arg(RELEASE);
    shell.current_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/..")).env_remove("CARGO_TARGET_DIR");
    assert!(shell.status().unwrap().success(), "the benchmarks need commit {RELEASE} in the git history");
}

/// One of the programs of the build whose turn it is.
pub fn program(name: &str) -> PathBuf {
    if IS_RELEASES_TURN.load(Ordering::Relaxed) {
        return release_folder().join("target/release").join(name);
    }
    Path::new(env!("CARGO_BIN_EXE_arena")).with_file_name(name)
}

/// Does `work` with this tree's programs, and then with the release's.
pub fn with_each_build<T>(work: impl Fn() -> T) -> [T; 2] {
    let current = work();
    IS_RELEASES_TURN.store(true, Ordering::Relaxed);
    let release = work();
    IS_RELEASES_TURN.store(false, Ordering::Relaxed);
    [current, release]
}

/// This tree's value, and the release's.
#[derive(Clone, Copy)]
pub struct Figure(pub [f64; 2]);

impl Div for Figure {
    type Output = Self;

    fn div(self, other: Self) -> Self {
        Self([0, 1].map(|build| self.0[build] / other.0[build]))
    }
}

pub fn once(measure: impl Fn() -> f64) -> Figure {
    Figure(with_each_build(measure))
}

/// The median of each measure. They take turns, so that a change in the machine's load affects them all.
pub fn medians<const N: usize>(measures: [&dyn Fn() -> f64; N]) -> [Figure; N] {
    medians_of(9, measures)
}

/// The same for an odd number of `rounds`.
pub fn medians_of<const N: usize>(rounds: usize, measures: [&dyn Fn() -> f64; N]) -> [Figure; N] {
    let rounds: Vec<[Figure; N]> = (0..rounds).map(|_| measures.map(once)).collect();
    let median = |measure: usize, build: usize| {
        let mut values: Vec<f64> = rounds.iter().map(|round| round[measure].0[build]).collect();
        values.sort_by(f64::total_cmp);
        values[values.len() / 2]
    };
    std::array::from_fn(|measure| Figure([median(measure, 0), median(measure, 1)]))
}

pub fn print_heading(section: &str) {
    println!("{section:<64}{:>10}{:>10}", "this tree", "1.0");
}

pub fn print_row(measure: &str, Figure([current, release]): Figure, unit: &str) {
    let places = if current < 100.0 { 2 } else { 0 };
    println!("  {measure:<62}{current:>10.places$}{release:>10.places$} {unit}");
}

/// For what release 1.0 can't do.
pub fn print_own_row(measure: &str, figure: f64, unit: &str) {
    let places = if figure < 100.0 { 2 } else { 0 };
    println!("  {measure:<62}{figure:>10.places$}{:>10} {unit}", "");
}
