//! Class files, jars and Python files as students really hand them in, closed entries, and the two debuggers.

use serde_json::{Value, json};

use crate::support::habits::*;
use crate::support::terminal::Terminal;
use crate::support::*;

const ANN: u32 = 60_001;
const BOB: u32 = 60_002;
const TEACHER: u32 = 60_003;

/// Compiles a strategy and its `Helper`, which says where it aims.
fn with_helper(lab: &Lab, folder: &str, name: &str, target: &str) {
    let helper = format!("class Helper {{ static int pick(int first, int last) {{ return {target}; }} }}");
    let strategy = java_source(name, &["SHOOT=return Helper.pick(first, last);"]);
    lab.compile_java(folder, &[(name, strategy), ("Helper", helper)]);
}

fn files_left_out(results: &Value) -> Vec<&str> {
    items(&results["left_out"]).iter().map(|out| out["file"].as_str().unwrap()).collect()
}

#[test]
fn a_courses_class_files_play_as_they_are() {
    let lab = Lab::new();
    with_helper(&lab, "class", "Avenger", "first");
    let base =
        "public abstract class Base implements Trueler { public void enterGame(int n, TruelStatus game) {} }";
    lab.compile_java(
        "class",
        &[
            ("Base", base.into()),
            ("Child", "class Child extends Base { static final String AUTHOR = \"Zoë\"; public int shoot() { return 7; } }".into()),
            ("Trueller", "public interface Trueller { void enterGame(int n, TruelStatus game); int shoot(); }".into()),
            ("Needy", java_source("Needy", &["DECLARE=Needy(int unused) {}"])),
            ("Notes", "class Notes {}".into()),
            ("Game", "package lab; interface Trueller {} class Game implements Trueller {}".into()),
        ],
    );
    lab.shell("cd class; mv Child.class s01_7_8_Child-1.CLASS; mv lab/Game.class .; rm -r lab").succeeds();
    let results = lab.json("--tournament class --games 100");
    assert_eq!((names(&results), &results["faults"]), (vec!["Avenger", "Child", "hero"], &json!([])));
    assert_eq!(standing(&results, "Child")["author"], "Zoë");
    assert_eq!(files_left_out(&results), ["Game.class", "Needy.class", "Notes.class"]);
    for (file, cause) in
        [("Game", "remove the package line"), ("Needy", "new Needy()"), ("Notes", "implements Trueller")]
    {
        assert_has(reason(&results, &format!("{file}.class")), cause);
    }
    assert_has(&lab.arena("check class/s01_7_8_Child-1.CLASS").out, "nothing was wrong");
    lab.shell("rm class/Helper.class").succeeds();
    assert_has(
        lab.arena("play class/Avenger.class").after("forfeited: "),
        "Helper; that class must come with it",
    );
}

#[test]
fn a_jar_holds_one_entry_and_is_named_by_its_file() {
    let lab = Lab::new();
    with_helper(&lab, "one", "A", "first");
    lab.compile_java("two", &["B", "C"].map(|name| (name, java_source(name, &[""; 0]))));
    let jars = "jar cf class/mine.jar -C one .; jar cf class/both.jar -C two .; jar cfe class/chosen.jar C -C two .; \
                jar cf class/library.jar -C one Helper.class; head -c 300 class/mine.jar > class/half.jar; \
                cp class/mine.jar class/mine.zip; head -c 20000000 /dev/zero > Big.class; jar cf class/bomb.jar Big.class";
    lab.shell(jars).succeeds();
    let results = lab.json("--tournament class --games 100");
    assert_eq!((names(&results), &results["faults"]), (vec!["chosen", "hero", "mine"], &json!([])));
    for (file, cause) in [
        ("both.jar", "has several strategies, B and C"),
        ("library.jar", "has no strategy"),
        ("half.jar", "cut short"),
        ("mine.zip", "an archive"),
        ("bomb.jar", "or 16 MiB"),
    ] {
        assert_has(reason(&results, file), cause);
    }
}

#[test]
fn a_python_file_plays_however_it_was_saved() {
    let lab = Lab::new();
    let source = python_source(&["DECLARE=AUTHOR = 'Zoë Müller'\nassert len(AUTHOR) == 10"]);
    let utf16: Vec<u8> = format!("\u{feff}{source}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    lab.write("class/windows.PY", format!("\u{feff}{}", source.replace('\n', "\r\n")));
    lab.write("class/wide.py", utf16);
    lab.write("class/latin 1.py", Vec::from_iter(source.chars().map(|character| character as u8)));
    lab.write("class/tabs.py", source.replace("    ", "\t") + "\nif __name__ == '__main__':\n\tinput()");
    lab.write("class/parts.py", source.clone() + "\nclass Better(Untidy): pass\nclass _Mock(Trueller): pass");
    let refused = [
        (
            "two.py",
            source.clone() + "\nclass Other(Trueller): pass",
            "has several strategies, Untidy and Other",
        ),
        ("typo.py", source.replace("def shoot", "def shot"), "its class Untidy has no method shoot"),
        ("plots.py", "print(1)".into(), "has no strategy"),
        ("mine.py.txt", source, "source whose name ends in .py"),
    ];
    refused.iter().for_each(|(file, text, _)| lab.write(format!("class/{file}"), text));
    let results = lab.json("--tournament class --games 100");
    assert_eq!(
        (names(&results), &results["faults"]),
        (vec!["latin 1", "parts", "tabs", "wide", "windows"], &json!([]))
    );
    assert!(items(&results["standings"]).iter().all(|line| line["author"] == "Zoë Müller"));
    refused.iter().for_each(|(file, _, cause)| assert_has(reason(&results, file), cause));
}

#[test]
fn nothing_in_the_current_folder_is_imported() {
    let lab = Lab::with(&SHIPPED[..2]);
    lab.add_python(&[("x", &[])]);
    for module in ["json", "ctypes", "site", "sitecustomize", "arena", "random"] {
        lab.write(format!("class/{module}.py"), format!("open({:?}, 'w')", lab.path("ran")));
    }
    let results =
        lab.shell("cd class; PYTHONPATH=.:$PWD arena --tournament . --games 1 --seed 1 --format json").json();
    assert!(standing(&results, "x")["faults"] == 0 && !lab.path("ran").exists());
}

/// A lab in which other accounts can run Java and Python, whose own may be in root's home.
fn as_account(lab: &Lab, uid: u32, script: &str) -> Ran {
    lab.shell_as(
        uid,
        &format!("export PYTHON=/usr/bin/python3; unset JAVA_HOME; PATH=$PWD/bin:/usr/bin:/bin; {script}"),
    )
}

#[test]
#[ignore = "needs root"]
fn helpers_count_only_from_the_same_account_and_submit_packs_them() {
    let lab = Lab::with_accounts(&SHIPPED[..2]);
    with_helper(&lab, "ann", "Mine", "first");
    with_helper(&lab, "bob", "Mine", "-1");
    lab.shell(&format!(
        "chown -R {ANN} ann; chown -R {BOB} bob; cp -a ann/Mine.class bob/Helper.class class"
    ))
    .succeeds();
    let results = lab.json("--tournament class --games 100");
    assert_has(results["faults"][0]["cause"].as_str().unwrap(), "from the same student");
    assert_eq!(files_left_out(&results), ["Helper.class"]);

    lab.shell("rm class/*.class").succeeds();
    for (uid, home) in [(ANN, "ann"), (BOB, "bob")] {
        let receipt = as_account(&lab, uid, &format!("arena submit {home}/Mine.class class")).succeeds();
        assert_eq!(
            receipt.after("sha256  "),
            &lab.shell(&format!("sha256sum class/{uid}-Mine.jar")).out[..64]
        );
    }
    let results = lab.json("--tournament class --games 3000");
    assert_eq!((&results["faults"], &standing(&results, "60002-Mine")["rank"]), (&json!([]), &json!(4)));
}

#[test]
#[ignore = "needs root"]
fn only_the_teacher_can_read_a_closed_entry() {
    let lab = Lab::with_accounts(&[]);
    assert_has(
        &as_account(&lab, TEACHER, "arena init term").succeeds().out,
        "Entries in Java and Python are closed",
    );
    let path = "arena new sly --class term --lang python && echo '# my secret' >> sly/strategy.py && arena submit sly";
    assert_has(&as_account(&lab, ANN, path).succeeds().out, "closed  only you and your teacher can read it");
    assert_eq!(as_account(&lab, BOB, "grep -rl secret term; ls term/dropbox").out, "");

    let tested =
        as_account(&lab, BOB, "arena new mine --class term --lang c && arena submit mine && arena test mine")
            .succeeds();
    assert_has(&tested.out, "open    classmates can play against it\n");
    assert_has(
        &tested.out,
        "1 classmate's entry is closed, so that is with the sparring partners and the built-ins",
    );
    as_account(&lab, BOB, "arena --tournament term --games 1 --out bobs").fails(1, "60001-sly.py is closed");

    let ranked = |flags: &str| {
        as_account(
            &lab,
            TEACHER,
            &format!("arena --tournament term --games 1 --seed 1 --format json {flags}"),
        )
        .json()
    };
    let hash = || lab.shell("sha256sum term/60001-sly.py").out[..64].to_owned();
    assert_eq!(names(&ranked("--out lab")), ["60001-sly", "60002-mine", "hero"]);
    // Both play the starter, so their order on the sheet is luck.
    let mut authors = lab.columns("lab/authors.csv", &["author", "status"]);
    authors.sort();
    assert_eq!(authors, ["60001 ranked", "60002 ranked"]);
    assert_eq!(as_account(&lab, BOB, "grep -rl secret lab").out, "");
    as_account(&lab, ANN, "echo >> sly/strategy.py && arena submit sly").succeeds();
    assert_eq!(ranked("")["entries"][0]["sha256"], hash());
    as_account(&lab, ANN, "chmod u+w term/*sly.py; echo >> term/60001-sly.py; chmod u-w term/*sly.py")
        .succeeds();
    assert_has(reason(&ranked(""), "60001-sly.py"), "hand it in again with arena submit");

    lab.write("term/arena.toml", "entries = \"open\"");
    assert_has(&as_account(&lab, ANN, "arena submit sly").out, "and can read its code");
    assert_eq!(as_account(&lab, BOB, "grep -rl secret term").out, "term/60001-sly.py\n");
    lab.write("term/arena.toml", "Entries = Closed");
    as_account(&lab, BOB, "arena submit mine").succeeds();
    as_account(&lab, ANN, "arena submit sly --withdraw && ! cat term/60002-mine.so").succeeds();
    assert_eq!(names(&ranked("")), ["60002-mine", "bully", "hero"]);
    lab.shell("rm -r term/dropbox").succeeds();
    assert_has(
        &as_account(&lab, ANN, "arena submit sly").err,
        "has no drop box through which your teacher could read it",
    );
}

#[test]
fn pdb_stops_in_a_strategy() {
    let lab = Lab::new();
    lab.shell("arena new x --lang python && sed -i 's/^        opponents = /        breakpoint()\\n&/' x/strategy.py").succeeds();
    let mut terminal =
        Terminal::run(&lab, "cd x; arena play . hero hero --marksmanship 1,1,1 --debug --time-limit 0.1");
    terminal.expect("shoot()").expect("(Pdb) ").press("p self.me, game.marksmanship(1)\n").expect("(0, 1.0)");
    terminal.press("list\n").expect("This aims at a random opponent").press("continue\n");
    let (status, screen) = terminal.finish();
    assert!(status == Some(0) && !screen.contains("forfeited"), "{screen}");
}

#[test]
fn jdb_stops_in_a_strategy() {
    let lab = Lab::new();
    lab.arena("new x --lang java").succeeds();
    let mut terminal =
        Terminal::run(&lab, "cd x; arena play . hero hero --marksmanship 1,1,1 --debug --time-limit 0.1");
    // `jdb` announces a stop before it has recorded it, and a command that comes before its prompt can be lost.
    let prompt = "main[1] ";
    terminal.expect(prompt).press("stop in Strategy.shoot\n");
    terminal.expect("Deferring").expect(prompt).press("cont\n");
    terminal.expect("Breakpoint hit").expect("game.opponents(me)").expect(prompt).press("print me\n");
    terminal.expect("me = 0").expect(prompt).press("cont\n");
    let (status, screen) = terminal.finish();
    assert!(status == Some(0) && !screen.contains("forfeited"), "{screen}");
}
