//! Whose each file is, and when it came. Each mark must land on its own student's row.

use std::path::PathBuf;

use proptest::prelude::*;
use proptest::strategy::ValueTree;
use proptest::test_runner::{Config, RngSeed, TestRunner};

use crate::support::compile::shooter;
use crate::support::*;

/// Accounts without names go by their numbers, and a test makes no accounts.
const STUDENTS: [u32; 3] = [60_001, 60_002, 60_003];
const ASSISTANT: u32 = 60_009;
const RUN: &str = "--games 300 --out lab --roster class.csv";

fn statuses(lab: &Lab) -> Vec<String> {
    lab.columns("lab/authors.csv", &["login", "status"])
}

fn reasons(lab: &Lab) -> Vec<String> {
    lab.columns("lab/authors.csv", &["reason"])
}

fn cut_short() -> Vec<u8> {
    std::fs::read(shooter("s01", "best")).unwrap()[..3000].to_vec()
}

/// A deadline that all files so far have met, and no later one will.
fn deadline_now() -> String {
    let deadline = jiff::Timestamp::now();
    eventually(|| {
        (jiff::Timestamp::now().as_millisecond() > 1000 * deadline.as_second() + 1050).then_some(())
    });
    deadline.strftime("--deadline '%F %T UTC'").to_string()
}

#[test]
fn files_of_one_name_each_have_their_own_row() {
    let lab = Lab::new();
    lab.add(&shooter("s01", "best"), "s01/mine.so");
    lab.write("class/s02/mine.so", cut_short());
    let deadline = deadline_now();
    lab.add(&shooter("s01", "best"), "s03/mine.so");
    lab.write("class.csv", "login\ns01\ns02\ns03\n");
    for order in [["s01", "s02", "s03"], ["s03", "s02", "s01"]] {
        let files = order.map(|login| format!("class/{login}/mine.so")).join(" ");
        for flags in [RUN, "--games 300 --out lab"] {
            lab.arena(&format!("--tournament {files} {deadline} {flags}")).succeeds();
            assert_eq!(
                lab.columns("lab/authors.csv", &["login", "status", "file"]),
                ["s01 ranked s01/mine.so", "s02 refused s02/mine.so", "s03 late s03/mine.so"]
            );
            assert_has(&reasons(&lab)[1], "cut short");
        }
    }
    lab.arena("verify lab").succeeds();

    // Dice depend on names, and these are the names that 1.0 gave.
    let results = lab.json("--tournament class/s01/mine.so class/s03/mine.so hero --games 300");
    assert_eq!(names(&results), ["hero", "mine.so", "mine.so#2"]);

    let above = lab.arena("--tournament class");
    assert_has(&above.err, "3 entries in 3 subfolders of class were passed over");
    assert_has(&above.err, "arena collect class");
}

#[test]
fn two_students_of_one_name_never_become_one() {
    let lab = Lab::new();
    let run = |names: [&str; 2], roster: &str| {
        lab.shell("rm -rf class/*").succeeds();
        lab.add(&shooter("Same Name", "best"), names[0]);
        lab.add(&shooter("Same Name", "worst"), names[1]);
        lab.write("class.csv", roster);
        let flags = if roster.is_empty() { "--games 300 --out lab" } else { RUN };
        (lab.arena(&format!("--tournament class {flags}")).succeeds().err, statuses(&lab))
    };
    let namesakes = "name,login\nSame Name,s01\n\"Name, Same\",s02\n";
    for roster in ["", namesakes] {
        let mut rows = run(["s01-mine.so", "s02-mine.so"], roster).1;
        rows.sort();
        assert_eq!(rows, ["s01 ranked", "s02 ranked"]);
    }
    let (warnings, rows) = run(["a.so", "b.so"], namesakes);
    assert_eq!(rows, ["s01 unsure", "s02 unsure"]);
    assert_has(
        &warnings,
        "a.so gives nobody a mark: its name and its author, 'Same Name', could mean s01 or s02",
    );
    assert_has(&lab.arena("explain lab s02").succeeds().out, "b.so may be theirs");
    let (warnings, rows) = run(["a.so", "b.so"], "");
    assert_eq!(rows, ["same name unsure"]);
    assert_has(&warnings, "who may be several people");
    assert_eq!(
        run(["a.so", "b.so"], "name,login\nSame Name,s01\nOther,s02\n").1,
        ["s01 ranked", "s02 missing"]
    );
    // The file's name says one student, and its author another.
    assert_eq!(
        run(["s01-a.so", "s02-b.so"], "name,login\nSame Name,s01\nOther,s02\n").1,
        ["s01 ranked", "s02 unsure"]
    );
}

#[test]
#[ignore = "needs root"]
fn a_stray_or_an_assistant_changes_no_mark() {
    let lab = Lab::with_accounts(&[]);
    lab.add(&shooter("s01", "best"), "a.so");
    lab.add(&shooter("s02", "worst"), "b.so");
    lab.write("class/s03-mine.so", cut_short());
    lab.write("class.csv", "login\ns01\ns02\ns03\ns04\n");
    let marks = || {
        let warnings = lab.arena(&format!("--tournament class {RUN} --max-per-author 1")).succeeds().err;
        (lab.columns("lab/authors.csv", &["login", "status", "rank", "score", "file"]), warnings)
    };
    let expected = marks().0;
    assert_eq!(statuses(&lab), ["s01 ranked", "s02 ranked", "s03 refused", "s04 missing"]);
    for stray in ["class/Thumbs.db", "class/notes.txt"] {
        lab.write(stray, "x");
        lab.chown(stray, ASSISTANT);
        assert_eq!(marks().0, expected);
    }
    ["class/a.so", "class/b.so", "class/s03-mine.so"].iter().for_each(|file| lab.chown(file, ASSISTANT));
    let (rows, warnings) = marks();
    assert_eq!(rows, expected);
    assert_has(&warnings, "that account's files count for the students that they name: s01, s02 and s03");
}

#[test]
fn a_login_with_a_domain_or_in_two_sections_is_one_student() {
    let lab = Lab::new();
    for (file, author) in [("a.so", r"CAMPUS\\S01"), ("b.so", "s02@campus.example"), ("c.so", "s03")] {
        lab.add(&shooter(author, "best"), file);
    }
    let run = format!("--tournament class {RUN} --deadline 2020-01-01");
    lab.write(
        "class.csv",
        "login,Due date\ns01,2999-01-01\nCAMPUS\\s02,2999-01-01\ns03,2020-01-01\ns01,2999-01-01\n",
    );
    let ran = lab.arena(&run).succeeds();
    assert_eq!(statuses(&lab), ["s01 ranked", "CAMPUS\\s02 ranked", "s03 late"]);
    assert_has(&ran.err, "column 'Due date' gives 2 students longer than the deadline");
    lab.write("class.csv", "login,due\ns01,2999-01-01\ns01,2999-01-02\n");
    lab.arena(&run).fails(1, "in both line 2 and line 3, with different deadlines");
}

#[test]
#[ignore = "needs root"]
fn a_submission_is_filed_under_its_login_whatever_it_declares() {
    let lab = Lab::with_accounts(&[]);
    let [first, second, _] = STUDENTS;
    lab.arena("init term").succeeds();
    lab.shell_as(
        first,
        "arena new mine --class term --lang c --author Ann && cd mine && arena submit --sparring",
    )
    .succeeds();
    lab.shell_as(second, "arena submit term/sparring/60001-mine.so term").succeeds();
    // This is the name that 1.0 gave it.
    lab.shell_as(first, "cp term/sparring/60001-mine.so term/ann-mine.so").succeeds();
    for edit in ["s/Ann/Anne/", "s/Anne/Annie/"] {
        let receipt =
            lab.shell_as(first, &format!("cd mine && sed -i {edit} strategy.c && arena submit")).succeeds();
        assert_has(&receipt.out, "in place of your earlier version");
    }
    assert_eq!(lab.shell("cd term; ls *.so").out, "60001-mine.so\n60002-60001-mine.so\n");
    assert_eq!(lab.shell("ls term/dropbox | cut -d . -f 1").out, "60001-mine\n60001-mine\n");
    lab.write("class.csv", "login\n60001\n60002\n");
    lab.arena(&format!("--tournament term {RUN}")).succeeds();
    assert_eq!(reasons(&lab), ["", "60002-60001-mine.so is a copy of 60001's sparring/60001-mine.so"]);
}

#[test]
fn disqualifying_a_login_takes_out_that_student_and_nobody_else() {
    let lab = Lab::new();
    lab.add(&shooter("s03", "best"), "s03-a.so");
    lab.add(&shooter("s03", "worst"), "other.so");
    lab.write("class/s03-broken.so", "");
    lab.add(&shooter("s01", "best"), "s01/s03.so");
    lab.add(&shooter("s02", "-1"), "quiet.so");
    lab.write("class.csv", "login\ns01\ns02\ns03\ns04\n");
    let run = format!("--tournament class {RUN} --exclude quiet");
    lab.shell("mv class/s01 s01").succeeds();
    for (slip, fix) in
        [("s30", "did you mean s03?"), ("s04", "no file is surely that student's"), ("zzz*", "arena list")]
    {
        lab.arena(&format!("{run} s01/s03.so --disqualify {slip}")).fails(1, fix);
    }
    lab.arena(&format!("{run} --disqualify s03 --reason nobody=x")).fails(2, "names no entry");
    assert!(!lab.path("lab").exists());
    lab.arena(&format!("{run} s01/s03.so --disqualify S03 --reason 's03=copied = cheated'")).succeeds();
    assert_eq!(statuses(&lab), ["s01 ranked", "s02 excluded", "s03 disqualified", "s04 missing"]);
    assert_eq!(reasons(&lab)[2].matches("disqualified: copied = cheated").count(), 3);
    assert_has(&lab.arena("explain lab s03").succeeds().out, "copied = cheated");
    lab.arena("report lab --top 9 --out for-the-class.html").succeeds();
    assert!(
        ["lab/results.json", "for-the-class.html"].iter().all(|file| !lab.read(file).contains("cheated"))
    );
}

#[test]
fn a_student_with_several_entries_takes_one_rank() {
    let lab = Lab::new();
    ["a", "b", "c"].iter().for_each(|name| lab.add(&shooter("s01", "best"), format!("{name}.so")));
    lab.add(&shooter("s02", "-1"), "d.so");
    lab.arena("--tournament class --games 20000 --out lab").succeeds();
    assert_eq!(lab.columns("lab/authors.csv", &["login", "rank", "student_rank"]), ["s01 1 1", "s02 4 2"]);
}

#[test]
fn the_deadlines_zone_is_never_the_students() {
    let lab = Lab::new();
    lab.add(&shooter("s01", "best"), "../mine.so");
    let half_an_hour_ago = lab.shell("env -u TZ date -d '30 minutes ago' '+%F %H:%M'").out;
    lab.write("class/arena.toml", format!("deadline = {half_an_hour_ago}"));
    // These need no database of zones.
    for zone in ["HST10", "LINT-14"] {
        lab.shell(&format!("TZ={zone} arena submit mine.so class")).fails(1, "your files stay as they are");
    }
    let in_honolulu = lab.shell("TZ=HST10 arena --tournament class hero --games 9 --seed 1").succeeds();
    assert_has(&in_honolulu.err, "whatever your TZ says");
    let receipt = lab.arena("submit mine.so class --late").succeeds();
    assert_has(&receipt.out, "Submitted late.");
    assert_has(receipt.after("  late  "), "the deadline was");
}

/// One file of a made-up class.
#[derive(Clone, Debug)]
struct File {
    student: usize,
    name: &'static str,
    /// Its own student's login, a classmate's, or a name that several have.
    author: usize,
    is_whole: bool,
    is_late: bool,
    /// Its student's account, the teacher's or an assistant's.
    owner: usize,
}

fn any_file() -> impl Strategy<Value = File> {
    let name = prop::sample::select(&["mine.so", "mine.so", "60001.so", "60002-mine.so", "notes.txt"][..]);
    (0..3_usize, name, 0..4_usize, prop::bool::weighted(0.7), prop::bool::weighted(0.3), 0..3_usize).prop_map(
        |(student, name, author, is_whole, is_late, owner)| File {
            student,
            name,
            author,
            is_whole,
            is_late,
            owner,
        },
    )
}

/// What the guide says of a student who has these files, and no classmates.
fn status_alone(files: &[&File]) -> &'static str {
    // An outsider's file never joins a student's own.
    let has_own = files.iter().any(|file| file.owner == 0);
    let counted = || files.iter().filter(|file| !(has_own && file.owner == 2));
    let plugins = || counted().filter(|file| file.is_whole && file.name.ends_with(".so"));
    match (plugins().any(|file| !file.is_late), plugins().count(), counted().count()) {
        (true, ..) => "ranked",
        (false, 1.., _) => "late",
        (false, 0, 1..) => "refused",
        (false, 0, 0) => "missing",
    }
}

#[test]
#[ignore = "needs root"]
fn each_student_has_the_status_that_they_would_have_alone() {
    let lab = Lab::with_accounts(&[]);
    lab.write("class.csv", "name,login\nSame Name,60001\nSame Name,60002\nOther,60003\n");
    let plugins: [PathBuf; 4] =
        ["60001", "60002", "60003", "Same Name"].map(|author| shooter(author, "best"));
    let config = Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() };
    let mut runner = TestRunner::new(config);
    let classes: Vec<Vec<File>> = (0..40)
        .map(|_| prop::collection::vec(any_file(), 2..9).new_tree(&mut runner).unwrap().current())
        .collect();
    // The files of all classes are made together, so that there is only one deadline to wait for.
    let path = |class: usize, index: usize, file: &File| {
        format!("{class}/{index}/{}/{}", STUDENTS[file.student], file.name)
    };
    let make = |is_late: bool| {
        for (class, files) in classes.iter().enumerate() {
            for (index, file) in files.iter().enumerate().filter(|(_, file)| file.is_late == is_late) {
                let is_plugin = file.is_whole && file.name.ends_with(".so");
                let path = path(class, index, file);
                lab.write(
                    &path,
                    if is_plugin { std::fs::read(&plugins[file.author]).unwrap() } else { cut_short() },
                );
                lab.chown(&path, [STUDENTS[file.student], 0, ASSISTANT][file.owner]);
            }
        }
    };
    make(false);
    let deadline = deadline_now();
    make(true);
    lab.write("stray/notes.txt", "x");
    lab.chown("stray/notes.txt", 60_010);
    for (class, files) in classes.iter().enumerate() {
        let paths: Vec<String> =
            files.iter().enumerate().map(|(index, file)| path(class, index, file)).collect();
        let flags = "--games 1 --rule fixed --bullets 1 --out lab --roster class.csv";
        lab.arena(&format!("--tournament {} stray hero {deadline} {flags}", paths.join(" "))).succeeds();
        let alone =
            |student| status_alone(&files.iter().filter(|file| file.student == student).collect::<Vec<_>>());
        assert_eq!(lab.columns("lab/authors.csv", &["status"]), [0, 1, 2].map(alone), "{files:#?}");
    }
}

#[test]
fn without_a_roster_only_a_login_or_a_domain_tells_an_authors_files_apart() {
    let lab = Lab::new();
    for (file, author) in [
        ("sharp-shooter.so", "Ann Lee"),
        ("v2.so", "Ann Lee"),
        ("s01.so", "Bo"),
        ("s02.so", "Bo"),
        ("a.so", "Cy"),
        ("b.so", "Cy"),
        ("c.so", "di@one.example"),
        ("d.so", "di@two.example"),
        ("e.so", "@ed"),
        ("f.so", "@flo"),
    ] {
        lab.add(&shooter(author, "best"), file);
    }
    let results = lab.json("--tournament class --games 300 --max-per-author 1 --out lab");
    assert_eq!(items(&results["left_out"]).len(), 2, "one each of Ann's and Cy's");
    let mut rows = statuses(&lab);
    rows.sort();
    assert_eq!(
        rows,
        [
            "ann lee unsure",
            "cy ranked",
            "di.one.example ranked",
            "di.two.example ranked",
            "ed ranked",
            "flo ranked",
            "s01 ranked",
            "s02 ranked"
        ]
    );
    assert_has(&lab.read("lab/authors.csv"), "2 files declare this author");
}

#[test]
fn a_name_that_only_happens_to_be_a_login_is_never_trusted_in_silence() {
    let lab = Lab::new();
    lab.add(&shooter("A. Lee", "best"), "max-damage.so");
    lab.write("class.csv", "login\nmax\ns01\ns02\ns03\n");
    lab.arena(&format!("--tournament class {RUN}")).succeeds();
    assert_has(&reasons(&lab)[0], "goes by its name or its folder alone, since its author, A. Lee,");
    ["s01", "s02", "s03"].iter().for_each(|login| lab.add(&shooter(login, "best"), format!("{login}.so")));
    lab.shell("mv class max").succeeds();
    assert_has(&lab.arena(&format!("--tournament max {RUN}")).succeeds().err, "rename the folder");
    assert_eq!(lab.columns("lab/authors.csv", &["status"]), ["unsure"; 4]);
}
