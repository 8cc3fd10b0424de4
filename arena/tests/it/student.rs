//! A student's whole path.

use crate::support::*;

const CLASSMATE: u32 = 60_001;
const OTHER: u32 = 60_002;

#[test]
fn the_guides_commands_work() {
    let lab = Lab::with(&SHIPPED).installed();
    let ran = lab.follow("student.md");
    for text in [
        "You would be ",
        " of 7.",
        "Your weakest rule is ",
        "test result: ok. 1 passed",
        "patient passes: nothing",
        "hero is better than patient",
        "Withdrew ",
    ] {
        assert_has(&ran.out, text);
    }
    assert_has(ran.after("Breakpoint 1, patient::"), "shoot");
    assert_has(&ran.out, "$1 = patient::Strategy {me: 0}");
    // The one warning is gdb's, about the arena's own scripts.
    assert!(
        ran.err.lines().all(|line| !line.contains("warning") || line.contains("auto-load")),
        "{}",
        ran.err
    );
    lab.shell(
        "cd patient && cargo build -q --locked && test ! -e target && test -z \"$(ls -A ../class/sparring)\"",
    )
    .succeeds();
}

#[test]
#[ignore = "needs root"]
fn two_accounts_submit_in_rust_and_in_c_and_are_ranked() {
    let lab = Lab::with_accounts(&["hero"]);
    let path = "arena new sly --class class --lang c --author Mate && cd sly && make test && arena test && umask 077 && arena submit";
    let receipt = lab.shell_as(CLASSMATE, path).succeeds();
    assert_eq!(receipt.after("sha256  "), &lab.shell("sha256sum class/60001-sly.so").out[..64]);
    assert_has(receipt.after("  time  "), " UTC");

    // The edit makes it a pacifist, which is the worst of all here.
    let edit = r"sed -i 's/Some(seat) => Target::Seat(seat)/Some(_) => Target::Air/' src/lib.rs";
    let mine = lab.shell(&format!("arena new calm --class class --author Me && cd calm && {edit} && arena test --exclude pacifist --seed 1 --games 30000 && arena submit"));
    assert_has(&mine.succeeds().out, "You would be 7th of 7.");
    let results = lab.arena_as(OTHER, "--tournament class --games 9000 --format json").json();
    assert_eq!(names(&results), ["60001-sly", "hero", "me-calm"]);
    assert_eq!(
        (&standing(&results, "me-calm")["author"], &standing(&results, "me-calm")["rank"]),
        (&"Me".into(), &3.into())
    );

    // Nobody takes another's place, even under the same name.
    let before = lab.shell("sha256sum class/*.so").out;
    let namesake = "mkdir o && cd o && arena new sly --class ../class --lang c --author Mate && cd sly";
    lab.shell_as(OTHER, &format!("{namesake} && arena submit && arena submit --withdraw")).succeeds();
    assert_eq!(lab.shell_as(OTHER, "cd o/sly && arena submit --withdraw").status, Some(1));
    assert_eq!(lab.shell("sha256sum class/*.so").out, before);
    lab.shell_as(CLASSMATE, "cp class/hero.so class/60002-sly.so").succeeds();
    assert_has(&lab.shell_as(OTHER, "cd o/sly && arena submit").err, "belongs to another account");
    lab.arena_as(OTHER, "play sly").fails(1, "building it would run their code");
}

#[test]
fn submitting_replaces_only_the_same_authors_file() {
    let lab = Lab::new();
    let submit = |author: &str, target: &str, flags: &str| {
        lab.add(&compile::shooter(author, target), "../mine.so");
        lab.arena(&format!("submit mine.so class {flags}"))
    };
    submit("A B", "best", "").succeeds();
    assert_has(&submit("A B", "worst", "").succeeds().out, "in place of your earlier version");
    lab.shell("cmp mine.so class/a-b-mine.so").succeeds();
    assert_has(
        &submit("A.B", "best", "").err,
        "belongs to another author (A B), and was left as it is; choose another name with --name",
    );
    assert_eq!(submit("A.B", "best", "--withdraw").status, Some(1));
    submit("A.B", "best", "--name other --sparring").succeeds();
    assert_has(&submit("C", "*(volatile int *)0", "").err, "nothing was submitted");
    assert_eq!(lab.shell("cd class; find . -type f | sort").out, "./a-b-mine.so\n./sparring/a-b-other.so\n");
}

#[test]
fn submit_checks_under_the_classs_limits() {
    let lab = Lab::new();
    lab.add(
        &compile::shooter(
            "A",
            "({ static char *volatile big; if (!big) big = malloc(60 << 20); *big = 1; best; })",
        ),
        "../big.so",
    );
    lab.write("class/arena.toml", "memory-limit = 32");
    assert_has(&lab.arena("submit big.so class").out, "ran out of memory in shoot (the limit is 32 MiB)");
    lab.write("class/arena.toml", "memory-limit = 100");
    assert_has(&lab.arena("submit big.so class").succeeds().out, "comes within half of the limit on memory");
}

#[test]
fn test_leaves_out_the_earlier_version_and_reports_faults() {
    let lab = Lab::with(&["hero"]);
    lab.add(&compile::shooter("B", "best"), "sparring/partner.so");
    lab.write("class/arena.toml", "rule = \"random\"\ngames = 1e11");
    lab.shell("arena new x --class class --lang c && cd x && arena submit").succeeds();
    let placed = lab.json("test x");
    assert_eq!((&placed["of"], &placed["weakest"]), (&8.into(), &serde_json::Value::Null));

    lab.shell("sed -i 's/    int left =/    if (truel_marksmanship(game, 0) < 0.1) __builtin_trap();\\n&/' x/strategy.c").succeeds();
    let failed = lab.shell("cd x/tests && arena test --seed 1 --games 30000");
    assert_eq!(failed.status, Some(1));
    let replay = failed.after("x is disqualified: ").split_once("see it with: ").unwrap().1;
    assert_has(&lab.shell(&format!("cd x/tests && {replay}")).out, "forfeited: ");

    lab.shell("echo oops >> x/strategy.c").succeeds();
    let broken = lab.arena("test x");
    assert!(
        broken.status == Some(1)
            && broken.err.contains("strategy.c:")
            && broken.err.contains("x doesn't build"),
        "{broken:?}"
    );
    assert_has(&lab.arena("submit x --withdraw").succeeds().out, "Withdrew");
}

#[test]
fn a_wrong_or_taken_name_is_refused() {
    let lab = Lab::new();
    lab.write("mine/notes", "keep");
    for (arguments, status, text) in [
        ("mine", 1, "already exists, and was left as it is"),
        ("'my bot'", 2, "start with a letter"),
        ("../x", 2, "start with a letter"),
        ("2fast", 2, "start with a letter"),
        ("Hero", 2, "taken by a built-in"),
        ("serde", 2, "taken by Rust"),
        ("test", 2, "taken by Rust"),
        ("x --lang fortran", 2, "use rust, c, java or python"),
        ("x --class nowhere", 1, "can't read the class folder nowhere"),
    ] {
        lab.arena(&format!("new {arguments}")).fails(status, text);
    }
    assert_eq!(lab.shell("ls . mine").out, ".:\nbin\nclass\nmine\ntmp\n\nmine:\nnotes\n");
    lab.arena("test").fails(1, "there is no project here");
}

#[test]
fn a_copy_of_a_project_is_never_taken_for_the_original() {
    let lab = Lab::new();
    lab.shell(r#"arena new twin --author 'O"Neil\' && cp -a twin copy && sed -i 's/author = .*/author = "Copy");/' copy/src/lib.rs"#).succeeds();
    for (project, author) in [("copy", "Copy"), ("twin", "O\"Neil\\"), ("copy", "Copy")] {
        assert_eq!(lab.json(&format!("list {project}"))["entries"][0]["author"], author);
    }
}

#[test]
fn nothing_in_a_class_folder_is_built() {
    let lab = Lab::with(&SHIPPED[..3]);
    lab.shell("cd class && arena new inner --lang c && cp -r inner/. . && chmod 1777 .").succeeds();
    let results = lab.shell("CC='touch built' arena --tournament class --games 1 --format json").json();
    assert_eq!(names(&results), ["bully", "crazy", "hero"]);
    assert_eq!(lab.shell("find . -name built").out, "");
}

#[test]
fn gdb_stops_in_a_c_strategy() {
    let script = "arena new x --lang c && gdb -q -batch -ex 'set breakpoint pending on' -ex 'break strategy.c:28' -ex run -ex 'print *self' --args arena play x --debug";
    assert_has(&Lab::new().shell(script).out, "$1 = {me = 0}");
}

#[test]
fn doctor_gives_a_fix_for_each_problem() {
    let lab = Lab::new();
    lab.write("class/arena.toml", "rules = 1");
    lab.shell("printf '#!/bin/sh\\necho rustc 1.48.0' > bin/rustc; chmod +x bin/rustc").succeeds();
    let ran = lab.shell("unset JAVA_HOME PYTHON; PATH=$PWD/bin arena doctor class");
    assert_eq!((ran.status, ran.out.matches("problem").count()), (Some(1), 6), "{}", ran.out);
    for text in [
        "1.48.0 is older than 1.63",
        "rustup update",
        "cargo isn't installed",
        "install gcc",
        "install a JDK",
        "install Python",
        "unknown key 'rules'",
    ] {
        assert_has(&ran.out, text);
    }
    assert_has(&lab.arena("doctor nowhere").out, "can't read nowhere");
}

#[test]
fn every_command_has_examples_and_completes() {
    let lab = Lab::new();
    let commands = commands_in(&lab.arena("--help").succeeds().out);
    assert!(commands.contains(&"tournament".to_owned()));
    for command in commands {
        assert_has(&lab.arena(&format!("{command} --help")).out, "Examples:");
    }
    let complete = "source <(arena completions bash); COMP_WORDS=(arena play --mark); COMP_CWORD=2; _arena arena --mark play; echo $COMPREPLY";
    assert_eq!(lab.shell(complete).out, "--marksmanship\n");
}

#[test]
fn a_project_gets_every_file_of_the_api() {
    let lab = Lab::new();
    lab.shell(&format!("arena new x && diff -r x/arena-api {:?}", repository().join("plugin-api")))
        .succeeds();
}
