//! What a release stored opens in every later one. `tests/stored/` has a sample from each; never edit one.
//! `tests/store-samples` writes them, and shows what each student handed in.

use std::fs;
use std::path::PathBuf;

use serde_json::{Value, json};

use crate::rubric::summary;
use crate::support::class_server::{ClassServer, TEACHER};
use crate::support::transcript::json_difference;
use crate::support::*;

const MARKS: &str = "marks lab --roster roster.csv --rubric rubric.toml";

fn releases() -> Vec<PathBuf> {
    let found = fs::read_dir(repository().join("arena/tests/stored")).unwrap();
    found.map(|release| release.unwrap().path()).collect()
}

/// For each release since 1.1.0, a lab with a copy of its sample of this name.
fn samples(name: &str, new_lab: fn() -> Lab) -> Vec<Lab> {
    let copy = |release: PathBuf| {
        let lab = new_lab();
        lab.shell(&format!("cp -r {:?}/* .", release.join(name))).succeeds();
        lab
    };
    let labs: Vec<_> =
        releases().into_iter().filter(|release| !release.ends_with("1.0.0")).map(copy).collect();
    assert!(!labs.is_empty());
    labs
}

#[track_caller]
fn assert_keeps(found: &Value, stored: &Value) {
    assert_eq!(json_difference("", found, stored), None);
}

#[test]
fn this_version_has_its_samples() {
    let version = env!("CARGO_PKG_VERSION");
    assert!(releases().iter().any(|release| release.ends_with(version)), "run arena/tests/store-samples");
    for release in releases() {
        let record: Value =
            serde_json::from_slice(&fs::read(release.join("truel/run.json")).unwrap()).unwrap();
        assert!(release.ends_with(record["arena"].as_str().unwrap()), "another version wrote {release:?}");
    }
}

#[test]
fn each_stored_format_still_opens_whole() {
    assert!(releases().len() > 1);
    for release in releases() {
        let lab = Lab::new();
        lab.shell(&format!("cp -r {release:?}/* .")).succeeds();
        for game in ["truel", "maze", "duel", "peter"] {
            lab.arena(&format!("verify {game}")).succeeds();
            lab.arena(&format!("report {game}")).succeeds();
            assert_has(&lab.read(&format!("{game}/report.html")), "data-game=");
        }
        assert_has(&lab.read("truel/report.html"), "take over a population");
        assert_has(&lab.arena("explain truel hero").succeeds().out, "lost games");
        let standings = lab.read_json("truel/results.json")["standings"].clone();
        assert_eq!(lab.json("merge shard-1 shard-2")["standings"], standings);
        assert_eq!(lab.json("tournament --resume --out unfinished")["standings"], standings);
        assert_eq!(lab.json("--tournament class --seed 1")["standings"], standings);
    }
}

#[test]
fn a_collected_class_still_gets_its_marks() {
    // By the rubric, the hero gets 4 + 1 + 2 + 3, and its copy two tenths less for two days. The bully doesn't beat crazy
    // and has the middle rank. The last forfeits games.
    let expected = [
        "s01 ranked 10.0",
        "s02 late 8.0",
        "s03 ranked 6.5",
        "s04 refused null",
        "s05 ranked 4.0",
        "s06 disqualified null",
        "s07 disqualified null",
        "s08 missing null",
    ];
    for lab in samples("collected-class", Lab::new) {
        let (results, late) = (lab.read_json("lab/results.json"), lab.read("lab/late.json"));
        lab.arena("verify lab").succeeds();
        let marks = lab.json(&format!("{MARKS} --out again.csv --feedback pages"));
        assert_eq!(summary(&marks), expected);
        assert_has(marks["marks"][5]["reason"].as_str().unwrap(), "copied");
        assert_eq!((lab.read("again.csv"), lab.read("lab/late.json")), (lab.read("marks.csv"), late));
        assert_has(&lab.read("pages/s05.html"), "IndexError");

        // The ledger and the settings still pick the same entries.
        let again = lab.json("--tournament class --roster roster.csv --seed 1 --games 9000");
        assert_keeps(&again["standings"], &results["standings"]);
        assert_has(reason(&again, "s04-mine.py"), "syntax error");

        assert_eq!(lab.read_json("look/results.json")["sharing"]["slow"], json!(["s03-Bully"]));
        lab.shell("arena verify look && arena report look").succeeds();
        assert_has(&lab.read("look/report.html"), ">slow</span>");

        // The ledger remembers an --assign, and the number of the newer upload, which an older one doesn't replace.
        let ledger = lab.read_json("class/ledger.json");
        let download = "mkdir download; cp class/s05-nameless.py download/nameless.py; \
                        cp class/replaced/* download/studentone_3101_201_mine.py";
        lab.shell(download).succeeds();
        let collected = lab.arena("collect download class --roster roster.csv").succeeds();
        assert_keeps(&lab.read_json("class/ledger.json"), &ledger);
        assert!(!collected.out.contains(" nameless.py"), "{}", collected.out);

        // The records alone are enough.
        lab.shell("rm -r class lab/entries").succeeds();
        assert_eq!(summary(&lab.json(MARKS)), expected);
    }
    // Only the first searches as alphabeta does.
    for lab in samples("duel-class", Lab::new) {
        assert_eq!(summary(&lab.json(MARKS)), ["s01 ranked 6.0", "s02 ranked 4.0"]);
    }
}

#[test]
fn the_runs_of_a_teachers_game_still_open_whole() {
    for lab in samples("teachers-game", Lab::new) {
        let standings = lab.read_json("lab/results.json")["standings"].clone();
        assert_keeps(&lab.json("--tournament class --seed 1")["standings"], &standings);
        let project = lab.read("project/arena-project.toml");
        lab.write(
            "project/arena-project.toml",
            project.replace("/srv/teachers-game", lab.path("").to_str().unwrap()),
        );
        assert_has(&lab.shell("cd project && arena play . last --seed 1").succeeds().out, " pays ");

        // Each folder has its own copy of the rules.
        lab.shell("rm -r class").succeeds();
        for command in [
            "merge shard-1 shard-2",
            "tournament --resume --out unfinished",
            "tournament --like snapshot --games 3000",
        ] {
            assert_keeps(&lab.json(command)["standings"], &standings);
        }
        lab.shell("arena verify lab && arena report lab").succeeds();
        assert_has(&lab.read("lab/report.html"), "beans");
    }
}

/// Checks that a student's page has each version as its files have it. It returns how many there are.
fn assert_shows_versions(lab: &Lab, server: &ClassServer, login: &str) -> usize {
    let listed = server.get(login, "me")["versions"].clone();
    for version in items(&listed) {
        let id = version["id"].as_str().unwrap();
        let files = format!("stored/server/students/{login}/{id}");
        let mut record = lab.read_json(&format!("{files}.json"));
        let shown = server.details(login, version);
        if record["status"] == "waiting" {
            assert_eq!(shown["status"], "refused");
            assert_has(shown["message"].as_str().unwrap(), "absent");
            continue;
        }
        let unshown = ["format", "number", "bytes", "plugin", "has_follow_up"];
        record.as_object_mut().unwrap().retain(|key, _| !unshown.contains(&key.as_str()));
        // The page makes a sentence of each opponent.
        if let Some(stored) = record["score"].as_object_mut().and_then(|score| score.remove("opponents")) {
            let told = shown["score"]["opponents"].to_string();
            items(&stored).iter().for_each(|opponent| assert_has(&told, opponent["how"].as_str().unwrap()));
        }
        assert_keeps(&shown, &record);
        assert_keeps(&shown, &lab.read_json(&format!("{files}.details")));
        if record["file"].as_str().unwrap().ends_with(".py") {
            let upload = server.ask(login, "GET", &format!("versions/{id}/file"), "");
            assert_eq!(upload.body, lab.read(&format!("{files}.upload")));
        }
    }
    items(&listed).len()
}

#[test]
#[ignore = "needs Landlock"]
fn a_server_goes_on_from_a_stored_folder() {
    for lab in samples("served-class", Lab::new) {
        lab.shell(
            "cp -r served stored; arena verify served/server/results && arena report served/server/results",
        )
        .succeeds();
        let (links, people) = (lab.read("links.csv"), lab.read_json("stored/server/links.json"));
        let server = ClassServer::with_flags(&lab, free_port(), "--url https://example.org/arena");
        assert_eq!((lab.read("links.csv"), &server.token(TEACHER).into()), (links, &people["teacher"]));

        let logins = ["s01", "s02", "s03", "s04", "s05"];
        assert_eq!(logins.map(|login| assert_shows_versions(&lab, &server, login)), [3, 2, 1, 1, 0]);
        let pages = logins.map(|login| server.get(login, "me"));
        for (login, page) in logins.iter().zip(&pages) {
            assert_eq!(page["board_name"], people["students"][login]["alias"]);
            assert_eq!(page["is_extended"], *login == "s04");
        }
        let of_versions = |page: &Value, key: &str| {
            Value::from_iter(items(&page["versions"]).iter().map(|own| own[key].clone()))
        };
        assert_eq!(of_versions(&pages[0], "counts"), json!([true, false, false]));
        assert_eq!(
            [2, 3].map(|index| of_versions(&pages[index], "is_late")),
            [json!([true]), json!([false])]
        );
        assert_eq!(server.get("s01", "draft")["sources"]["python"]["text"], "# Next");
        assert_keeps(&lab.read_json("served/ledger.json"), &lab.read_json("stored/ledger.json"));

        // The folder is in another place now, and its final run is still the current one.
        let stored = lab.read_json("stored/server/final.json");
        let expected = json!({
            "state": "done", "is_outdated": false, "column": "Lab", "total": 10.0, "marks": stored["marks"],
            "rubric": lab.read("stored/server/rubric.toml"),
        });
        assert_keeps(&server.get(TEACHER, "final"), &expected);
        assert_eq!(server.ask(TEACHER, "GET", "final/report", "").status, 200);
        let request = json!({"rubric": expected["rubric"], "column": "Lab", "plays": false});
        assert_eq!(server.ask(TEACHER, "POST", "final", request.to_string()).status, 202);
        let marked =
            server.wait_for(TEACHER, "final", |run| run["state"] == "done" || run["state"] == "failed");
        // All get 6 + 4, and s03 loses a tenth for one day.
        assert_eq!(
            summary(&marked),
            ["s01 ranked 10.0", "s02 ranked 10.0", "s03 late 9.0", "s04 ranked 10.0", "s05 missing null"]
        );
        assert_eq!(server.ask(TEACHER, "GET", "final/sheet", "").body, lab.read("stored/server/marks.csv"));
    }
}

#[test]
#[ignore = "needs root"]
fn a_teacher_still_reads_a_closed_entry_from_the_drop_box() {
    const TEACHER: u32 = 60_001;
    const STUDENT: u32 = 60_002;
    for lab in samples("shared-class", || Lab::with_accounts(&[])) {
        // Git keeps no owners, modes or times. The copy's name has the time of the file that it stands for.
        let restore = format!(
            "cd class; IFS=- read -r seconds nanoseconds _ < <(ls dropbox/*.closed | cut -d . -f 3)
             touch -d \"@$seconds.$(printf %09d $nanoseconds)\" *.py
             chmod 400 *.py; chmod 644 arena.toml dropbox/*; chmod 1733 dropbox
             chown {TEACHER} . arena.toml dropbox; chown {STUDENT} *.py dropbox/*"
        );
        lab.shell(&format!("set -e; {restore}")).succeeds();
        let listing = lab.arena_as(TEACHER, "list class --format json").json();
        assert_eq!(
            (&listing["entries"][0]["name"], &listing["left_out"]),
            (&json!("a-student-mine"), &json!([]))
        );
    }
}
