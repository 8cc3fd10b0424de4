//! A teacher's term: the class folder, the deadline, the marks and the dispute.

use std::time::Duration;

use serde_json::{Value, json};

use crate::support::compile::{misfit, shooter};
use crate::support::*;

/// Accounts that every Linux has, since a test makes none.
const PEOPLE: [&str; 7] = ["daemon", "bin", "sys", "games", "man", "lp", "mail"];

fn now() -> String {
    jiff::Timestamp::now().strftime("%F %T UTC").to_string()
}

#[test]
#[ignore = "needs root"]
fn a_small_term_with_real_accounts() {
    let lab = Lab::with_accounts(&[]);
    let [teacher, punctual, late, backdater, impostor, crasher, _absent] =
        PEOPLE.map(|name| uzers::get_user_by_name(name).unwrap().uid());
    lab.write("hero.so", std::fs::read(shooter("bin", "best")).unwrap());
    lab.write("crash.so", std::fs::read(misfit("segfaults", "SHOOT", &[])).unwrap());
    let handout = lab.arena_as(teacher, "init term").succeeds();
    assert_has(
        &handout.out,
        &format!(
            "arena new mine --class {} && cd mine\n  arena test\n  arena submit",
            lab.path("term").display()
        ),
    );

    let receipt = lab
        .shell_as(
            punctual,
            "arena new mine --class term --lang c --author bin && cd mine && umask 077 && arena submit",
        )
        .succeeds();
    lab.shell_as(impostor, "cp hero.so term/bin-second.so").succeeds();
    lab.shell_as(crasher, "cp crash.so term/lp.so").succeeds();
    lab.shell_as(backdater, "cp crash.so term/games.so").succeeds();
    lab.shell_as(65534, "cp hero.so term/guest.so").succeeds();
    lab.shell_as(teacher, &format!("echo 'deadline = {}' >>term/arena.toml", now())).succeeds();
    std::thread::sleep(Duration::from_millis(1100));
    lab.shell_as(late, "cp hero.so term/sys.so").succeeds();
    lab.shell_as(backdater, "cp hero.so term/games.so && touch -d 2020-01-01 term/games.so").succeeds();
    for command in ["submit", "submit --withdraw"] {
        lab.shell_as(punctual, &format!("cd mine && arena {command}"))
            .fails(1, "your files stay as they are");
    }
    assert_has(
        &lab.shell_as(punctual, "cd mine && arena submit --late").err,
        "mustn't replace your earlier one",
    );

    for attempt in [
        "ls term/dropbox",
        "cat term/dropbox/*",
        "rm -f term/bin-mine.so",
        "mv term/dropbox term/mine",
        "echo >>term/arena.toml",
        "echo >>term/bin-mine.so",
    ] {
        assert_ne!(lab.shell_as(impostor, attempt).status, Some(0), "{attempt}");
    }
    let hash = receipt.after("sha256").trim();
    assert_eq!(
        lab.shell_as(teacher, &format!("tar -xOf term/dropbox/*{hash}* bin-mine/strategy.c")).succeeds().out,
        lab.read("mine/strategy.c")
    );

    lab.write(
        "class.csv",
        PEOPLE[1..]
            .iter()
            .fold("Name,Login\n".to_owned(), |text, login| text + &format!("Zoë {login},{login}\n")),
    );
    let run =
        lab.arena_as(teacher, "--tournament term --games 20000 --roster class.csv --out lab").succeeds();
    assert_has(&run.err, "nobody isn't on the roster, so guest.so got no mark");
    assert!(lab.read("lab/authors.csv").starts_with("\u{feff}Name,Login,status,"));
    let rows = lab.sheet("lab/authors.csv");
    let column = |name: &str| rows.iter().map(|row| row[name].as_str().unwrap()).collect::<Vec<_>>();
    assert_eq!(column("status"), ["ranked", "late", "late", "ranked", "disqualified", "missing"]);
    assert_eq!(column("file"), ["bin-mine.so", "sys.so", "games.so", "bin-second.so", "lp.so", ""]);
    assert_eq!((column("sha256")[0], column("Name")[0], column("beats_hero")[3]), (hash, "Zoë bin", "tie"));
    for (row, text) in
        [(1, "late: it arrived at 20"), (3, "names bin as the author"), (4, "in shoot"), (5, "no file")]
    {
        assert_has(column("reason")[row], text);
    }
    assert_has(&lab.arena_as(teacher, "explain lab games").succeeds().out, "games.so was left out");
    lab.arena_as(teacher, "verify lab").succeeds();
    assert_has(&lab.arena_as(teacher, "explain lab mail").succeeds().out, "mail: missing");
    let evidence = lab.arena_as(teacher, "explain lab lp").succeeds();
    assert_has(evidence.after("see it"), "lab/entries/");
    assert_has(&lab.shell_as(teacher, evidence.after("see it")).out, "forfeited");

    lab.write("class.csv", "login,until\nsys,2999-01-01\ngames,\n");
    lab.arena_as(teacher, "tournament --like lab --roster class.csv --deadline-column until")
        .fails(1, "sys.so was left out as late");
    let extended = lab
        .arena_as(teacher, "--tournament term --games 100 --roster class.csv --deadline-column until")
        .succeeds();
    lab.shell_as(
        teacher,
        &format!("{} --out lab && arena tournament --out lab --resume", extended.after("Same again: ")),
    )
    .succeeds();
    assert_eq!(
        lab.sheet("lab/authors.csv").iter().map(|row| row["status"].clone()).collect::<Vec<_>>(),
        ["ranked", "late"]
    );
}

#[test]
#[ignore = "needs root"]
fn init_keeps_others_out_and_says_what_keeps_students_out() {
    let lab = Lab::with_accounts(&[]);
    lab.shell("mkdir -m 700 home && mkdir work && touch work/thesis.tex").succeeds();
    assert_has(
        &lab.arena("init home/class").succeeds().err,
        &format!("chmod o+x {}", lab.path("home").display()),
    );
    lab.arena("init work").fails(1, "holds thesis.tex");
    lab.arena("init other --group no-such-group").fails(1, "there is no group");
    lab.arena("init other --deadline 03/04/2027").fails(2, "ambiguous");
    lab.arena("init term --group 4242 --deadline '1.3.2027 17:00'").succeeds();
    assert_has(&lab.arena("init term --deadline 2031-01-01").succeeds().err, "were not applied");
    lab.shell_as(4242, "touch term/a.so term/sparring/a.so term/dropbox/a && ! ls term/dropbox").succeeds();
    lab.shell_as(4243, "! touch term/b.so && ! ls term").succeeds();
    assert_has(&lab.arena("list term").succeeds().err, "deadline = '2027-03-01 17:00:59 +00:00'");
}

/// A class whose files the teacher has collected, so that the declared authors count.
fn collected() -> Lab {
    let lab = Lab::with(&["crazy"]);
    for (author, name, target) in [("s01", "hero", "best"), ("s01", "quiet", "-1"), ("S02", "bully", "worst")]
    {
        lab.add(&shooter(author, target), format!("{author}-{name}.so"));
    }
    lab.write("class/s03-empty.so", "");
    lab
}

#[test]
fn each_author_has_their_best_entry_and_a_score_that_no_classmate_changes() {
    let lab = collected();
    let run = "--tournament class --rule random --bullets unlimited --games 1e6 --seed 1 --out lab";
    lab.arena(run).succeeds();
    let rows = lab.sheet("lab/authors.csv");
    let cells = |row: &Value| json!([row["login"], row["status"], row["entry"], row["beats_hero"]]);
    assert_eq!(
        rows.iter().map(cells).collect::<Value>(),
        json!([
            ["s01", "ranked", "s01-hero", "tie"],
            ["s02", "ranked", "S02-bully", "no"],
            ["s03", "refused", "", ""]
        ])
    );
    // A hero that meets two of hero, bully and crazy in random order survives 0.3655.
    assert!((rows[0]["panel_score"].as_str().unwrap().parse::<f64>().unwrap() - 0.3655).abs() < 0.005);
    lab.arena(&format!("{run} --sparring")).succeeds();
    let again = lab.sheet("lab/authors.csv");
    assert!(again[0]["panel_score"] == rows[0]["panel_score"] && again[0]["score"] != rows[0]["score"]);
}

#[test]
fn a_roster_as_spreadsheets_save_it_gives_the_same_marks() {
    let lab = collected();
    let marks = |roster: &[u8]| {
        lab.write("class.csv", roster);
        lab.arena("--tournament class --games 1000 --seed 1 --roster class.csv --out lab").succeeds();
        lab.read("lab/authors.csv").to_lowercase()
    };
    let clean = "name,login\n\"Ünal, A\",s01\n=B,s02\nC,s04\n";
    let expected = marks(clean.as_bytes());
    assert_has(&expected, "\n'=b,s02,ranked");
    let utf16: Vec<u8> = "\u{feff}name\tlogin\r\nÜnal, A\ts01\r\n=B\ts02\r\nC\ts04\r\n"
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();
    for roster in [
        "\u{feff}Name;LOGIN;;\r\nÜnal, A;S01;;\r\n;;;\r\n=B ; s02\r\n\r\nC;s04".as_bytes(),
        b"sep=;\nname;login\n\xdcnal, A;s01\n=B;s02\nC;s04\n",
        &utf16,
        format!("Class list, winter term\n\n{clean}").as_bytes(),
    ] {
        assert_eq!(marks(roster), expected);
    }
    lab.write("class.csv", "name,handle\nA,s01\nTotal,\n");
    lab.arena("--tournament class --roster class.csv --out lab").fails(1, "--login-column");
    lab.arena("--tournament class --games 100 --roster class.csv --login-column Handle --out lab").succeeds();
    assert_eq!(
        lab.sheet("lab/authors.csv").iter().map(|row| row["status"].clone()).collect::<Vec<_>>(),
        ["ranked", ""]
    );
}

#[test]
fn explain_shows_the_evidence_and_games_that_were_really_lost() {
    let lab = collected();
    lab.arena("--tournament class --games 100000 --seed 1 --out lab").succeeds();
    let shown = lab.arena("explain lab S02").succeeds();
    for text in
        ["s02: ranked", "S02-bully.so", "arrived", "by rule", "by seat", "faults", "which is a clear gap"]
    {
        assert_has(&shown.out, text);
    }
    let replays: Vec<&str> =
        shown.out.lines().filter_map(|line| line.find("arena replay").map(|at| &line[at..])).collect();
    assert_eq!(replays.len(), 3);
    for command in replays {
        let game = lab.shell(&format!("{command} --format json")).json();
        assert!(items(&game["seats"]).iter().any(|seat| seat["name"] == "S02-bully" && seat["score"] == 0.0));
    }
    lab.arena("explain lab s02-buly").fails(1, "did you mean S02-bully?");
}

#[test]
fn verify_confirms_untouched_results_and_names_each_change() {
    let lab = collected();
    lab.shell("arena --tournament class --precision 1 --separate-authors --seed 1 --out lab && rm -r class")
        .succeeds();
    assert_has(&lab.arena("verify lab").succeeds().out, "Confirmed");
    let results = lab.read_json("lab/results.json");
    let copy = "rm -rf copy && cp -r lab copy";
    for (change, cause) in [
        (
            format!(
                "sed -i 's/\"score\": {}/\"score\": 0.9/' copy/results.json",
                standing(&results, "S02-bully")["score"]
            ),
            "results.json was changed: under standings S02-bully score, it has 0.9",
        ),
        (
            format!("echo >>copy/entries/{}.so", results["entries"][0]["sha256"].as_str().unwrap()),
            "S02-bully's kept file",
        ),
        ("rm copy/run.json".into(), "authors.csv can't be checked"),
        ("rm copy/authors.csv".into(), "authors.csv is missing"),
        ("sed -i s/ranked/late/ copy/authors.csv".into(), "authors.csv was changed"),
        ("sed -i 2s/^1,/2,/ copy/standings.csv".into(), "standings.csv was changed"),
    ] {
        lab.shell(&format!("{copy} && {change} && arena verify copy")).fails(1, cause);
    }

    lab.add(&shooter("A", "((unsigned long)&calls >> 12) >> calls % 24 & 1 ? best : -1"), "fickle.so");
    lab.arena("--tournament class hero bully --games 10000 --out lab").succeeds();
    lab.arena("verify lab").fails(1, "fickle no longer plays the same");
}

#[test]
fn the_last_five_runs_are_kept_without_their_files() {
    let lab = collected();
    let runs: Vec<Ran> = (1..=7)
        .map(|seed| lab.arena(&format!("--tournament class --games 100 --seed {seed}")).succeeds())
        .collect();
    let folders: Vec<&str> = runs.iter().map(|run| run.after("last five runs: ")).collect();
    assert_eq!(
        folders.iter().map(|folder| lab.path(folder).exists()).collect::<Vec<_>>(),
        [false, false, true, true, true, true, true]
    );
    assert_eq!(lab.read_json(&format!("{}/results.json", folders[2]))["seed"], "3");
    assert_eq!(lab.shell(&format!("ls {}", folders[2])).out, "results.json\nrun.json\n");
    lab.arena(&format!("verify {} --field class", folders[2])).succeeds();
    assert_has(&lab.arena(&format!("explain {} s01 --field class", folders[2])).succeeds().out, "lost games");
}

#[test]
fn the_teachers_guide_and_the_handout_work() {
    let lab = Lab::new().installed();
    let group = rustix::process::getegid().as_raw().to_string();
    lab.write("class.csv", "name,login\nA,s07\nB,s08\n");
    lab.write("rubric.toml", &Lab::blocks_of("teacher.md", "toml")[0]);
    // The guide's steps come before and after the students hand in.
    let page = |name: &str| Lab::commands_of(name).replace("/srv/class", lab.path("term").to_str().unwrap());
    let guide = page("teacher.md");
    // `rubric.rs` follows the part on course platforms.
    let guide = guide[guide.find("arena init").unwrap()..]
        .replace("--group students", &format!("--group {group}"))
        .replace("2027-03-01", "2999-03-01");
    let (before, after) = guide.split_at(guide.find("arena list").unwrap());
    let handout = page("handout.md").replace("arena new mine", "arena new mine --lang c --author s07");
    let ran = lab.shell(&format!("set -e\n{before}\n({handout})\n{after}")).succeeds();
    ["is ready.", "You would be", "Confirmed", "s07: ranked", "s07-mine/strategy.c"]
        .iter()
        .for_each(|text| assert_has(&ran.out, text));
    assert_eq!(
        lab.sheet("lab/authors.csv").iter().map(|row| row["status"].clone()).collect::<Vec<_>>(),
        ["ranked", "missing"]
    );
}
