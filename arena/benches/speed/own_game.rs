//! Measures a teacher's own game: the prisoner's dilemma in Python beside Axelrod, and in Rust beside the truel.
//! Release 1.0 has no such games, so these rows have one figure.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use tempfile::TempDir;

use crate::builds::{print_own_row, program};
use crate::engine::shots;
use crate::languages::medians;
use crate::measure::{class, on_cores, timed, tournament};

const PACKAGE: &str = env!("CARGO_MANIFEST_DIR");
/// Each strategy, and its chances of defecting after a cooperation and after a defection.
const TRIO: [(&str, &str); 3] =
    [("generous", "[0.0, 2.0 / 3.0]"), ("joss", "[0.1, 1.0]"), ("coin", "[0.5, 0.5]")];
const DECISIONS_IN_A_GAME: f64 = 400.0;
/// Later versions need PyTorch, which takes gigabytes.
const AXELROD: &str = "axelrod==4.13.1";

fn example(name: &str) -> String {
    fs::read_to_string(format!("{PACKAGE}/../strategies/dilemma/{name}")).unwrap()
}

fn class_in_python(count: usize, rules: &str) -> TempDir {
    let folder = TempDir::new().unwrap();
    for (index, (name, _)) in TRIO.iter().cycle().take(count).enumerate() {
        let source = example(&format!("{name}.py")).replace("Arena", &format!("s{index}"));
        fs::write(folder.path().join(format!("s{index}-{name}.py")), source).unwrap();
    }
    fs::write(folder.path().join("rules.py"), rules).unwrap();
    fs::write(folder.path().join("arena.toml"), example("arena.toml")).unwrap();
    folder
}

/// The same rules, whose view also has all of both seats' moves.
fn with_histories() -> String {
    let lists = "    mine: Annotated[list[int], 200]\n    theirs: Annotated[list[int], 200]\n";
    example("rules.py")
        .replace("from arena", "from typing import Annotated\nfrom arena")
        .replace("their_score: int\n", &format!("their_score: int\n{lists}"))
        .replace("self.points[1 - seat])", "self.points[1 - seat], self.all[seat], self.all[1 - seat])")
        .replace("self.turns, self.noise =", "self.all = [], []; self.turns, self.noise =")
        .replace("self.turn += 1", "self.turn += 1; self.all[0].append(first); self.all[1].append(second)")
}

/// A class folder, whose rules and entries the arena has built from their source.
fn class_in_rust() -> TempDir {
    let (folder, sources) = (TempDir::new().unwrap(), TempDir::new().unwrap());
    let own = Path::new(PACKAGE).join("benches/speed/dilemma");
    timed(
        Command::new(program("arena")).arg("init").arg(folder.path()).arg("--game").arg(own.join("rules.rs")),
    );
    fs::write(folder.path().join("arena.toml"), "game = 'rules.so'").unwrap();
    for (name, chances) in TRIO {
        let source = sources.path().join(format!("{name}.rs"));
        fs::write(&source, fs::read_to_string(own.join("strategy.rs")).unwrap().replace("CHANCES", chances))
            .unwrap();
        timed(Command::new(program("arena")).arg("submit").arg(source).arg(folder.path()));
    }
    folder
}

/// The Python of an environment that has Axelrod.
fn install_axelrod() -> PathBuf {
    let environment = program("axelrod");
    timed(Command::new("python3").args(["-m", "venv"]).arg(&environment));
    timed(Command::new(environment.join("bin/pip")).args(["install", "--quiet", AXELROD]));
    environment.join("bin/python")
}

/// Decisions a second, with the start and the trials included.
fn rate(class: &TempDir, games: u32, cores: usize) -> f64 {
    let seconds = on_cores(cores, || timed(&mut tournament(class, &format!("--games {games}"))).0);
    DECISIONS_IN_A_GAME * f64::from(games) / seconds
}

pub fn dilemma() {
    let interpreter = install_axelrod();
    let axelrod = |results: &str| {
        let mut python = Command::new(&interpreter);
        python.args([&format!("{PACKAGE}/benches/speed/with_axelrod.py"), "1000", results]);
        on_cores(1, || timed(&mut python).1.trim().parse().unwrap())
    };
    let (python, histories) =
        (class_in_python(3, &example("rules.py")), class_in_python(3, &with_histories()));
    let [whole, only_games, one_core, two_cores, with_lists] = medians([
        &|| axelrod("with results"),
        &|| axelrod("without"),
        &|| rate(&python, 6000, 1),
        &|| rate(&python, 6000, 2),
        &|| rate(&histories, 3000, 1),
    ]);
    print_own_row("Axelrod's Tournament, on one core, decisions a second", whole, "");
    print_own_row("without working out its results", only_games, "");
    print_own_row("rules and strategies in Python, on one core", one_core, "");
    print_own_row("against Axelrod", one_core / whole, "×");
    print_own_row("on two cores", two_cores, "");
    print_own_row("with both histories in the view, on one core", with_lists, "");

    let (rust, truel) = (class_in_rust(), class(&["hero", "bully", "crazy"], 3));
    let flags = "--rule fixed --bullets unlimited --games 2e7";
    let shots = shots(&truel, flags);
    let truel = || shots / on_cores(1, || timed(&mut tournament(&truel, flags)).0);
    let [truel, one_core, two_cores] =
        medians([&truel, &|| rate(&rust, 150_000, 1), &|| rate(&rust, 150_000, 2)]);
    print_own_row("the truel, on one core, decisions a second", truel, "");
    print_own_row("rules and strategies in Rust, on one core", one_core, "");
    print_own_row("on two cores", two_cores, "");

    let thirty = class_in_python(30, &example("rules.py"));
    let [first] = medians([&|| on_cores(2, || timed(&mut tournament(&thirty, "--games 1")).0)]);
    print_own_row("30 entries in Python, from start to a first result", first, "s");
}
