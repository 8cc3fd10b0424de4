//! Strategies for a teacher's own game: the starters of all four languages, refusals and faults.

use crate::own_game::dilemma;
use crate::support::habits::python_with;
use crate::support::*;

/// For each language: the main file, its unit tests, what its starter answers, and the sum that `tests/rules/echo.py` wants.
const LANGUAGES: [[&str; 5]; 4] = [
    [
        "python",
        "strategy.py",
        "$python -B -m pytest -q",
        "return rng.choice(legal)",
        "return int(view.flag + 4 * sum(view.odds) + sum(view.seen) + 2 * view.double + view.move + sum(view.cards))",
    ],
    [
        "java",
        "Strategy.java",
        "make test",
        "return legal[random.nextInt(legal.length)];",
        "double sum = (view.flag ? 1 : 0) + 2 * view.double_ + view.move;
         for (double odds : view.odds) sum += 4 * odds;
         for (boolean seen : view.seen) sum += seen ? 1 : 0;
         for (int card : view.cards) sum += card;
         return legal[99 + (int) sum];",
    ],
    [
        "c",
        "strategy.c",
        "make test",
        "return legal[arena_random_below(rng, legal_count)];",
        "double sum = view->flag + 2 * view->double_ + view->move;
         for (int at = 0; at < view->odds.length; at++) sum += 4 * view->odds.items[at];
         for (int at = 0; at < view->seen.length; at++) sum += view->seen.items[at];
         for (int at = 0; at < view->cards.length; at++) sum += view->cards.items[at];
         return legal[legal_count / 2 + (int)sum];",
    ],
    [
        "rust",
        "src/lib.rs",
        "cargo test -q",
        "legal[rng.below(legal.len())]",
        "let truths = _view.seen.iter().chain([&_view.flag]).filter(|&&truth| truth).count() as i32;
         let fractions = 4.0 * _view.odds.iter().sum::<f64>() + 2.0 * _view.double;
         legal[(99 + truths + fractions as i32 + _view.move_ + _view.cards.iter().sum::<i32>()) as usize + rng.below(1)]",
    ],
];

#[test]
fn each_languages_starter_reads_every_field_and_is_refused_by_other_rules() {
    let lab = Lab::new();
    let folder = repository().join("arena/tests/rules");
    lab.add(&folder.join("echo.py"), "rules.py");
    lab.write("class/arena.toml", "game = 'rules.py'");
    let python = python_with("pytest");
    for [language, main_file, unit_tests, at_random, sum] in LANGUAGES {
        let made = lab.shell(&format!(
            "python={python}; arena new {language} --class class --lang {language} && cd {language} && {unit_tests}"
        ));
        assert!(!made.succeeds().err.contains("warning"), "{language}");
        let main_file = format!("{language}/{main_file}");
        for text in [at_random, "Add up all that you see.", "from -4 to 4", "Echo's game"] {
            assert_has(&lab.read(&main_file), text);
        }
        lab.write(&main_file, lab.read(&main_file).replace(at_random, sum));
        lab.arena(&format!("submit {language}")).succeeds();
    }
    for rules in ["echo.py", "echo.rs"] {
        let results = lab.json(&format!("--tournament class --games 200 --game {:?}", folder.join(rules)));
        let scores =
            Vec::from_iter(items(&results["standings"]).iter().map(|standing| number(&standing["score"])));
        assert_eq!(scores, [1.0; 4], "{results}");
    }

    let echo = lab.read("class/rules.py");
    for (rules, flag, expected) in [
        (
            echo.replace("move: int", "move: float"),
            "",
            "older or a changed view of echo: move is now one double, and not one int",
        ),
        (echo.replace("Echo(", "Other("), "", "a strategy for another game, 'echo', and not other"),
        (echo, "--game truel", "a teacher's own game, 'echo'; name its rules with --game FILE"),
    ] {
        lab.write("class/rules.py", rules);
        let listing = lab.json(&format!("list class {flag}"));
        assert_eq!(items(&listing["left_out"]).len(), 4, "{listing}");
        items(&listing["left_out"])
            .iter()
            .for_each(|out| assert_has(out["reason"].as_str().unwrap(), expected));
    }
}

fn strategy(choose: &str) -> String {
    format!(
        "import os\nfrom arena import Strategy\nGAMES = []\nclass A(Strategy):\n def enter_game(self, number): GAMES.append(1); self.turns = 0\n \
         def choose(self, view, legal, rng):\n  self.turns += 1\n  {choose}"
    )
}

#[test]
fn a_fault_gets_the_least_score_and_the_other_seat_meets_random_moves() {
    let lab = dilemma(&["always_defect"]);
    for (choose, cause) in [
        (
            "return 7 * view.turn",
            "played the illegal move 7, where the legal moves were 0 (cooperate) and 1 (defect) (in choose)",
        ),
        (
            "return 'defect' if view.turn else 0",
            "returned the text 'defect'; return one of the legal moves, which were 0, 1",
        ),
        ("return [0][view.turn]", "raised IndexError at bad.py:8"),
    ] {
        lab.write("bad.py", strategy(choose));
        let played = lab.json("play class/always_defect.py bad.py --set turns=11 --games 60");
        let [other, own] = [0, 1].map(|seat| &played["seats"][seat]);
        assert_has(own["first_fault"]["cause"].as_str().unwrap(), cause);
        assert_eq!((number(&own["score"]), number(&own["faults"])), (0.0, 60.0));
        // It gets 5 in the first turn, and then 5 or 1 by a coin.
        assert!(covers(other, 5.0 + 10.0 * 3.0), "{played}");
    }
    lab.write("nim.py", strategy("return view.pile % 4"));
    lab.arena("play class/always_defect.py nim.py")
        .fails(1, "a strategy for another game: it reads pile, but the view has turn");
    lab.write("slip.py", strategy("return view.turns"));
    assert_has(&lab.arena("check slip.py --game class/rules.py").out, "AttributeError at slip.py:8");
    let by_name = lab.read("class/always_defect.py")
        + "import dataclasses, sys\n@dataclasses.dataclass(**{'kw_only': True} if sys.version_info >= (3, 10) else {})\n\
           class View:\n turn: int\n my_last: int\n their_last: int\n my_score: int\n their_score: int\n";
    lab.write("class/named.py", by_name);
    lab.write("class/wraps.py", strategy("view = complex(0)\n  return int(view.real)"));
    // Entries that are named bring their class's game along.
    let results = lab.json("tournament class/named.py class/wraps.py random --set turns=1 --games 6");
    assert_eq!((items(&results["standings"]).len(), items(&results["left_out"]).len()), (3, 0), "{results}");
    assert_eq!(results["faults"], serde_json::json!([]));
    lab.arena("tournament slip.py random").fails(1, "name its rules with --game FILE");
}

#[test]
fn a_crash_that_a_game_of_its_own_would_not_have_changes_no_score() {
    let lab = dilemma(&["joss"]);
    let tallies = |choose: &str| {
        lab.write("class/mine.py", strategy(&format!("{choose}\n  return int(rng.chance(self.turns / 9))")));
        let results = lab.json("--tournament class --set turns=8 --set noise=0.1 --games 300 --jobs 1");
        (results["tallies"].clone(), results["faults"].clone())
    };
    let sound = tallies("pass");
    assert_eq!(tallies("if len(GAMES) > 100 and view.turn == 5: os._exit(1)"), sound);
    assert_eq!(tallies("if len(GAMES) > 100 and view.turn == 5: return 9"), sound);
}
