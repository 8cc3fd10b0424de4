//! `arena replay`, and reading results back.

use crate::support::*;

#[test]
fn the_replayed_games_are_the_ones_that_were_scored() {
    let lab = Lab::with(&["hero", "crazy"]);
    let results = lab.json(
        "tournament class bully --rule random --bullets 2,5 --marksmanship normal --games 24 --out lab",
    );
    lab.shell("rm class/*").succeeds();
    let mut wins = std::collections::HashMap::new();
    for variant in ["random-2", "random-5"] {
        for seating in ["0-1-2", "0-2-1", "1-0-2", "1-2-0", "2-0-1", "2-1-0"] {
            for seat in (1..=2).flat_map(|pass| {
                items(&lab.json(&format!("replay lab {variant}.{seating}.{pass}"))["seats"]).to_vec()
            }) {
                *wins.entry(seat["name"].as_str().unwrap().to_owned()).or_insert(0.0) +=
                    number(&seat["score"]);
            }
        }
    }
    assert!(
        wins.iter().all(|(name, wins)| wins / 24.0 == number(&standing(&results, name)["score"])),
        "{wins:?}"
    );
    assert_has(&lab.arena("replay lab/results.json random-2.0-1-2.1").out, "by lot, with 2 bullets each");
}

#[test]
fn damaged_results_and_wrong_ids_get_a_cause() {
    let lab = Lab::with(&SHIPPED[..3]);
    lab.json("tournament class --games 1 --out lab");
    for id in [
        "fixed-3.0-1-3.1",
        "fixed-3.0-1-1.1",
        "fixed-4.0-1-2.1",
        "fixed-3.0-1-2.0",
        "fixed-3.0-1-2.2",
        "fixed-3.0-1.1",
    ] {
        lab.arena(&format!("replay lab {id}")).fails(2, "is no game of these results");
    }
    lab.arena("replay class fixed-3.0-1-2.1").fails(1, "give the folder that --out wrote");
    lab.shell("for file in lab/entries/*; do echo >> $file; done").succeeds();
    lab.arena("replay lab fixed-3.0-1-2.1").fails(1, "was changed");
    lab.arena("replay lab fixed-3.0-1-2.1 --field class").succeeds();

    let whole = lab.read("lab/results.json");
    for (text, cause) in [
        (&whole[..900], "is cut short"),
        (&*whole.replace("\"format\": 1", "\"format\": 2"), "update the arena"),
        ("[]", "is damaged"),
    ] {
        lab.write("lab/results.json", text);
        lab.arena("replay lab fixed-3.0-1-2.1").fails(1, cause);
    }
}

#[test]
fn a_game_that_no_longer_goes_as_recorded_is_named() {
    let lab = Lab::with(&["hero", "bully"]);
    lab.write("switch", "");
    let habit = format!("SHOOT=if (mine < 0.003 && access({:?}, F_OK) == 0) abort()", lab.path("switch"));
    lab.add(&compile::untidy(&[&habit]), "x.so");
    let results = lab.json("tournament class --games 4000 --max-crashes 99 --out lab");
    std::fs::remove_file(lab.path("switch")).unwrap();
    let ran = lab.arena(&format!("replay lab {}", results["faults"][0]["game_id"])).succeeds();
    assert_has(&ran.err, "no longer goes as it was recorded");
}
