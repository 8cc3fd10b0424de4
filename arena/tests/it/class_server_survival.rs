//! The class server after `kill -9`, on a full disk, and on a machine that has lost its compiler.

use std::fs;
use std::io::Write;
use std::process::Stdio;
use std::time::Duration;

use serde_json::{Value, json};

use crate::support::class_server::{ClassServer, IN_C, TEACHER, sound};
use crate::support::{ARENA, Lab, assert_has, children, eventually, free_port, items, process_status};

/// Asserts that the server still has the very bytes of each receipt, and accepts them.
fn assert_all_hold(server: &ClassServer<'_>, receipts: &[(&str, String, Value)]) {
    for (who, source, receipt) in receipts {
        let version = server.verdict(who, receipt);
        assert_eq!(
            [&version["status"], &version["arrived"], &version["sha256"]],
            [&"accepted".into(), &receipt["arrived"], &receipt["sha256"]]
        );
        assert_eq!(
            &server.ask(who, "GET", &format!("versions/{}/file", receipt["id"].as_str().unwrap()), "").body,
            source
        );
    }
}

#[test]
#[ignore = "needs Landlock"]
fn every_receipt_holds_wherever_the_server_is_killed() {
    let lab = Lab::new();
    let mut server = ClassServer::start(&lab, IN_C);
    let (links, teachers) = (lab.read("links.csv"), server.teachers_link.clone());
    assert_eq!(server.ask("s01", "PUT", "draft", "{\"text\": \"é\"}").status, 204);
    let mut receipts = Vec::new();
    for (number, pause) in [0, 2, 20, 60, 120, 250, 400, 0].into_iter().enumerate() {
        let who = ["s01", "s02", "s03"][number % 3];
        receipts.push((
            who,
            sound(number),
            server.upload(who, "submissions", "a.c", sound(number)).json(202),
        ));
        let mut half = server.begin_as("s04", "POST", "submissions", 1000);
        half.write_all(b"--").unwrap();
        std::thread::sleep(Duration::from_millis(pause));
        let helpers = children(server.child.id());
        server = server.restart(|| {
            eventually(|| {
                helpers
                    .iter()
                    .all(|&pid| process_status(pid).is_none_or(|fields| fields[0] == "Z"))
                    .then_some(())
            });
        });
    }
    assert_all_hold(&server, &receipts);
    assert_eq!((lab.read("links.csv"), &server.teachers_link), (links, &teachers));
    assert_eq!(
        (server.get("s01", "draft"), &server.get("s04", "me")["versions"]),
        (json!({"text": "é"}), &json!([]))
    );

    // The folder and the ledger follow from the records, whatever state they were left in.
    let current = || {
        let ledger = lab.read_json("served/ledger.json");
        let lines = items(&ledger["files"]).iter().filter(|line| line["replaced"] != true);
        lines
            .map(|line| {
                (
                    line["from"].as_str().unwrap().to_owned(),
                    fs::read(lab.path("served").join(line["file"].as_str().unwrap())).unwrap(),
                )
            })
            .collect::<Vec<_>>()
    };
    let before = current();
    assert_eq!(
        before.iter().map(|(from, _)| from.clone()).collect::<Vec<_>>(),
        [6, 7, 5].map(|last| format!("server/{}", receipts[last].2["id"].as_str().unwrap()))
    );
    let request = json!({"rubric": "plays = 3", "plays": true}).to_string();
    assert_eq!(server.ask(TEACHER, "POST", "final", request).status, 202);
    let server = server.restart(|| {
        drop(lab.shell("rm served/ledger.json served/s01.so && echo >> served/s02.so").succeeds())
    });
    assert!(current() == before);
    assert_eq!(server.wait_for(TEACHER, "final", |run| run["state"] == "done")["marks"][2]["mark"], 3.0);
    let server =
        server.restart(|| drop(lab.shell("rm served/s03.so served/server/students/s03/*.plugin").succeeds()));
    assert_all_hold(&server, &receipts);
    assert!(current() == before);
}

#[test]
#[ignore = "needs Landlock"]
fn work_waits_for_a_broken_compiler_and_counts_from_its_arrival() {
    let lab = Lab::new();
    let server = ClassServer::start(&lab, IN_C);
    // A mistake in the settings holds nobody up.
    lab.write("served/arena.toml", "gamez = 1");
    server.wait_for(TEACHER, "teacher", |class| !items(&class["problems"]).is_empty());
    assert_eq!(server.submit("s02", "a.c", sound(2))["status"], "accepted");
    lab.write("served/arena.toml", IN_C);
    server.wait_for(TEACHER, "teacher", |class| items(&class["problems"]).is_empty());

    lab.write("bin/cc", "#!/bin/sh\necho broken >&2; exit 1\n");
    lab.chmod("bin/cc", 0o755);
    let receipt = server.upload("s01", "submissions", "a.c", sound(1)).json(202);
    let class = server.wait_for(TEACHER, "teacher", |class| !items(&class["problems"]).is_empty());
    assert_has(class["problems"][0].as_str().unwrap(), "Work of s01 has to wait");
    assert_eq!(server.get("s01", "me")["versions"][0]["status"], "waiting");
    assert_has(&lab.arena("list served").err, "hasn't yet checked the last work of s01");

    // A final run tries it once more, and then goes on with a warning.
    let request = json!({"rubric": "plays = 3", "plays": true}).to_string();
    assert_eq!(server.ask(TEACHER, "POST", "final", request).status, 202);
    let run = server.wait_for(TEACHER, "final", |run| run["state"] == "done");
    assert!(run["is_outdated"] == true && run["warnings"].to_string().contains("last work of s01"), "{run}");

    let arrived: jiff::Timestamp = receipt["arrived"].as_str().unwrap().parse().unwrap();
    eventually(|| (jiff::Timestamp::now().as_second() > arrived.as_second()).then_some(()));
    let server = server.restart(|| {
        fs::remove_file(lab.path("bin/cc")).unwrap();
        lab.write("served/arena.toml", format!("{IN_C}deadline = \"{arrived}\""));
    });
    let version = server.verdict("s01", &receipt);
    assert_eq!([&version["counts"], &version["is_late"]], [true, false]);
    assert_eq!(server.upload("s01", "submissions", "a.c", sound(3)).status, 403);
}

#[test]
#[ignore = "needs root and Landlock"]
fn a_full_disk_gives_no_receipt_and_costs_none() {
    let lab = Lab::new();
    // This process keeps a small disk that only it and the server see, for as long as its input is open.
    let mount = "mkdir served && mount -t tmpfs -o size=24m none served && echo \"$0\" > served/arena.toml && touch mounted && exec cat";
    let mut keeper = lab.program("unshare");
    let mut keeper = keeper.args(["--mount", "sh", "-c", mount, IN_C]).stdin(Stdio::piped()).spawn().unwrap();
    eventually(|| lab.path("mounted").exists().then_some(()));
    fs::remove_file(lab.path("bin/arena")).unwrap();
    let enter = format!("nsenter --mount --target {} env -C {:?}", keeper.id(), lab.path(""));
    lab.write("bin/arena", format!("#!/bin/sh\nexec {enter} {ARENA:?} \"$@\"\n"));
    lab.chmod("bin/arena", 0o755);
    let fill = |free: u64| {
        lab.shell(&format!(
            "{enter} sh -c 'cat /dev/zero >> served/.filler; truncate -s -{free} served/.filler'"
        ))
    };

    let server = ClassServer::with_flags(&lab, free_port(), "");
    let mut receipts =
        vec![("s01", sound(1), server.upload("s01", "submissions", "a.c", sound(1)).json(202))];
    server.details("s01", &receipts[0].2);
    // There is room for an upload, and none to build it.
    fill(16 << 10);
    receipts.push(("s02", sound(2), server.upload("s02", "submissions", "a.c", sound(2)).json(202)));
    server.wait_for(TEACHER, "teacher", |class| !items(&class["problems"]).is_empty());
    fill(0);
    let refusal = server.upload("s01", "submissions", "a.c", sound(3) + &" ".repeat(1 << 20)).json(507);
    assert_has(refusal["error"].as_str().unwrap(), "nothing was done");

    let server = server.restart(|| drop(fill(0)));
    assert_eq!(items(&server.get("s01", "me")["versions"]).len(), 1);
    assert_eq!(server.get("s02", "me")["versions"][0]["status"], "waiting");
    lab.shell(&format!("{enter} rm served/.filler")).succeeds();
    assert_all_hold(&server, &receipts);
    assert_eq!(items(&lab.json("--tournament served")["left_out"]).len(), 0);
    drop((server, keeper.stdin.take()));
    keeper.wait().unwrap();
}
