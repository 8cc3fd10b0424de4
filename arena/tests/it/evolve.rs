//! `evolve`, and entries that behave alike.

use serde_json::json;

use crate::support::compile::shooter;
use crate::support::*;

#[test]
fn the_first_generation_follows_the_replicator_equation() {
    // Three sure shots with one bullet each fire at once. A hero aims at the lower of the other two seats, so seat 2 is
    // safe, seat 0 falls unless both others hold fire, and seat 1 falls if seat 0 is a hero. Nobody's own choice matters.
    let flat = Lab::new().json("evolve hero pacifist hero//as=twin --rule simultaneous --bullets 1 --marksmanship 1,1,1 --games 1000");
    assert!(
        items(&flat["entries"])
            .iter()
            .all(|entry| (number(items(&entry["shares"]).last().unwrap()) - 1.0 / 3.0).abs() < 1e-5),
        "{flat}"
    );

    // Whoever shoots itself never survives, and the other two are alike.
    let lab = Lab::new();
    lab.add(&shooter("A", "me"), "doomed.so");
    let evolved =
        lab.json("evolve class/doomed.so pacifist retaliator --rule simultaneous --games 1000 --out out");
    let first: Vec<_> = items(&evolved["entries"])
        .iter()
        .map(|entry| (entry["name"].as_str().unwrap(), number(&entry["shares"][1])))
        .collect();
    assert_eq!(first, [("pacifist", 0.5), ("retaliator", 0.5), ("doomed", 0.0)]);
    assert_eq!(lab.read_json("out/evolution.json"), evolved);
}

#[test]
fn only_the_best_twelve_take_part() {
    let lab = Lab::new();
    for copy in 0..14 {
        lab.add(&shooter("A", if copy < 12 { "best" } else { "me" }), format!("s{copy}.so"));
    }
    let table = lab.arena("evolve class --games 20000 --seed 1").succeeds().out;
    assert!(
        table.contains("a population of 12 entries") && !table.contains("s12") && !table.contains("s13"),
        "{table}"
    );
}

#[test]
fn entries_that_behave_alike_are_grouped_whatever_their_bytes() {
    let lab = Lab::with(&["hero", "crazy"]);
    for (name, target) in [
        ("a-hero", "best"),
        ("b-quiet", "7"),
        ("c-waits", "both ? -1 : best"),
        ("d-waits", "both ? 99 : first"),
        ("e-nearly-hero", "mine < 0.05 ? worst : best"),
    ] {
        lab.add(&shooter(name, target), format!("{name}.so"));
    }
    let expected = json!([{"names": ["a-hero"], "plays": "hero"}, {"names": ["b-quiet"], "plays": "pacifist"}, {"names": ["c-waits", "d-waits"], "plays": null}]);
    assert_eq!(lab.json("--tournament class --games 100")["alike"], expected);
    assert_has(
        &lab.arena("--tournament class --games 100").out,
        "Plays just as the shipped hero does: a-hero.",
    );
}
