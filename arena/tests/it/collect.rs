//! `arena collect`: a course platform's download becomes a class folder.

use std::path::PathBuf;

use serde_json::Value;

use crate::support::compile::{shooter, source};
use crate::support::*;

pub const CANVAS: &str = "\
Student,ID,SIS User ID,SIS Login ID,Section,Truel (991),Current Score
,,,,,Manual Posting,
    Points Possible,,,,,10.00,(read only)
\"One, Zoë\",3101,9001,s01,A,,
\"Two, Student\",3102,9002,s02,A,,
\"Three, Student\",3103,9003,s03,B,,
\"Four, Student\",3104,9004,s04,B,,
\"Student, Test\",3199,,0fe3,B,,
";

pub const MOODLE: &str = "\u{feff}\
Identifier,\"Full name\",\"Email address\",Status,Grade,\"Maximum grade\",\"Last modified (submission)\"\r
\"Participant 101\",\"Zoë One\",s01@example.edu,\"Submitted for grading\",,10.00,\"Monday, 1 March 2021, 4:59 PM\"\r
\"Participant 102\",\"Student Two\",s02@example.edu,\"Submitted for grading\",,10.00,\"Wednesday, 3 March 2021, 12:00 AM\"\r
\"Participant 103\",\"Student Three\",s03@example.edu,\"Submitted for grading\",,10.00,\"Monday, 1 March 2021, 9:00 AM\"\r
\"Participant 104\",\"Student Four\",s04@example.edu,\"No submission\",,10.00,-\r
";

/// Plugins that aim at the best shot, at the worst, and at nobody. All have the starter's author.
pub fn plugins() -> [PathBuf; 3] {
    ["best", "worst", "-1"].map(|target| shooter("Your Name", target))
}

/// Each matched student's login and files, as in `s01 a.so late b.so`.
fn matched(collected: &Value) -> Vec<String> {
    let file = |file: &Value| {
        format!(" {}{}", file["file"].as_str().unwrap(), if file["late"] == true { " late" } else { "" })
    };
    let student = |student: &Value| {
        student["login"].as_str().unwrap().to_owned()
            + &items(&student["files"]).iter().map(file).collect::<String>()
    };
    items(&collected["matched"]).iter().map(student).collect()
}

fn nobodys(collected: &Value) -> Vec<&str> {
    items(&collected["nobodys"]).iter().map(|stray| stray["name"].as_str().unwrap()).collect()
}

fn same_bytes(lab: &Lab, file: &str, plugin: &PathBuf) -> bool {
    std::fs::read(lab.path(file)).unwrap() == std::fs::read(plugin).unwrap()
}

#[test]
fn a_canvas_zip_is_collected_as_it_comes() {
    let lab = Lab::new();
    let [best, worst, quiet] = plugins();
    lab.write("grades.csv", CANVAS);
    let inner =
        lab.zip("inner.zip", &[("my project/s01.so", &quiet), ("__MACOSX/my project/._s01.so", &best)]);
    lab.zip(
        "in.zip",
        &[
            ("onezoë_3101_20771_my bot.so", &worst),
            ("onezoë_3101_20790_my bot-1.so", &best),
            ("onezoë_3101_20791_LATE report.pdf", &source("shooter.c")),
            ("twostudent_LATE_3102_20772_mine-1.so", &worst),
            ("threestudent_3103_20773_work.ZIP", &inner),
            ("gonestudent_3150_20774_s04.so", &best),
            ("__MACOSX/._fourstudent_3104_20775_mine.so", &best),
        ],
    );
    let shown = lab.arena("collect in.zip new --roster grades.csv").succeeds();
    for text in
        ["work from 3 of 4 students", "1 student is missing:\n  s04  Four, Student", "has the number 3150"]
    {
        assert_has(&shown.out, text);
    }
    let collected = lab.json("collect in.zip new --roster grades.csv");
    assert_eq!(matched(&collected), ["s01 s01-my-bot.so", "s02 s02-mine.so late", "s03 s03-s01.so"]);
    assert!(items(&collected["matched"]).iter().all(|student| student["change"] == "unchanged"));
    assert!(same_bytes(&lab, "new/s01-my-bot.so", &best) && same_bytes(&lab, "new/s03-s01.so", &quiet));
    lab.shell(&format!("cmp new/replaced/*s01-my-bot.so {worst:?}")).succeeds();

    // The time of collecting is long after this deadline, and a copy of the folder is as good as the folder.
    lab.shell("cp -r new copy").succeeds();
    lab.arena("--tournament copy --deadline 2021-03-01 --games 300 --roster grades.csv --out lab").succeeds();
    assert_eq!(
        lab.columns("lab/authors.csv", &["status", "arrived"]),
        ["", "", "ranked", "late", "ranked", "missing", ""]
    );
    assert_eq!(lab.json("list copy")["entries"][0]["owner"], "s01");

    let assign = shown.after("once and for all: ").replace("=LOGIN", "=s04");
    lab.shell(&assign).succeeds();
    assert_eq!(matched(&lab.json("collect in.zip new --roster grades.csv"))[3], "s04 s04.so");
    let moved = lab.json("collect in.zip new --roster grades.csv --assign gonestudent_3150_20774_s04.so=s03");
    assert_eq!(
        (&*matched(&moved)[2], &moved["missing"][0]["login"]),
        ("s03 s03-s01.so s03-s04.so", &"s04".into())
    );
    assert!(!lab.path("new/s04.so").exists());
}

#[test]
fn a_newer_download_updates_the_folder_and_loses_nothing() {
    let lab = Lab::new();
    let [best, worst, quiet] = plugins();
    lab.write("grades.csv", CANVAS);
    lab.write("broken.c", "ARENA_TRUELLER(unfinished");
    let code = lab.path("broken.c");
    lab.zip(
        "1.zip",
        &[
            ("a_3101_1_a.so", &quiet),
            ("b_3102_2_b.so", &quiet),
            ("c_3103_3_c.so", &quiet),
            ("d_3104_4_d.c", &code),
        ],
    );
    lab.zip(
        "2.zip",
        &[("a_3101_5_a-1.so", &best), ("b_LATE_3102_6_b-1.so", &worst), ("d_3104_7_d.so", &best)],
    );
    let first = lab.json("collect 1.zip new --roster grades.csv");
    assert_has(first["matched"][3]["files"][0]["problem"].as_str().unwrap(), "doesn't build: ./d.c:1");
    lab.arena("--tournament new --games 300 --roster grades.csv --out lab").succeeds();
    assert_has(&lab.columns("lab/authors.csv", &["status", "reason"])[5], "refused s04-d.c: doesn't build");

    let expected = ["s01 s01-a.so", "s02 s02-b.so s02-b-2.so late", "s03 s03-c.so", "s04 s04-d.so"];
    for download in ["2.zip", "1.zip"] {
        assert_eq!(matched(&lab.json(&format!("collect {download} new --roster grades.csv"))), expected);
        assert!(same_bytes(&lab, "new/s01-a.so", &best) && same_bytes(&lab, "new/s02-b.so", &quiet));
    }
    lab.shell(&format!("cmp new/replaced/*s01-a.so {quiet:?} && rm new/s04-d.so")).succeeds();
    assert_has(reason(&lab.json("list new"), "s04-d.so"), "collect it again");
    lab.arena("collect 2.zip new --roster grades.csv").succeeds();
    assert!(same_bytes(&lab, "new/s04-d.so", &best));

    // A line counts only for the bytes whose hash it has.
    lab.shell("echo >>new/s01-a.so").succeeds();
    assert_ne!(lab.json("list new")["entries"][0]["owner"], "s01");
    assert_has(&lab.arena("collect 2.zip new --roster grades.csv").succeeds().err, "s01-a.so was changed");
    lab.shell("sed -i 5d new/ledger.json").succeeds();
    lab.arena("list new").fails(1, "ledger.json is damaged");
}

#[test]
fn moodles_folders_go_by_their_numbers_and_its_worksheet_has_the_times() {
    let lab = Lab::new();
    let [best, worst, quiet] = plugins();
    lab.write("grades.csv", MOODLE);
    let download = lab.zip(
        "in.zip",
        &[
            ("Zoe\u{308} One_101_assignsubmission_file_/mine.so", &best),
            ("Student Two_102_assignsubmission_file/mine.so", &worst),
            ("Student Three_103_assignsubmission_file_mine.so", &quiet),
            ("Student Three_104_assignsubmission_file_/mine.so", &best),
        ],
    );
    lab.zip("wrapped.zip", &[("download.zip", download)]);
    let collected = lab.json("collect wrapped.zip new --roster grades.csv");
    assert_eq!(matched(&collected)[..2], ["s01 s01-mine.so", "s02 s02-mine.so"]);
    assert_has(
        collected["nobodys"][0]["reason"].as_str().unwrap(),
        "its number is s04's, but its name is s03's",
    );
    lab.arena("--tournament new --deadline '2021-03-01 17:00' --games 300 --roster grades.csv --out lab")
        .succeeds();
    assert_eq!(
        lab.columns("lab/authors.csv", &["arena_status", "arrived"]),
        [
            "ranked 2021-03-01 16:59:00 UTC",
            "late 2021-03-03 00:00:00 UTC",
            "ranked 2021-03-01 09:00:00 UTC",
            "missing"
        ]
    );
}

#[test]
fn a_worksheet_that_is_older_than_its_download_is_refused() {
    let lab = Lab::new();
    let [best, worst, _] = plugins();
    lab.write("grades.csv", MOODLE);
    lab.zip("1.zip", &[("A_101_assignsubmission_file/a.so", &worst)]);
    lab.zip(
        "2.zip",
        &[("A_101_assignsubmission_file/a.so", &best), ("D_104_assignsubmission_file/a.so", &best)],
    );
    lab.arena("collect 1.zip new --roster grades.csv").succeeds();
    lab.arena("collect 2.zip new --roster grades.csv")
        .fails(1, "from s01 and s04, so its times are out of date");
    assert!(same_bytes(&lab, "new/s01-a.so", &worst));
    lab.write("grades.csv", MOODLE.replace("4:59", "5:59").replace(",-\r", ",2021-03-04 10:00\r"));
    for download in ["2.zip", "1.zip"] {
        lab.arena(&format!("collect {download} new --roster grades.csv")).succeeds();
        assert!(same_bytes(&lab, "new/s01-a.so", &best));
    }
}

#[test]
fn only_a_second_upload_that_can_play_replaces_the_first() {
    let lab = Lab::new();
    let [best, worst, _] = plugins();
    lab.write("grades.csv", CANVAS);
    lab.write("mac", b"\xcf\xfa\xed\xfe\0\0\0\0");
    let mac = lab.path("mac");
    lab.zip("1.zip", &[("a_3101_1_a.so", &best), ("b_3102_2_b.so", &best), ("b_3102_3_b-1.so", &mac)]);
    lab.zip(
        "2.zip",
        &[("a_3101_4_a-1.so", &mac), ("c_3103_5_bot-1.so", &best), ("c_3103_6_bot-2.so", &worst)],
    );
    lab.arena("collect 1.zip new --roster grades.csv").succeeds();
    let again = lab.arena("collect 2.zip new --roster grades.csv").succeeds();
    assert_has(&again.out, "built for macOS");
    assert_has(&again.err, "nothing from s02, whose earlier files still count");
    assert_eq!(lab.shell("cd new; ls *.so").out, "s01-a.so\ns02-b.so\ns03-bot-2.so\ns03-bot.so\n");
    assert!(same_bytes(&lab, "new/s01-a.so", &best) && same_bytes(&lab, "new/s02-b.so", &best));
}

#[test]
fn a_name_that_a_student_chose_never_gives_their_file_to_a_classmate() {
    let lab = Lab::new();
    let [best, ..] = plugins();
    lab.write("roster.csv", "ID,login,name\n1,ann,Ann One\n2,bob,Bob Two\n3,max,Max Three\n");
    let collect = |names: &[&str]| {
        lab.zip("in.zip", &Vec::from_iter(names.iter().map(|name| (name, &best))));
        lab.shell("rm -rf new").succeeds();
        lab.arena("collect in.zip new --roster roster.csv --format json")
    };
    assert_eq!(
        matched(&collect(&["512-881 - Ann One - Mar 1, 2027 330 PM/max_damage.so"]).json()),
        ["ann ann-max_damage.so"]
    );
    assert_eq!(matched(&collect(&["ann_03_01_final.so"]).json()), ["ann ann-final.so"]);
    collect(&["A. One/project/max_damage.so", "B. Two/beats_ann.so"]).fails(1, "holds nothing from anyone");
    assert_eq!(matched(&collect(&["A/ann.so", "A/bob.so", "B/max/x.so"]).json()).len(), 3);
}

#[test]
fn github_classrooms_projects_go_by_their_user_names() {
    let lab = Lab::new();
    let [best, worst, quiet] = plugins();
    lab.write(
        "roster.csv",
        "identifier,github_username,github_id,name\ns01,lee,1,\ns02,Ann-Lee,2,\ns03,max,3,\n",
    );
    for (path, file) in [
        ("my-truel-lee/target/release/libmine.so", &best),
        ("my-truel-lee/target/release/deps/libmine.so", &worst),
        ("my-truel-lee/target/debug/libmine.so", &worst),
        ("my-truel-lee/.git/s03.so", &worst),
        ("my-truel-ann-lee/target/x86_64-unknown-linux-gnu/debug/mine.so", &quiet),
        ("my-truel-max/README.md", &source("shooter.c")),
        ("my-truel-max/src/lib.rs", &source("avenger.rs")),
        ("my-truel-bob-lee/s03.so", &best),
    ] {
        lab.add(file, format!("submissions/{path}"));
    }
    lab.shell("ln -s ../../../roster.csv class/submissions/my-truel-lee/secret.so").succeeds();
    let collected = lab.json("collect class new --roster roster.csv");
    assert_eq!(
        matched(&collected),
        ["s01 s01-libmine.so s01-secret.so", "s02 s02-mine.so", "s03 s03-strategy.so"]
    );
    assert_eq!(nobodys(&collected), ["submissions/my-truel-bob-lee"]);
    assert_eq!(lab.shell("ls new").out, "ledger.json\ns01-libmine.so\ns02-mine.so\ns03-strategy.so\n");
}

#[test]
fn any_layout_whose_names_hold_a_login_will_do() {
    let lab = Lab::new();
    let [best, ..] = plugins();
    lab.write("roster.csv", "name,login\nZoë One,s1\nTwin,s10\nTwin,s11\nFourth Student,s4\n");
    let names = [
        "A/hw_S1_LATE/s10.so",
        "A/lab s10.so",
        "B/Student, Fourth/x.so",
        "B/Twin/x.so",
        "B/s1-vs-s4.so",
        "B/s100/s11.so",
    ];
    lab.zip("in.zip", &names.map(|name| (name, &best)));
    let collected = lab.json("collect in.zip new --roster roster.csv");
    assert_eq!(matched(&collected), ["s1 s1-s10.so late", "s10 s10-lab-s10.so", "s4 s4-x.so"]);
    assert_eq!(nobodys(&collected), ["B/Twin", "B/s1-vs-s4.so", "B/s100"]);
    let assigned = lab.json("collect in.zip new --roster roster.csv --assign B/s100/s11.so=S11");
    assert_eq!(matched(&assigned)[2], "s11 s11.so");
}

#[test]
fn an_archive_stays_in_the_folder_and_within_the_limits() {
    let lab = Lab::new();
    let [best, ..] = plugins();
    lab.write("roster.csv", "login\ns01\ns02\ns03\ns04\ns05\n../s06\n");
    lab.shell("truncate -s 65M zeros && head -c 999 /dev/urandom >noise").succeeds();
    let nested = (0..4).fold(lab.zip("0.zip", &[("mine.so", &best)]), |inner, depth| {
        lab.zip(&format!("{}.zip", depth + 1), &[("x.zip", inner)])
    });
    let escape = format!("{}/s01/../../escaped\u{1b}[2J.so", lab.path("tmp").display());
    let mut files = vec![
        ("../../s01/../up.so".to_owned(), best.clone()),
        (format!("s01/{escape}"), best.clone()),
        ("s02\\..\\big.so".to_owned(), lab.path("zeros")),
        ("s03/deep.zip".to_owned(), nested),
        ("s04/damaged.zip".to_owned(), lab.path("noise")),
        ("s06/=1+1.so".to_owned(), best.clone()),
    ];
    files.extend((0..25).map(|number| (format!("s05/{number}.so"), best.clone())));
    lab.zip("in.zip", &files);
    let before = lab.shell("find . -not -path './deep*' | sort").out;
    let shown = lab.arena("collect in.zip deep/er/new --roster roster.csv").succeeds();
    for text in ["limit of 64 MiB", "a zip inside 3 others", "a zip that is damaged", "limit of 20 plugins"] {
        assert_has(&shown.out, text);
    }
    assert!(!shown.out.contains('\u{1b}'));
    assert_eq!(lab.shell("find . -not -path './deep*' | sort").out, before);
    assert_eq!(lab.shell("find deep -type f -not -path 'deep/er/new/*'").out, "");
    assert!(lab.path("deep/er/new/s06-1-1.so").exists());
}

#[test]
fn bad_input_is_named_and_nothing_is_written() {
    let lab = Lab::new();
    let [best, worst, _] = plugins();
    lab.write("grades.csv", CANVAS);
    lab.write("plain.csv", "login\ns01\n");
    lab.write("marks.csv", "name,grade\nA,1\n");
    let whole =
        std::fs::read(lab.zip("in.zip", &[("a_3101_1_a.so", &best), ("b_3102_2_b.so", &worst)])).unwrap();
    lab.write("cut.zip", &whole[..whole.len() - 200]);
    let mut flipped = whole.clone();
    flipped[whole.len() - 1000] ^= 1;
    lab.write("flipped.zip", flipped);
    lab.shell("mkdir empty; mkfifo pipe").succeeds();
    for (arguments, cause) in [
        ("cut.zip new --roster grades.csv", "cut.zip is damaged"),
        ("flipped.zip new --roster grades.csv", "download it again"),
        ("grades.csv new --roster grades.csv", "is no zip"),
        ("pipe new --roster grades.csv", "is no zip"),
        ("none.zip new --roster grades.csv", "check the path"),
        ("empty new --roster grades.csv", "holds no files"),
        ("empty empty --roster grades.csv", "can't be the class folder too"),
        ("in.zip new --roster marks.csv", "--login-column"),
        ("in.zip new --roster in.zip", "saved as CSV"),
        ("in.zip new --roster plain.csv", "use the list that the platform exports"),
        ("in.zip new --roster grades.csv --assign a.so", "give a name in the download and a login"),
        ("in.zip new --roster grades.csv --assign x.so=s01", "the download has no 'x.so'"),
        ("in.zip new --roster grades.csv --assign a_3101_1_a.so=s1", "did you mean"),
    ] {
        lab.arena(&format!("collect {arguments}")).fails(1, cause);
    }
    assert!(!lab.path("new").exists());
}

#[test]
#[ignore = "needs root"]
fn a_students_ledger_counts_for_nothing() {
    let lab = Lab::with_accounts(&[]);
    lab.write("roster.csv", "login\ns01\n60001\n");
    lab.zip("in.zip", &[("s01.so", &plugins()[0])]);
    lab.shell_as(60_001, "arena collect in.zip class --roster roster.csv").succeeds();
    lab.arena("--tournament class --games 300 --roster roster.csv --out lab").succeeds();
    assert_eq!(lab.columns("lab/authors.csv", &["status"]), ["missing", "ranked"]);
}
