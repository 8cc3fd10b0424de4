//! `solve`, and the two strong strategies.

use serde_json::Value;

use crate::scores::{exact, fraction, rules};
use crate::support::compile::{misfit, shooter};
use crate::support::*;

fn column(solved: &Value, name: &str) -> Vec<Value> {
    items(&solved["seats"]).iter().map(|seat| seat[name].clone()).collect()
}

fn scores(solved: &Value) -> Vec<f64> {
    column(solved, "score").iter().map(number).collect()
}

fn fractions(lab: &Lab, arguments: &str) -> String {
    column(&lab.json(&format!("solve {arguments}")), "exact")
        .iter()
        .map(|text| text.as_str().unwrap())
        .collect::<Vec<_>>()
        .join(" ")
}

const ORDERS: [[usize; 3]; 6] = [[0, 1, 2], [0, 2, 1], [1, 0, 2], [1, 2, 0], [2, 0, 1], [2, 1, 0]];

#[test]
fn every_known_case_comes_out_exactly() {
    let lab = Lab::new();
    for case in exact("games").into_iter().chain(exact("equilibria")) {
        let entries: Vec<String> =
            case["entries"].as_array().into_iter().flatten().map(Value::to_string).collect();
        assert_eq!(
            column(&lab.json(&format!("solve {} {}", entries.join(" "), rules(&case))), "exact"),
            items(&case["survival"]),
            "{case}"
        );
    }
}

#[test]
fn integrals_give_the_known_tournament_scores() {
    let lab = Lab::new();
    let names = ["hero", "bully", "crazy"];
    for case in exact("tournaments") {
        let mut means = [0.0; 3];
        for order in ORDERS {
            let solved =
                lab.json(&format!("solve {} {}", order.map(|entry| names[entry]).join(" "), rules(&case)));
            assert_eq!(column(&solved, "exact"), [Value::Null, Value::Null, Value::Null]);
            order.iter().zip(scores(&solved)).for_each(|(&entry, score)| means[entry] += score / 6.0);
        }
        assert!(
            names.iter().zip(means).all(|(name, mean)| (mean - number(&case["scores"][name])).abs() < 1e-6),
            "{case}: {means:?}"
        );
    }
}

#[test]
fn the_classic_puzzles() {
    let lab = Lab::new();
    let gardners = "gardner gardner gardner";
    let heroes = "hero hero hero";
    for (players, flags, survival) in [
        (&[gardners, ""][..], "1/3,2/3,1", "25/63 8/21 2/9"),
        (&[heroes], "1/3,2/3,1", "59/189 34/63 4/27"),
        (&["bully hero hero"], "1/3,2/3,1", "50/189 16/63 13/27"),
        (&[gardners, ""], "0.3,1,0.5", "3/10 7/10 0"),
        (&[gardners, ""], "35/280,72/280,90/280", "1/3 1/3 1/3"),
        (&[heroes, "--no-air"], "1,0.8,0.5 --rule random", "20/69 8/23 25/69"),
        (&["crazy crazy crazy"], "1,1,1 --rule simultaneous --bullets 1", "1/4 1/4 1/4"),
    ] {
        players.iter().for_each(|players| {
            assert_eq!(fractions(&lab, &format!("{players} --marksmanship {flags}")), survival)
        });
    }
    for players in [gardners, ""] {
        let mut by_lot = [0.0; 3];
        for order in ORDERS {
            let solved = lab.json(&format!(
                "solve {players} --marksmanship {}",
                order.map(|who| ["1", "0.8", "0.5"][who]).join(",")
            ));
            order
                .iter()
                .zip(column(&solved, "exact"))
                .for_each(|(&who, exact)| by_lot[who] += fraction(&exact) / 6.0);
        }
        assert!(
            by_lot
                .iter()
                .zip([3.0 / 10.0, 8.0 / 45.0, 47.0 / 90.0])
                .all(|(ours, known)| (ours - known).abs() < 1e-12)
        );
    }
    assert!(fractions(&lab, &format!("{gardners} --marksmanship 1/4,3/10,1")).starts_with("253/760 "));
    let two = lab.arena("solve --marksmanship 0.6,0.6,0.9").succeeds().out;
    ["5/28", "305/448", "Another equilibrium gives ", "if everyone holds fire"]
        .iter()
        .for_each(|text| assert_has(&two, text));
    assert_has(
        &lab.arena("solve --marksmanship 1/3,2/3,1").out,
        "all three alive, seat 0 to shoot:  fire in the air",
    );
    let worst_holds_fire = number(&lab.json("solve")["play_by_rank"][2][2]);
    assert!((worst_holds_fire - 0.79).abs() < 0.015, "{worst_holds_fire}");
}

#[test]
fn it_agrees_with_simulation_on_random_settings() {
    let lab = Lab::new();
    let mut rng = plugin_api::Rng::new(8);
    let games = 40_000.0;
    for trial in 0..72 {
        let skill = [(); 3].map(|()| (rng.below(11) as f64 / 10.0).to_string()).join(",");
        let skill = [&skill, &skill, "uniform", &skill, &skill, &skill, "normal"][trial % 7];
        let flags = format!(
            "--rule {} --bullets {} --marksmanship {skill}",
            ["fixed", "random", "simultaneous"][trial % 3],
            ["1", "2", "3", "unlimited"][rng.below(4)]
        );
        let players = [(); 3].map(|()| SHIPPED[rng.below(6)]).join(" ");
        let (solved, played) = if trial % 2 == 0 { ("", "nash nash nash") } else { (&*players, &*players) };
        let simulated = scores(&lab.json(&format!("play {played} {flags} --games {games} --seed 1")));
        for (chance, share) in
            scores(&lab.json(&format!("solve {solved} {flags}"))).into_iter().zip(simulated)
        {
            assert!(
                (chance - share).abs() <= 4.0 * (chance * (1.0 - chance) / games).abs().sqrt() + 1e-9,
                "{played} {flags}: {chance} {share}"
            );
        }
    }
}

#[test]
fn a_hopeless_shot_may_provoke_nobody_before_the_stand_off() {
    // Crazy has ten shots. Unless all go to the pacifist, the retaliator answers; but its turn comes first, so nine count.
    assert_eq!(fractions(&Lab::new(), "retaliator pacifist crazy --marksmanship 1,1,0"), "1 1 1/512");
}

#[test]
fn a_plugin_is_solved_only_if_it_decides_from_the_status() {
    let lab = Lab::new();
    lab.add(&shooter("A", "both && mine < truel_marksmanship(game, worst) ? -1 : best"), "own.so");
    assert_eq!(
        fractions(&lab, "class/own.so class/own.so gardner --marksmanship 1/3,2/3,1"),
        "25/63 8/21 2/9"
    );
    assert_has(
        &lab.arena("solve class/own.so hero hero --marksmanship 1/3,2/3,1").out,
        "Exact, if own decides from the status alone",
    );
    let [own, shipped] = ["class/own.so", "gardner"]
        .map(|entry| scores(&lab.json(&format!("solve {entry} hero crazy --rule random")))[0]);
    assert!((own - shipped).abs() < 1e-6);
    // This one tells from a dead player's bullets when it fell.
    lab.add(&shooter("A", "both || truel_bullets_left(game, 3 - me - best) == 3 ? best : -1"), "late.so");
    let rules = "class/late.so hero bully --marksmanship 0.5,0.6,0.7 --bullets 3";
    let played = lab.json(&format!("play {rules} --games 100000 --seed 1"));
    assert!(
        scores(&lab.json(&format!("solve {rules}")))
            .iter()
            .zip(scores(&played))
            .all(|(chance, share)| (chance - share).abs() < 0.0064)
    );
    for (target, cause) in [
        ("arena_random(rng) < 0.5 ? first : last", "draws from its Rng"),
        ("shots < 7 ? best : -1", "answers differently"),
        ("calls % 2 ? best : -1", "answers differently"),
    ] {
        lab.add(&shooter("A", target), "odd.so");
        for flags in ["--marksmanship 0.3,0.5,0.7", "--rule simultaneous"] {
            let ran = lab.arena(&format!("solve class/odd.so hero bully {flags}"));
            assert_has(&ran.err, "arena play --games");
            ran.fails(1, cause);
        }
    }
    lab.add(&misfit("segfaults", "SHOOT", &[]), "odd.so");
    lab.arena("solve class/odd.so hero bully").fails(1, "odd failed");
}

#[test]
fn fractions_give_way_to_decimals_and_then_to_a_refusal() {
    let lab = Lab::new();
    for (rule, most_exact, most) in [("fixed", 100, 1000), ("random", 10, 30)] {
        let solve = |bullets| format!("solve --marksmanship 1/3,2/3,0.9 --rule {rule} --bullets {bullets}");
        assert!(
            column(&lab.json(&solve(most_exact)), "exact")[0].is_string()
                && column(&lab.json(&solve(most_exact + 1)), "exact")[0].is_null()
        );
        assert!(
            scores(&lab.json(&format!("{} hero crazy gardner", solve(most)))).iter().sum::<f64>() > 0.999
        );
        lab.arena(&solve(most + 1)).fails(1, &format!("at most {most} bullets"));
    }
    // The optimal play over a drawn marksmanship has no way to fail, so its largest games must be within reach.
    for (rule, most) in [("fixed", 20), ("random", 5), ("simultaneous", 3)] {
        let solve = |bullets| format!("solve --marksmanship uniform --rule {rule} --bullets {bullets}");
        assert!(scores(&lab.json(&solve(most))).iter().all(|score| (0.1..=1.0).contains(score)));
        lab.arena(&solve(most + 1)).fails(1, &format!("at most {most} bullets"));
    }
    lab.arena("solve hero gardner hero --no-air").fails(1, "gardner fires in the air");
    lab.arena("solve hero bully").fails(2, "give three entries");
}

#[test]
fn the_map_has_each_seat_where_it_is_the_favourite() {
    let lab = Lab::new();
    lab.arena("solve --map map.svg").succeeds();
    let mut browser = browser::Browser::start(&lab);
    let page = browser.open(&format!("file://{}", lab.path("map.svg").display()));
    // From the puzzles: 1/3, 2/3, 1 favours seat 0, and 1/4, 3/10, 1 seat 2.
    for (first, second, seat) in [(1.0 / 3.0, 2.0 / 3.0, "url(#seat0)"), (0.25, 0.3, "url(#seat2)")] {
        assert_eq!(
            browser.tab(&page).eval(&format!(
                "document.elementFromPoint(70 + 480 * {first}, 560 - 480 * {second}).getAttribute('fill')"
            )),
            seat
        );
    }
}

#[test]
fn the_veteran_beats_the_other_strategies_and_plays_only_when_named() {
    let lab = Lab::with(&SHIPPED);
    for rival in ["hero", "gardner", "nash"] {
        assert_eq!(
            lab.json(&format!("compare veteran {rival} --field class --seed 1"))["verdict"],
            "better",
            "{rival}"
        );
    }
    assert_eq!(names(&lab.json("--tournament class --sparring --games 100")).len(), 6);
}
