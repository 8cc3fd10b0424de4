//! What holds for each game besides the truel, whose own tests go deeper.

use crate::support::*;

const CLASSES: [(&str, &[&str]); 3] = [
    ("maze", &["maze_riemann", "maze_euclid", "maze_scout"]),
    ("duel", &["duel_alphabeta", "duel_minimax", "duel_greedy", "duel_random"]),
    ("peter", &["peter_random", "peter_eager", "peter_lazy", "peter_reader"]),
];

#[test]
fn a_seed_gives_the_same_bytes_and_its_games_replay() {
    for (game, plugins) in CLASSES {
        let lab = Lab::with(plugins);
        let run = "--tournament class --games 200 --seed 1 --format json";
        lab.add(&compile::shipped("hero"), "stray.so");
        let expected = lab.arena(&format!("{run} --jobs 1 --out lab"));
        for flags in ["--jobs 3", "--in-process"] {
            assert!(lab.arena(&format!("{run} {flags}")).out == expected.out, "{game} {flags}");
        }
        let results = expected.json();
        assert_eq!((&results["game"], items(&results["faults"]).len()), (&game.into(), 0));
        assert_has(reason(&results, "stray.so"), "play it with --game truel");
        let id = ["0-1", "0-1-2", "1-2-3-0"][items(&results["tallies"]["entries"][0]["wins"]).len() - 2];
        assert_has(&lab.arena(&format!("replay lab game.{id}.1")).succeeds().out, "Seat 1: ");
    }
}

#[test]
fn a_new_project_builds_passes_its_test_and_is_submitted() {
    for (game, plugins) in CLASSES {
        let lab = Lab::with(plugins);
        for (language, unit_test) in [("rust", "cargo test -q"), ("c", "make test")] {
            let path = format!(
                "arena new {game}-{language} --class class --lang {language} && cd {game}-{language} && {unit_test}"
            );
            let ran = lab.shell(&format!("{path} && arena test --games 1 && arena submit")).succeeds();
            assert!(
                ran.out.contains("You would be")
                    && ran.out.contains("Submitted.")
                    && !ran.err.contains("warning"),
                "{ran:?}"
            );
        }
    }
}

#[test]
fn plugins_from_every_frozen_api_play() {
    for ((game, _), api) in
        CLASSES.into_iter().flat_map(|class| compile::apis().into_iter().map(move |api| (class, api)))
    {
        let lab = Lab::new();
        let thaw = format!(
            "rm -r x/arena-api; cp -r {api:?} x/arena-api; mv x/arena-api/Cargo.toml.frozen x/arena-api/Cargo.toml"
        );
        // A header must serve C++ too.
        for (language, more) in [("rust", ""), ("c", ""), ("c", "mv x/strategy.c x/strategy.cpp")] {
            lab.shell(&format!(
                "rm -rf x; arena new x --game {game} --lang {language}; {thaw}; {more} \n true"
            ))
            .succeeds();
            assert_eq!(lab.json("play x --games 20")["seats"][0]["faults"], 0, "{game} {language} {api}");
        }
    }
}

#[test]
fn compare_and_check_work() {
    for (pair, verdict) in
        [("scout euclid", "better"), ("greedy alphabeta", "worse"), ("reader random", "better")]
    {
        let lab = Lab::new();
        assert_eq!(lab.json(&format!("compare {pair} --seed 1"))["verdict"], verdict, "{pair}");
    }
    let lab = Lab::with(&["maze_euclid", "duel_alphabeta", "peter_reader"]);
    assert_eq!(lab.shell("arena check class/*").succeeds().out.matches("nothing was wrong").count(), 3);
    lab.arena("play euclid --bullets 3").fails(2, "--bullets: maze has no such option");
}
