//! `arena check`.

use crate::support::*;

fn check(plugin: &std::path::Path, flags: &str) -> (Lab, Ran) {
    let lab = Lab::new();
    lab.add(plugin, "x.so");
    let ran = lab.arena(&format!("check class/x.so {flags}"));
    (lab, ran)
}

#[test]
fn the_shipped_strategies_have_no_findings() {
    let lab = Lab::with(&SHIPPED);
    assert_eq!(
        lab.shell("arena check class/*.so").succeeds().out.matches("passes: nothing was wrong").count(),
        6
    );
}

#[test]
fn each_slip_is_a_warning_with_an_example_and_a_fix() {
    for (target, finding, in_replay) in [
        (
            "truel_bullets_left(game, me) == 1 && mine == 0 ? me : best",
            "shoots itself",
            "x aims at its own seat",
        ),
        ("(me + 1) % 3", "shoots at the dead", "x wastes a bullet on"),
        ("me == 2 ? 3 : best", "shoots at a seat that doesn't exist", "Seat 2: x"),
        ("calls % 2 ? first : last", "keeps state between games", "x"),
        ("rand() % 2 ? first : last", "keeps state between games", "x"),
        (
            "({ long getrandom(void *, size_t, unsigned); char luck; getrandom(&luck, 1, 0); luck & 1 ? first : last; })",
            "randomness of its own",
            "x",
        ),
    ] {
        let (lab, ran) = check(&compile::shooter("A", target), "");
        let ran = ran.succeeds();
        for text in ["with 1 warning", finding, "example: ", "fix:  "] {
            assert_has(&ran.out, text);
        }
        assert_has(&lab.shell(ran.after("see it:  ")).succeeds().out, in_replay);
    }
    assert_has(&check(&compile::plugin("shooter.c", &["-O0"]), "").1.succeeds().out, "is a debug build");
}

#[test]
fn a_call_near_its_limit_is_a_warning() {
    // It counts CPU time, as the limit does, so the machine's speed doesn't matter.
    let target = "({ long clock(void); while (calls == 9 && clock() < 700000) {} best; })";
    assert_has(
        &check(&compile::shooter("A", target), "").1.succeeds().out,
        "within half of the limit on the time for one call",
    );
}

#[test]
fn a_fault_on_any_edge_fails() {
    for edge in [
        "mine == 0",
        "mine == 1",
        "both && truel_marksmanship(game, low) == truel_marksmanship(game, high)",
        "truel_bullets_left(game, me) > 50",
        "!both && me == 2 && truel_is_simultaneous(game)",
    ] {
        let (lab, ran) = check(&compile::shooter("A", &format!("({edge}) ? *(volatile int *)0 : best")), "");
        assert_eq!(
            (ran.status, ran.after("fault: ")),
            (Some(1), "segmentation fault in shoot (a bad pointer or index)"),
            "{edge}"
        );
        assert_has(&lab.shell(ran.after("see it:  ")).out, "forfeited: segmentation fault");
    }
}

#[test]
fn each_kind_of_panic_is_reported_once() {
    let (_, ran) = check(&compile::rust("panicky", "plugin-api", ""), "--format json");
    let report: serde_json::Value = serde_json::from_str(&ran.out).unwrap();
    let findings = items(&report["entries"][0]["findings"]);
    assert_eq!((ran.status, findings.len()), (Some(1), 2), "{report}");
    assert_has(findings[0]["what"].as_str().unwrap(), "src/lib.rs:17: index out of bounds");
}

#[test]
fn a_file_that_would_be_left_out_fails() {
    for (plugin, cause) in [
        (compile::source("avenger.c"), "a text file"),
        (compile::misfit("exits", "LOADING", &[]), "called exit(3) while loading"),
    ] {
        let (_, ran) = check(&plugin, "");
        assert_eq!(ran.status, Some(1));
        assert_has(ran.after("would be left out: "), cause);
    }
}
