//! The alpha-beta exercise, and the duel as a game.

use serde_json::Value;

use crate::support::terminal::Terminal;
use crate::support::*;

const SAMPLE: &str = "\
1. Depth and Branches ratio is 2:3
2. Terminal States (leaf node values) are 19,22,9,2,26,16,16,27,16.
3. Left life(HP) of the defender after maximum damage caused by the attacker is 44
4. After Alpha-Beta Pruning Leaf Node Comparisons 7
";
const LEAVES: &str = "--leaves 19,22,9,2,26,16,16,27,16";

#[test]
fn the_sample_gives_its_four_lines_however_it_is_entered() {
    let lab = Lab::new();
    for (flags, input) in [
        ("", "17301106\n1 30\n"),
        ("", "\u{feff} 17301106\r\n\r\n1\t30"),
        ("--id 17301106 --range 1 30", ""),
        ("--range 1 30", "17301106"),
        ("--turns 1 --branches 3 --life 60", ""),
    ] {
        let ran = lab.feed(&format!("arena duel {flags} {LEAVES}"), input).succeeds();
        assert_eq!((&*ran.out, &*ran.err), (SAMPLE, ""));
    }
    let mut terminal = Terminal::run(&lab, &format!("arena duel {LEAVES} > out"));
    terminal
        .expect("Enter your student id: ")
        .press("17301106\n")
        .expect("Minimum and Maximum value for the range of negative HP: ")
        .press("1 30\n");
    assert_eq!((terminal.finish().0, &*lab.read("out")), (Some(0), SAMPLE));
}

#[test]
fn the_cases_that_tell_common_mistakes_apart() {
    for (input, leaves, life, comparisons) in [
        ("20201003 5 20", "18,13,5,12,10,5,13,7,17,8,6,8,5,11,13,18", "22", "13"),
        ("20201003 1 9", "6,6,4,8,3,2,6,4,8,5,4,2,1,9,4,6", "26", "12"),
        ("20201003 7 7", &"7,".repeat(16), "23", "7"),
        ("17201106 1 9", "5,6,5,9", "55", "3"),
        ("17301106 1 9", "1,2,3,4,5,6,7,8,9", "53", "9"),
        ("17301106 1 9", "9,8,7,6,5,4,3,2,1", "53", "5"),
        ("17301100 5 5", &"5,".repeat(9), "-5", "5"),
        ("20101065 1 30", "5", "51", "1"),
    ] {
        let ran = Lab::new().feed(&format!("arena duel --leaves {leaves}"), input);
        assert_eq!((ran.after("attacker is "), ran.after("Comparisons ")), (life, comparisons), "{input}");
    }
}

#[test]
fn an_independent_implementation_agrees_on_what_is_pruned() {
    let lab = Lab::new();
    let cases: Value = serde_json::from_str(include_str!("../cases/duel.json")).unwrap();
    let list = |value: &Value| items(value).iter().map(Value::to_string).collect::<Vec<_>>().join(", ");
    for case in some_items(&cases) {
        let ran = lab.arena(&format!(
            "duel --id {} --range {} {} --leaves '{}' --explain",
            case["id"],
            case["min"],
            case["max"],
            list(&case["leaves"])
        ));
        assert_eq!(
            (ran.after("attacker is "), ran.after("Comparisons ")),
            (&*case["left_life"].to_string(), &*case["comparisons"].to_string())
        );
        if items(&case["leaves"]).len() > 256 {
            assert_has(&ran.out, "too large to draw");
        } else {
            assert!(
                ran.after("Best line: branches ").starts_with(&format!("{}, for", list(&case["best_line"]))),
                "{case}"
            );
            assert_eq!(
                ran.after("and skips ")
                    .trim_start_matches("these, counted from 0: ")
                    .trim_end_matches("none."),
                list(&case["pruned"]) + if items(&case["pruned"]).is_empty() { "" } else { "." }
            );
        }
    }
}

#[test]
fn the_drawing_shows_bounds_cuts_and_the_best_line() {
    let expected = "\
* attacker (max)  α=-∞ β=+∞  →  α=5 β=+∞  returns 5
├─ * defender (min)  α=-∞ β=+∞  →  α=-∞ β=5  returns 5
│  ├─ * 5
│  └─ 6
└─ defender (min)  α=5 β=+∞  →  α=5 β=5  returns 5; α ≥ β, so it cuts
   ├─ 5
   └─ pruned (9)
";
    assert_has(&Lab::new().arena("duel --id 17201106 --leaves 5,6,5,9 --explain").out, expected);
}

#[test]
fn bad_input_is_refused_in_one_line() {
    let lab = Lab::new();
    for (input, flags, cause) in [
        ("1730110 1 30", "", "too short"),
        ("1730110x 1 30", "", "other than digits"),
        ("07301106 1 30", "", "zero turns"),
        ("17001106 1 30", "", "zero branches"),
        ("17301106 30 1", "", "reversed"),
        ("17301106 -1 30", "", "'-1' is no damage"),
        ("17301106 1", "", "missing a value"),
        ("17301106 1 30 7", "", "an extra value, '7'"),
        ("", "", "no student id"),
        ("97901106 1 30", "", "9^18 = 150,094,635,296,999,121 leaves, and the limit is 16,777,216"),
        ("17301106 1 30", "--leaves 1,2", "9 leaves, but --leaves has 2"),
        ("17301106 1 20", LEAVES, "22 is outside the range"),
        ("1 30", "--turns 2", "give all of --turns, --branches and --life"),
    ] {
        lab.feed(&format!("arena duel {flags}"), input).fails(2, cause);
    }
}

#[test]
fn the_largest_tree_repeats_and_needs_little_memory() {
    let lab = Lab::new();
    let run = |seed| {
        lab.shell(&format!("ulimit -d 30000; arena duel --id 64400000 --range 10 99 --seed {seed} | cksum"))
            .out
    };
    let first = run(1);
    assert!(
        first == run(1)
            && first != run(2)
            && first.trim().split(' ').nth(1).unwrap().parse::<u32>().unwrap() > 3 << 24,
        "{first}"
    );
}

#[test]
fn a_correct_search_always_wins_and_pruning_shows() {
    let results = Lab::with(&["duel_alphabeta", "duel_minimax", "duel_greedy", "duel_random"])
        .json("--tournament class --games 2400 --seed 1");
    let [pruning, plain, greedy] = ["alphabeta", "minimax", "greedy"].map(|name| standing(&results, name));
    assert_eq!([&pruning["score"], &plain["score"], &pruning["effort"]].map(number), [1.0; 3]);
    assert!(number(&plain["effort"]) > 2.0 && number(&greedy["score"]) < 0.9);
    // On equal leaves the root takes 5 of 9, and the second choice 3 of 3.
    assert_has(
        &Lab::new().arena("tournament minimax alphabeta --turns 1 --range 7 7 --games 2").out,
        " 1.50×",
    );
}

#[test]
fn check_shows_a_small_tree_and_a_missing_branch_loses() {
    let lab = Lab::new();
    lab.arena("new x --game duel --lang c").succeeds();
    let ran = lab.arena("check x").succeeds();
    assert_eq!(ran.after("example: in the tree ").matches(char::is_numeric).count(), 4);
    assert_has(&lab.shell(ran.after("see it:  ")).out, "A mistake!");
    let lost = lab
        .shell("sed -i 's/return best;/return 3;/' x/strategy.c; arena play random x --format json")
        .json();
    assert_eq!([&lost["seats"][0]["score"], &lost["seats"][1]["score"]].map(number), [1.0, 0.0]);
    assert_eq!(
        lost["seats"][1]["first_fault"]["cause"],
        "chose branch 3, but the branches are 0 to 2 (in choose)"
    );
}

#[test]
fn a_person_duels() {
    let lab = Lab::new();
    let mut terminal = Terminal::run(&lab, "arena play human alphabeta --turns 1 --range 7 7");
    terminal
        .expect("2: (7 7 7)")
        .expect("Your branch")
        .press("3\n")
        .expect("from 0 to 2")
        .press("1\n")
        .expect("Both win.");
}
