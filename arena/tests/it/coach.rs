//! The coach, on strategies with one known mistake. In random order, `hero` is a best response to this field.

use crate::support::compile::shooter;
use crate::support::*;

const FIELD: &str = "--field class --rule random --exclude pacifist --exclude retaliator --exclude gardner";

/// Against two of hero, bully and crazy, from each seat, in many more games than the coach plays.
fn score(lab: &Lab, entry: &str) -> f64 {
    let seatings = ["hero bully", "hero crazy", "bully crazy"].into_iter().flat_map(|pair| {
        [format!("{entry} {pair}"), pair.replace(' ', &format!(" {entry} ")), format!("{pair} {entry}")]
            .into_iter()
            .enumerate()
    });
    let scores = seatings.map(|(seat, players)| {
        let played = lab.json(&format!("play {players} --rule random --games 200000 --seed 2"));
        number(&played["seats"][seat]["score"])
    });
    scores.sum::<f64>() / 9.0
}

#[test]
fn each_planted_flaw_is_the_first_finding_and_costs_what_is_promised() {
    let lab = Lab::new();
    let hero = score(&lab, "hero");
    for (target, situation, advice) in [
        (
            "both && mine < truel_marksmanship(game, worst) ? -1 : best",
            "all three alive, you are the worst shot: you fire in the air",
            "Aim at the best shot",
        ),
        (
            "mine > truel_marksmanship(game, best) ? worst : best",
            "all three alive, you are the best shot: you aim at the worst shot",
            "Aim at the better opponent",
        ),
        (
            "me == 1 ? worst : best",
            "all three alive, you are in seat 1: you aim at the worse opponent",
            "Aim at the better opponent",
        ),
        (
            "!both && mine < 0.5 ? -1 : best",
            "two left, your marksmanship is below 0.5: you fire in the air",
            "Aim at your opponent",
        ),
        (
            "truel_has_shot_at(game, worst, me) ? worst : best",
            "all three alive, a living opponent has shot at you: you aim at the worse opponent",
            "Aim at the better opponent",
        ),
    ] {
        lab.write("flawed.so", std::fs::read(shooter("A", target)).unwrap());
        let coached =
            lab.json(&format!("coach flawed.so {FIELD} --bullets unlimited --games 100000 --seed 1"));
        let finding = &coached["findings"][0];
        assert_eq!(
            (finding["situation"].as_str(), finding["advice"].as_str()),
            (Some(&*format!("Random order, {situation}")), Some(advice)),
            "{coached}"
        );
        // Following the advice makes it a hero.
        let gain = hero - score(&lab, "flawed.so");
        let [low, high] = [0, 1].map(|end| number(&finding["interval"][end]));
        // That difference has a standard error of 0.0005 of its own.
        assert!(low - 0.001 < gain && gain < high + 0.001, "{gain}: {coached}");
        assert!(number(&coached["best_score"]) > number(&coached["score"]));
        let replay = lab.shell(&format!("{} --format json", finding["replay"].as_str().unwrap())).json();
        assert!(
            items(&replay["seats"]).iter().any(|seat| seat["name"] == "candidate" && seat["score"] == 0.0)
        );
    }
}

#[test]
fn among_equal_shots_nobody_is_called_the_best() {
    let advice = Lab::new()
        .arena(&format!("coach bully {FIELD} --marksmanship 0.9,0.9,0.2 --games 20000 --seed 1"))
        .succeeds()
        .out;
    assert_has(&advice, "Aim at the better opponent (the lower seat, if they are equal)");
    assert!(!advice.contains("best shot") && !advice.contains("worst shot"), "{advice}");
}

#[test]
fn a_best_response_gets_no_advice() {
    let lab = Lab::new();
    for seed in 1..=5 {
        let coached =
            lab.json(&format!("coach hero {FIELD} --bullets unlimited --games 60000 --seed {seed}"));
        assert!(
            items(&coached["findings"]).is_empty() && (number(&coached["score"]) - 0.3655).abs() < 0.005,
            "{coached}"
        );
    }
    lab.arena("coach euclid --field class").fails(1, "knows only the truel");
}
