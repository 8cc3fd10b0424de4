//! `arena compare`.

use crate::support::*;

/// Only hero, bully and crazy are opponents.
const OPPONENTS: &str = "--exclude pacifist --exclude gardner --exclude retaliator --bullets unlimited";

#[test]
fn equal_strategies_are_seldom_told_apart() {
    let lab = Lab::new();
    lab.add(&compile::shooter("A", "arena_random(rng) < 0.5 ? last : first"), "../mirror.so");
    let runs = (1..=100).map(|seed| {
        lab.json(&format!("compare crazy mirror.so --field class --precision 1 --jobs 1 --seed {seed}"))
    });
    let claims =
        runs.filter(|compared| compared["verdict"] != "no_difference" || !covers(compared, 0.0)).count();
    assert!(claims <= 5, "{claims} of 100");
}

#[test]
fn a_known_difference_is_found_with_its_sign_and_its_rule() {
    // Against two of hero, bully and crazy in random order, hero scores 0.3655 and gardner 0.3546.
    let lab = Lab::new();
    let compared = lab.json(&format!("compare gardner hero {OPPONENTS} --rule random --seed 1"));
    assert!(compared["verdict"] == "worse" && covers(&compared, 0.3546 - 0.3655), "{compared}");

    // This one is a gardner for half of those games, and a hero otherwise.
    let target =
        "truel_is_random_sequential(game) && both && mine < truel_marksmanship(game, worst) ? -1 : best";
    lab.add(&compile::shooter("A", target), "../half.so");
    let command = format!("compare hero half.so {OPPONENTS} --rule fixed,random --seed 1");
    assert!(covers(&lab.json(&command), 0.0109 / 2.0));
    let said = lab.arena(&command).succeeds().out;
    assert!(said.starts_with("hero is better than half, by 0."), "{said}");
    assert_has(&said, "hero is clearly better under random.");
}

#[test]
fn the_same_strategy_meets_the_same_dice() {
    let lab = Lab::with(&["crazy"]);
    let compared = lab.json("compare class/crazy.so builtin:crazy --field class");
    assert_eq!((number(&compared["difference"]), &compared["verdict"]), (0.0, &"no_difference".into()));
    assert_has(&lab.arena("compare crazy crazy").out, "There is no difference above 0.1 points");
}

#[test]
fn a_faulty_opponent_is_dropped_and_a_faulty_candidate_is_an_error() {
    let lab = Lab::new();
    lab.add(&compile::misfit("aborts", "SHOOT", &["-DBELOW=0.05"]), "bad.so");
    assert_has(reason(&lab.json("compare hero bully --field class --seed 1"), "bad.so"), "aborted");
    lab.arena("compare hero class/bad.so --field class --seed 1")
        .fails(1, "bad.so is disqualified: aborted in shoot; see it with: arena play");
}
