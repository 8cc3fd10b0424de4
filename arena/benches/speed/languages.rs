//! Measures Java and Python: their speed beside a baseline, their memory, and how long a class of them keeps one waiting.
//! Release 1.0 plays neither, so these rows have one figure.

use std::process::{Command, Stdio};
use std::time::{Duration, Instant};
use std::{fs, thread};

use tempfile::TempDir;

use crate::builds::{print_own_row, program};
use crate::measure::{LANGUAGES, children_of, on_cores, pss_kibibytes, timed, tournament};

const PACKAGE: &str = env!("CARGO_MANIFEST_DIR");
/// Each strategy, and what it does differently from a hero, in Java and in Python. They are written as those in C are.
const TRIO: [(&str, &str, &str); 3] = [
    ("hero", "", ""),
    (
        "bully",
        "if (true) return game.marksmanship(last) < game.marksmanship(first) ? last : first;",
        "return last if game.marksmanship(last) < game.marksmanship(first) else first",
    ),
    (
        "crazy",
        "if (true) return Math.random() >= 0.5 ? first : last;",
        "return first if rng.random() >= 0.5 else last",
    ),
];

fn template(path: &str) -> String {
    fs::read_to_string(format!("{PACKAGE}/tests/plugins/{path}")).unwrap()
}

fn class_in_java(count: usize) -> TempDir {
    let (folder, sources) = (TempDir::new().unwrap(), TempDir::new().unwrap());
    let mut javac = Command::new("javac");
    javac
        .args(["-implicit:none", "-sourcepath", &format!("{PACKAGE}/src/runtimes/java/api"), "-d"])
        .arg(folder.path());
    for (index, (kind, habit, _)) in TRIO.iter().cycle().take(count).enumerate() {
        let name = format!("S{index:04}{kind}");
        let path = sources.path().join(format!("{name}.java"));
        fs::write(&path, template("java/Untidy.java").replace("Untidy", &name).replace("/* SHOOT */", habit))
            .unwrap();
        javac.arg(path);
    }
    timed(&mut javac);
    folder
}

fn class_in_python(count: usize) -> TempDir {
    let folder = TempDir::new().unwrap();
    for (index, (kind, _, habit)) in TRIO.iter().cycle().take(count).enumerate() {
        let source = template("python/untidy.py")
            .replace("# SHOOT", habit)
            .replace("# DECLARE", &format!("AUTHOR = 's{index}'"));
        fs::write(folder.path().join(format!("s{index:04}-{kind}.py")), source).unwrap();
    }
    folder
}

/// The median of each measure over five rounds, in which they take turns.
pub fn medians<const N: usize>(measures: [&dyn Fn() -> f64; N]) -> [f64; N] {
    let rounds = [(); 5].map(|()| measures.map(|measure| measure()));
    std::array::from_fn(|measure| {
        let mut values = rounds.map(|round| round[measure]);
        values.sort_by(f64::total_cmp);
        values[2]
    })
}

/// Games a second on one core, between the first `games` and five times as many. So it leaves out the start and the warming up.
fn warm_rate(class: &TempDir, games: u64) -> f64 {
    let seconds =
        |games| timed(&mut tournament(class, &format!("--rule fixed --bullets unlimited --games {games}"))).0;
    on_cores(1, || (4 * games) as f64 / (seconds(5 * games) - seconds(games)))
}

fn plain_loop(class: &TempDir) -> f64 {
    let mut python = Command::new("python3");
    python.args(["-B", &format!("{PACKAGE}/benches/speed/plain_loop.py"), "300000"]);
    python.args(
        TRIO.iter()
            .enumerate()
            .map(|(index, (kind, ..))| class.path().join(format!("s{index:04}-{kind}.py"))),
    );
    python.env("PYTHONPATH", format!("{PACKAGE}/src/runtimes/python/api"));
    on_cores(1, || timed(&mut python).1.trim().parse().unwrap())
}

/// A run's seconds, the peak MiB of all its processes, and the mean MiB of a worker at that time.
fn watched(class: &TempDir, flags: &str) -> (f64, f64, f64) {
    let began = Instant::now();
    let mut host = tournament(class, flags).stdout(Stdio::null()).spawn().unwrap();
    let mut peak = (0, 0.0);
    while host.try_wait().unwrap().is_none() {
        // One of the children is the forker.
        let workers: Vec<u64> = children_of(host.id()).into_iter().map(pss_kibibytes).collect();
        let whole = pss_kibibytes(host.id());
        if whole > peak.0 && workers.len() > 1 {
            peak = (whole, workers.iter().sum::<u64>() as f64 / (workers.len() - 1) as f64);
        }
        thread::sleep(Duration::from_secs(1));
    }
    assert!(host.wait().unwrap().success());
    (began.elapsed().as_secs_f64(), peak.0 as f64 / 1024.0, peak.1 / 1024.0)
}

fn from_an_edit(class: &TempDir, language: &str, main_file: &str) -> f64 {
    let home = TempDir::new().unwrap();
    let arena = |words: &[&str]| timed(Command::new(program("arena")).args(words).current_dir(&home)).0;
    arena(&["new", "mine", "--lang", language, "--class", class.path().to_str().unwrap()]);
    let [seconds] = medians([&|| {
        let source = home.path().join("mine").join(main_file);
        fs::write(&source, "\n".to_owned() + &fs::read_to_string(&source).unwrap()).unwrap();
        arena(&["test", "mine"])
    }]);
    seconds
}

pub fn java_and_python() {
    let (c, java, python) =
        (LANGUAGES[1].1(&TRIO.map(|(kind, ..)| kind), 3), class_in_java(3), class_in_python(3));
    // The first run in Java compiles the arena's own library.
    timed(&mut tournament(&java, "--games 1"));
    let [c, java, python, plain] = medians([
        &|| warm_rate(&c, 8_000_000),
        &|| warm_rate(&java, 8_000_000),
        &|| warm_rate(&python, 150_000),
        &|| plain_loop(&python),
    ]);
    print_own_row("C, once warm, on one core, games a second", c, "");
    print_own_row("Java", java, "");
    print_own_row("against C", java / c, "×");
    print_own_row("a plain loop in Python", plain, "");
    print_own_row("Python", python, "");
    print_own_row("against the plain loop", python / plain, "×");

    for (language, main_file, class, games) in [
        ("java", "Strategy.java", class_in_java(30), "--games 2e7"),
        ("python", "strategy.py", class_in_python(30), "--games 1e6"),
    ] {
        let [first] = medians([&|| on_cores(2, || timed(&mut tournament(&class, "--games 1000")).0)]);
        print_own_row(&format!("30 entries in {language}, from start to a first result"), first, "s");
        print_own_row("the PSS of a worker", on_cores(2, || watched(&class, games)).2, "MiB");
        print_own_row(
            "from a saved edit to a score",
            on_cores(2, || from_an_edit(&class, language, main_file)),
            "s",
        );
    }
    let (seconds, whole, _) = on_cores(2, || watched(&class_in_java(300), "--precision 0.5"));
    print_own_row("300 entries in Java, to ±0.5 points", seconds, "s");
    print_own_row("the peak PSS of the host and its workers", whole, "MiB");
}
