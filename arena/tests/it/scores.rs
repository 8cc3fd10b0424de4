//! Scores against exact values, and intervals against the truth.

use serde_json::Value;

use crate::support::*;

/// Survival chances from an independent exact calculation.
pub fn exact(section: &str) -> Vec<Value> {
    let cases: Value = serde_json::from_str(include_str!("../cases/truel.json")).unwrap();
    some_items(&cases[section]).to_vec()
}

pub fn fraction(text: &Value) -> f64 {
    let text = text.as_str().unwrap();
    let (above, below) = text.split_once('/').unwrap_or((text, "1"));
    above.parse::<f64>().unwrap() / below.parse::<f64>().unwrap()
}

pub fn rules(case: &Value) -> String {
    format!("--rule {} --bullets {} --marksmanship {}", case["rule"], case["bullets"], case["marksmanship"])
}

#[test]
fn each_seat_survives_as_often_as_it_should() {
    let lab = Lab::with(&SHIPPED);
    let games = 100_000.0;
    for case in exact("games") {
        let files: Vec<String> =
            items(&case["entries"]).iter().map(|name| format!("class/{name}.so")).collect();
        let played = lab.json(&format!("play {} {} --games {games} --seed 1", files.join(" "), rules(&case)));
        for (seat, chance) in
            items(&played["seats"]).iter().zip(items(&case["survival"]).iter().map(fraction))
        {
            let allowed = 4.0 * (chance * (1.0 - chance) / games).sqrt();
            assert!((number(&seat["score"]) - chance).abs() <= allowed, "{case}: {played}");
        }
    }
}

#[test]
fn tournaments_give_the_exact_scores() {
    let lab = Lab::with(&SHIPPED[..3]);
    for case in exact("tournaments") {
        let results = lab.json(&format!("--tournament class {} --games 1000000 --seed 1", rules(&case)));
        for (name, score) in case["scores"].as_object().unwrap() {
            // Four standard errors of a million independent games.
            assert!((number(&standing(&results, name)["score"]) - number(score)).abs() < 0.002, "{case}");
        }
    }
}

#[test]
fn normal_marksmanship_has_its_mean_and_deviation() {
    // With one bullet each, two heroes fire at once. A seat that both aim at survives (1 - a)(1 - b).
    // Only a pacifist's rank matters, so its survival follows from the order statistics of three
    // normal draws: best 1/3 of the time, with both aiming at it; middle, with the best aiming at it; or safe.
    let deviation = 0.15;
    let expected_extreme = 0.846_284;
    let product_of_lower_two = 0.275_664;
    let as_best = 0.25 + 0.5 * deviation * expected_extreme + deviation * deviation * product_of_lower_two;
    let as_middle = 0.5 - deviation * expected_extreme;
    let rules = "--rule simultaneous --bullets 1 --marksmanship normal --games 1000000 --seed 1";
    let played = Lab::new().json(&format!("play pacifist hero hero {rules}"));
    assert!(
        (number(&played["seats"][0]["score"]) - (as_best + as_middle + 1.0) / 3.0).abs() < 0.002,
        "{played}"
    );
}

#[test]
fn a_seed_gives_the_same_bytes_however_it_is_played() {
    let lab = Lab::with(&SHIPPED);
    let mut reversed = SHIPPED;
    reversed.reverse();
    for length in ["--games 300", "--games 60000", "--precision 0.7"] {
        let command = format!("--tournament class --seed 5 --format json {length}");
        let expected = lab.arena(&format!("{command} --jobs 1")).succeeds().out;
        for flags in ["--jobs 2", "--jobs 7", "--in-process", "--no-confinement"] {
            assert!(lab.arena(&format!("{command} {flags}")).out == expected, "{length} {flags}");
        }
        assert!(Lab::with(&reversed).arena(&command).out == expected);
    }
}

#[test]
fn a_built_in_plays_as_its_plugin_does() {
    let lab = Lab::with(&SHIPPED);
    let flags = "--seed 5 --games 20000";
    let builtins = lab.json(&format!("tournament {} {flags}", SHIPPED.join(" ")));
    assert_eq!(builtins["standings"], lab.json(&format!("tournament class {flags}"))["standings"]);
}

#[test]
fn everyone_plays_equally_often() {
    for games in [1, 5_000, 146_160] {
        let results = Lab::new().json(&format!("tournament {} --games {games} --seed 1", class_of_copies()));
        assert!(number(&results["games"]) >= f64::from(games));
        assert!(
            items(&results["standings"])
                .iter()
                .all(|line| number(&line["games"]) * 10.0 == number(&results["games"]))
        );
    }
}

fn class_of_copies() -> String {
    (0..30).map(|index| format!("{0}//as={0}-{index} ", SHIPPED[index % 6])).collect()
}

/// The share of intervals, over 200 seeds, that cover their entry's true score.
fn coverage(command: &str, truth: impl Fn(&str) -> f64) -> f64 {
    let lab = Lab::new();
    let runs = (1..=200).map(|seed| lab.json(&format!("{command} --seed {seed} --jobs 1")));
    let lines: Vec<Value> = runs.flat_map(|results| items(&results["standings"]).to_vec()).collect();
    let covered = lines.iter().filter(|line| covers(line, truth(line["name"].as_str().unwrap())));
    let share = covered.count() as f64 / lines.len() as f64;
    println!("{share:.3} of the intervals cover the truth");
    share
}

#[test]
fn intervals_cover_the_exact_scores() {
    let case = &exact("tournaments")[1];
    for length in ["--games 6000", "--precision 1"] {
        let share = coverage(&format!("tournament hero bully crazy {} {length}", rules(case)), |name| {
            number(&case["scores"][name])
        });
        assert!((0.925..=0.975).contains(&share), "{length}: {share}");
    }
}

#[test]
fn intervals_are_honest_in_a_short_run_of_a_class() {
    let command = format!("tournament {}", class_of_copies());
    let long = Lab::new().json(&format!("{command} --games 2000000 --seed 0"));
    for games in [3_000, 20_000] {
        let share =
            coverage(&format!("{command} --games {games}"), |name| number(&standing(&long, name)["score"]));
        assert!((0.93..=0.97).contains(&share), "{games}: {share}");
    }
}

#[test]
fn few_games_or_no_losses_claim_no_certainty() {
    let lab = Lab::new();
    for field in ["hero bully crazy --games 1", "pacifist pacifist//as=b pacifist//as=c --games 100"] {
        let results = lab.json(&format!("tournament {field} --seed 1"));
        for line in some_items(&results["standings"]) {
            assert!(number(&line["interval"][1]) - number(&line["interval"][0]) > 0.1, "{line}");
        }
    }
    // Equal entries are told apart by either of two rules, and each may err in 5% of runs.
    for games in [1, 100] {
        let is_split = |seed: &u32| {
            let results =
                lab.json(&format!("tournament hero hero//as=b hero//as=c --games {games} --seed {seed}"));
            results["standings"][2]["rank"] != 1
        };
        let splits = (1..=100).filter(is_split).count();
        assert!(splits <= 10, "{splits} of 100 runs of {games} games");
    }

    let peace = lab.json("tournament pacifist pacifist//as=b pacifist//as=c --games 36");
    assert_eq!(peace["standings"][2]["rank"], 1);
    assert_eq!(
        (number(&peace["endings"]["stand-off"]), number(&peace["endings"]["out of bullets"])),
        (18.0, 18.0)
    );
}

#[test]
fn equal_strategies_share_a_rank_and_unequal_ones_do_not() {
    let results = Lab::new().json("tournament hero hero//as=twin bully pacifist --seed 1 --precision 0.3");
    let ranks = ["hero", "twin", "bully", "pacifist"].map(|name| number(&standing(&results, name)["rank"]));
    assert_eq!(ranks, [1.0, 1.0, 3.0, 4.0]);
    for line in some_items(&results["standings"]) {
        assert!(number(&line["interval"][1]) - number(&line["interval"][0]) <= 0.006);
    }
}
