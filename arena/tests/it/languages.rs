//! What holds in all four languages: the same dice, the same commands, and a student's whole path.

use std::fs;

use serde_json::{Value, json};

use crate::support::compile::{shipped, shooter, source};
use crate::support::habits::*;
use crate::support::*;

/// Puts the twins of these shipped strategies in `java/` and `python/`.
fn add_twins(lab: &Lab, classes: &[&str]) {
    let read = |path: String| fs::read_to_string(source(&path)).unwrap();
    lab.compile_java(
        "java",
        &Vec::from_iter(classes.iter().map(|name| (name, read(format!("java/{name}.java"))))),
    );
    for name in classes.iter().map(|name| name.to_lowercase()) {
        lab.write(format!("python/{name}.py"), read(format!("python/{name}.py")));
    }
}

/// All of a run's results that don't tell of its files.
fn outcome(results: &Value) -> Value {
    assert_eq!((&results["faults"], &results["left_out"]), (&json!([]), &json!([])));
    let scores =
        Vec::from_iter(some_items(&results["standings"]).iter().map(|line| [&line["name"], &line["score"]]));
    json!([scores, results["tallies"], results["endings"]])
}

#[test]
fn each_shipped_truel_strategy_gets_the_same_score_in_all_four_languages() {
    let lab = Lab::with(&SHIPPED);
    let classes = ["Hero", "Bully", "Crazy", "Pacifist", "Gardner", "Retaliator"];
    add_twins(&lab, &classes);
    let in_c = [
        "best",
        "worst",
        "arena_random(rng) < 0.5 ? first : last",
        "TRUEL_AIR",
        "both && mine < truel_marksmanship(game, worst) ? TRUEL_AIR : best",
        "truel_has_shot_at(game, first, me) ? first : truel_has_shot_at(game, last, me) ? last : TRUEL_AIR",
    ];
    SHIPPED
        .iter()
        .zip(in_c)
        .for_each(|(name, target)| lab.add(&shooter("A", target), format!("../c/{name}.so")));
    // A class has a capital in its name, and the dice go by the name.
    let java = classes.map(|name| format!("java/{name}.class//as={}", name.to_lowercase())).join(" ");
    let play = |field: &str| outcome(&lab.json(&format!("--tournament {field} --games 20000")));
    let in_rust = play("class");
    for field in ["c", &java, "python"] {
        assert_eq!(play(field), in_rust, "{field}");
    }
}

#[test]
fn the_other_games_give_the_same_scores_in_java_and_python() {
    let lab = Lab::new();
    add_twins(&lab, &["AlphaBeta", "Reader", "Scout"]);
    for (game, class, rivals, games) in [
        ("duel", "AlphaBeta", "greedy random", 200),
        ("peter", "Reader", "eager lazy random", 500),
        ("maze", "Scout", "euclid", 6),
    ] {
        let name = class.to_lowercase();
        let rivals = rivals.split(' ').map(|rival| format!("builtin:{rival}")).collect::<Vec<_>>().join(" ");
        let play =
            |file: String| outcome(&lab.json(&format!("--tournament {file}//as=x {rivals} --games {games}")));
        let in_rust = play(shipped(&format!("{game}_{name}")).display().to_string());
        assert_eq!(play(format!("java/{class}.class")), in_rust, "{game}");
        assert_eq!(play(format!("python/{name}.py")), in_rust, "{game}");
    }
}

#[test]
fn every_starter_passes_its_unit_test_without_the_arena_and_plays_as_the_one_in_rust_does() {
    let lab = Lab::new();
    let pytest = format!("{} -B -m pytest -q", python_with("pytest"));
    for (game, games) in [("truel", 600), ("duel", 50), ("peter", 100), ("maze", 4)] {
        let seats = |language: &str, unit_test: &str| {
            let project = format!("{game}-{language}");
            lab.shell(&format!("arena new {project} --game {game} --lang {language} --author 'Zoë \"Z\" O'"))
                .succeeds();
            lab.shell(&format!("cd {project} && PATH=${{PATH#*:}} {unit_test}")).succeeds();
            assert_eq!(lab.json(&format!("list {project}"))["entries"][0]["author"], "Zoë \"Z\" O");
            lab.json(&format!("play {project}//as=x --games {games}"))["seats"].clone()
        };
        let in_rust = seats("rust", "true");
        assert_eq!(seats("java", "make test"), in_rust, "{game}");
        assert_eq!(seats("python", &pytest), in_rust, "{game}");
    }
}

#[test]
fn the_apis_pass_their_own_tests() {
    let (lab, tests) = (Lab::new(), repository().join("arena/tests/apis"));
    let runtimes = repository().join("arena/src/runtimes");
    let python = python_with("pytest");
    lab.shell(&format!(
        "PYTHONPATH={runtimes:?}/python/api {python} -B -m pytest -q -p no:cacheprovider {tests:?}"
    ))
    .succeeds();
    let java = format!(
        "cp -r {runtimes:?}/java/api/* {runtimes:?}/java/starters/Makefile {tests:?}/ApiTest.java . && make test"
    );
    assert_has(&lab.shell(&java).succeeds().out, " 0 tests failed");
}

#[test]
fn the_usual_generators_give_the_numbers_that_c_gets() {
    let lab = Lab::new();
    lab.add(
        &shooter("A", "arena_random(rng) < 0.3 ? first : arena_random_below(rng, 3) ? last : TRUEL_AIR"),
        "c.so",
    );
    let in_java =
        |unit: &str, below: &str| format!("SHOOT=return {unit} < 0.3 ? first : {below} > 0 ? last : -1;");
    let shuffled = "java.util.List<Integer> list = java.util.Arrays.asList(0, 1, 2); java.util.Collections.shuffle(list); return list.get(2);";
    // The `switch` comes before the `new`, so that one must be stepped over to find the other.
    let switches = "DECLARE=java.util.Random made() { switch (me) { case 0: case 1: case 2: break; default: return null; } \
                    switch (me) { case -900: case 900: return null; default: return new java.util.Random(); } }";
    lab.add_java(&[
        ("ByMath", &[&in_java("Math.random()", "(int) (3 * StrictMath.random())")]),
        (
            "Static",
            &[
                "DECLARE=static final java.util.Random R = new java.util.Random();",
                &in_java("R.nextDouble()", "R.nextInt(3)"),
            ],
        ),
        ("Fresh", &[switches, &in_java("made().nextDouble()", "made().nextInt(3)")]),
        (
            "Subclass",
            &[
                "DECLARE=java.util.Random r = new java.util.Random() {};",
                &in_java("r.nextDouble()", "r.nextInt(3)"),
            ],
        ),
        (
            "Local",
            &[&in_java(
                "new java.security.SecureRandom().nextDouble()",
                "java.util.concurrent.ThreadLocalRandom.current().nextInt(0, 3)",
            )],
        ),
        (
            "Shuffles",
            &[&format!("DECLARE=int third() {{ {shuffled} }}"), &in_java("Math.random()", "third()")],
        ),
    ]);
    let in_python = |unit: &str, below: &str| {
        format!("SHOOT=return first if {unit} < 0.3 else last if {below} else None")
    };
    lab.add_python(&[
        ("given", &[&in_python("rng.random()", "rng.below(3)")]),
        (
            "module",
            &[
                "DECLARE=import random\nrandom.seed(5)",
                &in_python("random.random()", "random.choice([0, 1, 2])"),
            ],
        ),
        (
            "names",
            &["DECLARE=from random import randint, uniform", &in_python("uniform(0, 1)", "randint(0, 2)")],
        ),
        ("own", &["DECLARE=import random\nR = random.Random()", &in_python("R.random()", "R.randrange(3)")]),
    ]);
    let seats =
        |file: &str| lab.json(&format!("play class/{file}//as=x hero crazy --games 2000"))["seats"].clone();
    let in_c = seats("c.so");
    let java =
        ["ByMath", "Static", "Fresh", "Subclass", "Local", "Shuffles"].map(|name| format!("{name}.class"));
    for file in java.into_iter().chain(["given", "module", "names", "own"].map(|name| format!("{name}.py"))) {
        assert_eq!(seats(&file), in_c, "{file}");
    }
}

#[test]
fn a_seed_keeps_the_languages_own_numbers() {
    let lab = Lab::new();
    let java = "java.util.Random r = new java.util.Random(42); System.out.println(r.nextInt() + \" \" + r.nextInt(10) + \" \" + r.nextGaussian());";
    let python = "import random; r = random.Random(42); print(r.random(), r.randrange(10), r.gauss(0, 1))";
    lab.add_java(&[(
        "J",
        &[&format!("DECLARE=static {{ {java} }} public static void main(String[] words) {{}}")],
    )]);
    lab.add_python(&[("p", &[&format!("DECLARE={python}")])]);
    lab.compile_java(
        "plain",
        &[("Plain", format!("class Plain {{ public static void main(String[] words) {{ {java} }} }}"))],
    );
    let expected = lab.shell(&format!("java -cp plain Plain; python3 -c '{python}'")).succeeds().out;
    assert!(expected.starts_with("-1170105035 ") && expected.contains("\n0.6394267984578837 "), "{expected}");
    let printed = lab.arena("play class/J.class class/p.py hero").err;
    expected.lines().for_each(|line| assert_has(&printed, &format!("| {line}\n")));
}

#[test]
fn hash_order_and_luck_outside_a_shot_repeat() {
    let lab = Lab::with(&SHIPPED[..2]);
    let pick = "Object pick = all.iterator().next();";
    lab.add_java(&[
        ("Objects", &[&format!("SHOOT=Object a = new Object(); java.util.Set<Object> all = new java.util.HashSet<>(java.util.List.of(a, new Object())); {pick} return pick == a ? first : last;")]),
        ("Sets", &[&format!("SHOOT=java.util.Set<String> all = java.util.Set.of(\"a\", \"b\", \"c\", \"d\"); {pick} return pick.hashCode() % 2 == 0 ? first : last;")]),
        ("Early", &["DECLARE=static double table = Math.random(); double mood = new java.util.Random().nextGaussian();", "SHOOT=return mood < table ? first : last;"]),
    ]);
    lab.add_python(&[
        (
            "strings",
            &["SHOOT=return first if next(iter({'a', 'b', 'c', 'd', None})) in ('a', 'b') else last"],
        ),
        (
            "objects",
            &[
                "DECLARE=import abc\nclass Seat: pass\nclass Old(object): pass\nclass Kind(abc.ABC): pass",
                "ENTER=seat = Seat()\nassert seat in {seat} and vars(seat) == {}",
                "SHOOT=both = [Seat(), Old(), Kind()]\nreturn first if next(iter(set(both))) is both[0] else last",
            ],
        ),
        (
            "early",
            &[
                "DECLARE=import random\nTABLE = random.random()",
                "ENTER=self.mood = random.gauss(0, 1)",
                "SHOOT=return first if self.mood < TABLE else last",
            ],
        ),
    ]);
    let results = lab.json("--tournament class --games 10000 --jobs 1 --out out");
    assert_eq!((names(&results).len(), &lab.read_json("out/run.json")["impure"]), (8, &json!([])));
    assert_eq!(lab.json("--tournament class --games 10000 --jobs 3"), results);

    let shows = "System.out.println(java.util.Set.of(1, 2, 3, 4, 5) + \" \" + java.util.Set.of(1, 2) + java.util.Map.of(1, 1, 2, 2, 3, 3));";
    lab.add_java(&[("Shows", &[&format!("DECLARE=static {{ {shows} }}")])]);
    lab.add_python(&[("shows", &["DECLARE=print([hash(None), hash(int)])"])]);
    for file in ["Shows.class", "shows.py"] {
        let orders =
            [(); 6].map(|()| lab.arena(&format!("play class/{file} hero hero")).after("| ").to_owned());
        assert!(orders.iter().all(|order| order.starts_with('[') && *order == orders[0]), "{orders:?}");
    }
}

#[test]
fn numpy_works_and_repeats() {
    let lab = Lab::with(&SHIPPED[..2]);
    lab.add_python(&[(
        "x",
        &[
            "DECLARE=import numpy as np\nR = np.random.default_rng()\nassert np.linalg.inv(np.eye(200) * 2)[0, 0] == 0.5",
            "SHOOT=return np.array([first, last])[R.integers(2) if np.random.rand() < 0.5 else np.argmax([0, 1])]",
        ],
    )]);
    let run = format!(
        "PYTHON={} arena --tournament class --games 1000 --seed 1 --format json",
        python_with("numpy")
    );
    let results = lab.shell(&format!("{run} --jobs 1 --out out")).json();
    assert_eq!(
        (&standing(&results, "x")["faults"], &lab.read_json("out/run.json")["impure"]),
        (&json!(0), &json!([]))
    );
    assert_eq!(lab.shell(&format!("{run} --jobs 2")).json(), results);
}

#[test]
fn a_mixed_class_is_kept_verified_replayed_sharded_and_resumed() {
    let lab = Lab::with(&["crazy"]);
    let helper = "DECLARE=static class Part { static int of(int seat) { return seat; } }";
    lab.add_java(&[("Inner", &[helper, "SHOOT=return Part.of(first);"]), ("Lone", &[])]);
    let divides = "SHOOT=1 / (game.marksmanship(0) > 0.01)";
    lab.add_python(&[("snake", &[divides]), ("twin", &[divides])]);
    let run = "--tournament class --games 3000 --seed 1";
    let ran = lab.arena(&format!("{run} --out whole")).succeeds();
    assert_has(&ran.out, "snake and twin");
    assert_has(
        lab.shell(ran.after("see it with: ")).succeeds().after("forfeited: "),
        "raised ZeroDivisionError at ",
    );
    assert_eq!(lab.shell("stat -c %a whole/entries/*.{py,jar,class}").out, "600\n".repeat(3));
    for shard in 1..=2 {
        lab.arena(&format!("{run} --shard {shard}/2 --out part{shard}")).succeeds();
    }
    lab.shell("rm -r class; arena merge part1 part2 --out merged").succeeds();
    assert!(lab.read("merged/results.json") == lab.read("whole/results.json"));
    lab.arena("verify whole").succeeds();
    assert_eq!(lab.json("tournament --resume --out whole"), lab.read_json("whole/results.json"));
    assert_has(&lab.arena("replay whole fixed-3.0-1-3.1").succeeds().out, "Seat 2: snake");
}

#[test]
fn check_finds_nothing_in_a_starter_and_names_what_an_entry_keeps() {
    let lab = Lab::new();
    lab.shell("arena new j --lang java; arena new p --lang python").succeeds();
    assert_eq!(lab.arena("check j p").succeeds().out.matches("nothing was wrong").count(), 2);
    lab.add_java(&[
        ("Counts", &["DECLARE=static int calls;", "SHOOT=if (calls++ % 2 == 0) return first;"]),
        (
            "Clock",
            &[
                "DECLARE=static long born = System.nanoTime();",
                "SHOOT=if (Long.bitCount(born) % 2 == 0) return first;",
            ],
        ),
    ]);
    lab.add_python(&[
        ("counts", &["DECLARE=calls = [0]", "SHOOT=calls[0] += 1\nif calls[0] % 2: return first"]),
        ("clock", &["DECLARE=import time\nBORN = int(time.time())", "SHOOT=if BORN % 2: return first"]),
    ]);
    for file in ["Counts.class", "counts.py"] {
        assert_has(&lab.arena(&format!("check class/{file}")).succeeds().out, "keeps state between games");
    }
    // Twelve workers all draw one style once in 4,096 times.
    eventually(|| {
        lab.arena("--tournament class --games 1 --out out").succeeds();
        (items(&lab.read_json("out/run.json")["impure"]).len() == 4).then_some(())
    });
}

#[test]
#[cfg(feature = "spoilers")]
fn the_coach_speaks_the_entrys_language_and_its_conditions_run() {
    let lab = Lab::new();
    let field =
        "--field class --rule random --exclude pacifist --exclude retaliator --exclude gardner --games 12000";
    lab.add_java(&[("J", &["SHOOT=if (first != last) return -1;"])]);
    lab.shell("mv class/J.class .").succeeds();
    lab.write("p.py", python_source(&["SHOOT=if first != last: return None"]));
    let advice = |file: &str| lab.arena(&format!("coach {file} {field}")).succeeds();
    let python = advice("p.py").after("    and  ").to_owned();
    assert_eq!(python, "len(game.opponents(self.me)) == 2");
    lab.write("advised.py", python_source(&[&format!("SHOOT=if {python}: return None")]));
    assert_eq!(lab.json("compare advised.py p.py --games 1000")["difference"], 0.0);
    let java = advice("J.class").after("    &&  ").to_owned();
    assert_has(&java, "game.isAlive((me + 1) % 3) ? 1 : 0");
    lab.add_java(&[("Advised", &[&format!("SHOOT=if ({java}) return -1;")])]);
    assert_eq!(lab.json("compare class/Advised.class J.class --games 1000")["difference"], 0.0);
}

#[test]
fn a_run_that_lacks_a_runtime_stops_and_says_what_to_install() {
    let lab = Lab::with(&SHIPPED[..3]);
    lab.add_java(&[("J", &[])]);
    lab.add_python(&[("p", &[])]);
    let run = |prefix: &str, flags: &str| {
        lab.shell(&format!("{prefix} arena --tournament class --games 1 --seed 1 {flags}"))
    };
    let bare = "env -u JAVA_HOME -u PYTHON PATH=$PWD/bin";
    run(bare, "--exclude p --out out")
        .fails(1, "J.class needs Java, but java isn't installed; install a JDK");
    run(bare, "--exclude J").fails(1, "p.py needs Python, but python3 isn't installed; install Python 3.9");
    run("JAVA_HOME=/nowhere", "").fails(1, "JAVA_HOME is /nowhere, which has no bin/java");
    assert!(!lab.path("out/authors.csv").exists());
    run(bare, "--exclude p --exclude J").succeeds();

    let mut class = fs::read(lab.path("class/J.class")).unwrap();
    class[7] = 44 + 55;
    lab.write("class/J.class", &class);
    run("", "").fails(1, "J.class needs Java 55, and this machine has ");
    // No such Java will exist for decades, so this one can't be used to stop a run.
    class[7] = 250;
    lab.write("class/J.class", &class);
    assert_has(reason(&run("", "--format json").json(), "J.class"), "damaged");

    lab.shell("arena new mine --lang python").succeeds();
    let doctor = |prefix: &str| lab.shell(&format!("cd mine && {prefix} arena doctor"));
    assert_has(&doctor("JAVA_HOME=/nowhere").succeeds().out, "warning  Java ");
    assert_has(&doctor("PYTHON=false").out, "problem  Python ");
}

#[test]
fn the_guides_get_a_newcomer_to_a_submitted_strategy() {
    for (page, file) in [("java.md", "Strategy.java"), ("python.md", "strategy.py")] {
        let lab = Lab::with(&SHIPPED[..3]);
        lab.write("bin/pytest", format!("#!/bin/sh\nexec {} -m pytest", python_with("pytest")));
        lab.chmod("bin/pytest", 0o755);
        let ran = lab.follow(page);
        ["You would be ", "Submitted.", "closed  "].iter().for_each(|text| assert_has(&ran.out, text));
        let language = page.trim_end_matches(".md");
        lab.write(format!("patient/{file}"), &Lab::blocks_of(page, language)[0]);
        assert_eq!(lab.json("play patient hero hero --games 99")["seats"][0]["faults"], 0);
    }
}
