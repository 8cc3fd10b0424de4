//! `arena marks`: a rubric, the sheet that a platform imports, and each student's feedback.

use serde_json::{Value, json};

use crate::collect::{CANVAS, MOODLE, plugins};
use crate::support::browser::Browser;
use crate::support::compile::{misfit, shipped, shooter};
use crate::support::*;

pub const RUBRIC: &str = "plays = 4\nno-faults = 1\nbeats = { crazy = 1, hero = 2 }\nrank = 2\n";
pub const MARKS: &str = "marks lab --roster class.csv --rubric rubric.toml";

/// Each student's login, status and mark.
pub fn summary(marks: &Value) -> Vec<String> {
    let line =
        |mark: &Value| format!("{} {} {}", mark["login"], mark["status"], mark["mark"]).replace('"', "");
    items(&marks["marks"]).iter().map(line).collect()
}

/// Two heroes, a bully and a pacifist. Against the reference opponents a hero beats crazy, and the others don't.
pub fn ranked_class() -> Lab {
    let lab = Lab::new();
    for (login, target) in [("s01", "best"), ("s02", "best"), ("s03", "worst"), ("s04", "-1")] {
        lab.add(&shooter(login, target), format!("{login}-mine.so"));
    }
    lab.write("class.csv", "name,login,deadline\nAda,s01,\nBob,s02,\nCy,s03,\nDi,s04,\nEd,s05,\nFlo,s06,\n");
    lab.write("rubric.toml", RUBRIC);
    lab.arena("--tournament class --games 400000 --roster class.csv --out lab").succeeds();
    lab
}

#[test]
fn a_mark_is_the_sum_of_its_parts_and_a_tie_gets_the_same() {
    let lab = ranked_class();
    let marks = lab.json(MARKS);
    // The ranks are 1, 1, 3 and 4, so the third has a third of the points for rank.
    assert_eq!(
        summary(&marks)[..5],
        ["s01 ranked 8.0", "s02 ranked 8.0", "s03 ranked 5.67", "s04 ranked 5.0", "s05 missing null"]
    );
    assert_eq!(marks["marks"][0]["parts"], json!({"plays": 4, "no-faults": 1, "beats crazy": 1, "rank": 2}));
    assert_eq!(marks["marks"][4]["parts"], json!({}));
    assert_has(
        &lab.arena(&format!("{MARKS} --format csv")).out,
        "\ns03,ranked,5.67,4,1,0,0,0.67,s03-mine,\n",
    );

    lab.write("class.csv", lab.read("class.csv").replace("Di,s04,\n", ""));
    assert_eq!(summary(&lab.json(MARKS))[..3], summary(&marks)[..3], "the last student has left the course");
    lab.write("class.csv", "login\ns01\ns02\ns03\ns04\n");

    // An entry of the run can be the one to beat, and the reference scores are played again if they were lost.
    lab.write("rubric.toml", "beats = { S04-mine = 1 }");
    lab.shell("rm lab/details.json").succeeds();
    assert_eq!(
        summary(&lab.json(&format!("{MARKS} --feedback pages")))[2..4],
        ["s03 ranked 1.0", "s04 ranked 0.0"]
    );
    assert!(
        lab.read("pages/s03.html").contains("beats a classmate")
            && !lab.read("pages/s03.html").contains("s04")
    );
}

/// Runs the guide's three commands for a platform, and returns the sheet to import.
fn follow_the_guide(platform: usize, roster: (&str, &str), zip: &str, names: [&str; 3]) -> String {
    let lab = Lab::new();
    let [best, worst, quiet] = plugins();
    lab.write(roster.0, roster.1);
    lab.write("rubric.toml", &Lab::blocks_of("teacher.md", "toml")[0]);
    lab.zip(zip, &[(names[0], best), (names[1], worst), (names[2], quiet)]);
    lab.shell("rmdir class").succeeds();
    let commands = &Lab::blocks_of("teacher.md", "sh")[platform];
    assert_eq!(commands.lines().count(), 3);
    lab.shell(&format!("set -e\n{}", commands.replace("--out lab", "--out lab --seed 1"))).succeeds();
    assert_eq!(lab.shell("ls feedback").out, "s01.html\ns02.html\ns03.html\ns04.html\n");
    lab.read("import.csv")
}

#[test]
fn the_guide_goes_from_a_canvas_zip_to_its_sheet() {
    let names = ["onezoë_3101_1_mine.so", "twostudent_3102_2_mine.so", "threestudent_3103_3_mine.so"];
    let sheet = follow_the_guide(0, ("grades.csv", CANVAS), "submissions.zip", names);
    let filled =
        |text: String, (login, mark)| text.replace(&format!("{login},,"), &format!("{login},{mark},"));
    assert_eq!(sheet, [("s01,A", 8), ("s02,A", 6), ("s03,B", 5)].into_iter().fold(CANVAS.to_owned(), filled));
}

#[test]
fn the_guide_goes_from_a_moodle_zip_to_its_sheet() {
    let names = ["Zoë One_101", "Student Two_102", "Student Three_103"]
        .map(|name| format!("{name}_assignsubmission_file_/mine.so"));
    let sheet = follow_the_guide(
        1,
        ("worksheet.csv", MOODLE),
        "submissions.zip",
        names.each_ref().map(String::as_str),
    );
    let rows = |text: &str| -> Vec<Vec<String>> {
        let mut reader = csv::ReaderBuilder::new().has_headers(false).from_reader(text.as_bytes());
        reader.records().map(|row| row.unwrap().iter().map(String::from).collect()).collect()
    };
    let mut expected = rows(MOODLE);
    ["8", "6", "5"].iter().zip(&mut expected[1..]).for_each(|(mark, row)| row[4] = mark.to_string());
    assert_eq!(rows(&sheet), expected);
    assert!(sheet.starts_with('\u{feff}') && sheet.ends_with("\r\n"));
}

#[test]
fn each_platform_gets_its_own_sheet_back() {
    let lab = ranked_class();
    lab.write("rubric.toml", "plays = 4,5");
    let utf16 = |text: &str| text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<u8>>();
    let blackboard = |mark| {
        utf16(&format!(
            "\u{feff}\"Username\"\t\"Name\"\t\"Truel [Total Pts: 10 Score] |7\"\n\"s01\"\t\"Zoë\"\t\"{mark}\"\n"
        ))
    };
    let sheets: [(Vec<u8>, Vec<u8>); 6] = [
        (blackboard(""), blackboard("4.5")),
        (
            "OrgDefinedId,Username,End-of-Line Indicator\r\n#9,#s01,#\r\n#8,#s05,#\r\n".into(),
            "OrgDefinedId,Username,Truel Points Grade,End-of-Line Indicator\r\n#9,#s01,4.5,#\r\n#8,#s05,,#\r\n".into(),
        ),
        (
            "First Name,Last Name,SID,Email,Role\n=A1,One,9,s01@example.edu,Student\nT,A,,s02@example.edu,TA\n".into(),
            "First Name,Last Name,SID,Email,Role,Truel\n'=A1,One,9,s01@example.edu,Student,4.5\nT,A,,s02@example.edu,TA,\n".into(),
        ),
        (b"Name;Login;Truel\nZo\xeb;s01;1\nEd;s05;2\n".into(), "\u{feff}Name;Login;Truel\nZoë;s01;4,5\nEd;s05;2\n".into()),
        ("login,section\ns01,A\ns01,B\n".into(), "login,section,Truel\ns01,A,4.5\ns01,B,4.5\n".into()),
        ("login\ns01\n".into(), "login,Truel\ns01,4.5\n".into()),
    ];
    for (index, (roster, expected)) in sheets.into_iter().enumerate() {
        lab.write("class.csv", roster);
        let ran = lab.arena(&format!("{MARKS} --column Truel --out import.csv")).succeeds();
        assert_eq!(std::fs::read(lab.path("import.csv")).unwrap(), expected, "sheet {index}");
        assert_eq!(ran.err.contains("no mark to s05, so what the roster had"), index == 3);
        assert_eq!(ran.err.contains("already had other marks for s01"), index == 3);
        assert_eq!(ran.err.contains("is out of 10; the marks aren't scaled"), index == 0);
    }
}

#[test]
fn bad_input_is_named_and_nothing_is_written() {
    let lab = ranked_class();
    let before = lab.shell("cat lab/*.* | sha256sum").out;
    for (roster, rubric, flags, cause) in [
        (CANVAS, "plays = 10.5", "", "total is 10.5, and the maximum for 'Truel (991)' is 10"),
        (MOODLE, "plays = 9\nrank = 2", "", "total is 11, and the maximum for 'Grade' is 10"),
        (CANVAS, "plays = 1\nranks = 1", "", "line 2: unknown key 'ranks'; did you mean rank?"),
        (CANVAS, "beats = { carzy = 1 }", "", "no entry 'carzy' to beat; did you mean crazy?"),
        (CANVAS, "# nothing", "", "gives no points"),
        (CANVAS, RUBRIC, "--column SIS", "several columns"),
        (CANVAS, RUBRIC, "--column Section", "who the students are"),
        (CANVAS, RUBRIC, "--column Student", "who the students are"),
        (CANVAS, RUBRIC, "--out lab/authors.csv", "was left as it is"),
        (CANVAS, RUBRIC, "--out rubric.toml", "was left as it is"),
        (CANVAS, RUBRIC, "--out nowhere/import.csv", "give --out another path"),
        (CANVAS, RUBRIC, "--field nowhere", "can't read the folder"),
        ("name,grade\nA,", RUBRIC, "", "--login-column"),
        ("login\nstranger", RUBRIC, "", "no file of this run is from anyone on the roster"),
    ] {
        lab.write("class.csv", roster);
        lab.write("rubric.toml", rubric);
        lab.arena(&format!("{MARKS} --out import.csv --feedback pages {flags}")).fails(1, cause);
    }
    lab.write("class.csv", CANVAS);
    lab.arena(&format!("{MARKS} --out import.csv --reason s01=cheated"))
        .fails(2, "names no entry that is disqualified");
    assert_eq!(lab.shell("cat lab/*.* | sha256sum; ls import.csv pages").out, before);
}

#[test]
fn the_duels_rubric_rewards_a_right_search_that_reads_few_leaves() {
    let lab = Lab::new();
    lab.write("class.csv", "login\nalphabeta\nminimax\ngreedy\nrandom\n");
    let files = ["alphabeta", "minimax", "greedy", "random"]
        .map(|name| (format!("{name}.so"), shipped(&format!("duel_{name}"))));
    lab.zip("in.zip", &files);
    lab.write("rubric.toml", "leaves = 3");
    lab.shell("arena collect in.zip class --roster class.csv").succeeds();
    lab.arena("--tournament class --games 3000 --roster class.csv --out lab").succeeds();
    let leaves: Vec<f64> =
        lab.columns("lab/authors.csv", &["leaves"]).iter().map(|cell| cell.parse().unwrap()).collect();
    assert!(leaves[0] == 1.0 && leaves[1] > 2.0 && leaves[3] < 1.0, "{leaves:?}");
    let marks: Vec<f64> = items(&lab.json(MARKS)["marks"]).iter().map(|mark| number(&mark["mark"])).collect();
    assert_eq!(marks, [3.0, (300.0 / leaves[1]).round() / 100.0, 0.0, 0.0]);
}

#[test]
fn a_students_page_has_their_mark_and_faults_and_nobody_else() {
    let lab = Lab::new();
    let markup = "<img src=x onerror=alert(1)>";
    lab.write(
        "class.csv",
        format!("name,login\n{markup},s01\nBobby,s02\nCyril,s03\nDiana,s04\nEdwin,s05\nFlora,s06\n"),
    );
    lab.write("rubric.toml", RUBRIC);
    lab.zip(
        "in.zip",
        &[
            ("s01/mine.so", shooter("Bobby", "best")),
            ("s02/mine.so", shooter("Bobby", "best")),
            ("s03/mine.so", shooter("x", "mine < 0.002 ? *(volatile int *)0 : worst")),
            ("s04/mine.so", misfit("segfaults", "SHOOT", &[])),
            ("s05/mine.so", shooter("x", "-1")),
        ],
    );
    lab.arena("collect in.zip class --roster class.csv").succeeds();
    lab.arena(
        "--tournament class --games 9000 --max-crashes 30 --disqualify s05 --roster class.csv --out lab",
    )
    .succeeds();
    let marks = lab.json(&format!("{MARKS} --feedback pages --reason 's05=<b>copied</b>'"));
    assert_has(marks["marks"][4]["reason"].as_str().unwrap(), "disqualified: <b>copied</b>");
    assert_has(marks["marks"][0]["reason"].as_str().unwrap(), "has the same bytes as s02's");
    assert_eq!(marks["marks"][2]["parts"].get("no-faults"), None);
    let people = [
        ("s01", "onerror"),
        ("s02", "Bobby"),
        ("s03", "Cyril"),
        ("s04", "Diana"),
        ("s05", "Edwin"),
        ("s06", "Flora"),
    ];
    for (login, _) in people {
        let page = lab.read(&format!("pages/{login}.html"));
        for (other, name) in people {
            assert_eq!(
                (page.contains(other), page.contains(name)),
                (other == login, other == login),
                "{other} in {login}"
            );
        }
    }

    let mut browser = Browser::start(&lab);
    for (login, selector, text) in [
        ("s01", ".kicker", markup),
        ("s01", "h1", &format!("{} out of 10", number(&marks["marks"][0]["mark"]))),
        ("s01", "#parts", "its score less hero's is +0.00"),
        ("s01", "#parts", "The reference opponents are the built-in hero, bully and crazy."),
        ("s01", "#parts", "It is ="),
        ("s01", "#losses .facts", "does worst against"),
        ("s01", "#losses table", "rule: simultaneous"),
        ("s01", "#losses .replay", "your entry"),
        ("s03", "#faults", "in shoot"),
        ("s05", ".lead", "disqualified: <b>copied</b>"),
        ("s06", ".lead", "No file from you"),
    ] {
        let handle = browser.open(&format!("file://{}", lab.path(format!("pages/{login}.html")).display()));
        browser.tab(&handle).shows(selector, text);
    }
    for (login, section) in [("s03", "#faults"), ("s04", "#files")] {
        let handle = browser.open(&format!("file://{}", lab.path(format!("pages/{login}.html")).display()));
        let mut tab = browser.tab(&handle);
        let mut story = String::new();
        let mut has_blown_up = false;
        for _ in 0..12 {
            tab.click(&format!("{section} .step"));
            story += &tab.text(&format!("{section} .caption"));
            has_blown_up |= tab.eval(&format!("all('{section} [data-outcome=forfeit]').length")) == 1;
        }
        assert_has(&story, "forfeit");
        assert!(has_blown_up, "{story}");
    }
}

#[test]
fn a_report_over_two_rounds_shows_each_students_progress() {
    let lab = ranked_class();
    lab.add(&shooter("s04", "best"), "s04-mine.so");
    lab.add(&shooter("s05", "-1"), "s05-mine.so");
    lab.arena("--tournament class --games 400000 --roster class.csv --out final").succeeds();
    let progress = lab.json("report lab final");
    let [steady, improved, new] = [0, 3, 4].map(|index| &progress["students"][index]);
    assert_eq!((&improved["rounds"][0]["rank"], &improved["rounds"][1]["rank"]), (&json!(4), &json!(1)));
    assert!(improved["ranks_gained"] == 3 && number(&improved["gain"]["interval"][0]) > 0.1);
    assert!(number(&steady["gain"]["difference"]).abs() < 0.01);
    assert_eq!((&new["rounds"][0]["status"], &new["gain"]), (&json!("missing"), &Value::Null));

    lab.write("class.csv", "name,login\n<i>Di</i>,s04\ns,s01\n");
    assert_has(&lab.arena("report lab final --roster class.csv").succeeds().out, "2 students over 2 rounds");
    let mut browser = Browser::start(&lab);
    let handle = browser.open(&format!("file://{}", lab.path("final/progress.html").display()));
    browser.tab(&handle).shows("tbody tr", "<i>Di</i>");
    browser.tab(&handle).shows("tbody tr", "▲ 1");
    assert_has(&browser.tab(&handle).text("tbody b"), "=1");
    assert_eq!(lab.arena("report lab final --top 3").status, Some(2));
}
