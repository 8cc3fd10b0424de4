//! Mistakes in a teacher's rules: `check` finds each, and a run stops for it without blaming an entry.

use crate::support::*;

fn nim_with(changes: &[(&str, &str)]) -> String {
    let mut rules = std::fs::read_to_string(repository().join("arena/tests/rules/nim.py")).unwrap();
    for (right, wrong) in changes {
        assert_has(&rules, right);
        rules = rules.replace(right, wrong);
    }
    rules
}

const PLAY: &str = "self.pile -= take";

#[test]
fn check_names_each_mistake_with_its_line() {
    let lab = Lab::new();
    let cases: &[(&[(&str, &str)], &str)] = &[
        (&[(PLAY, "self.pile -= take // (self.pile != 9)")], "raised ZeroDivisionError at rules.py:34"),
        (
            &[(PLAY, "pass"), ("self.taken)\n", "[])\n")],
            "rules.py:23: to_move still gave seats after 10,000 steps",
        ),
        // Random play ends this one.
        (&[(PLAY, "self.pile -= take * (take < 3)"), ("self.taken)\n", "[])\n")], "so the game doesn't end"),
        (&[("n <= self.pile", "n < self.pile")], "rules.py:29: legal_moves gave seat"),
        (&[("[1, 0] if", "[2, 0] if")], "rules.py:37: scores gave seat 0 the score 2, outside score_range"),
        (&[("[1, 0] if", "[1] if")], "scores gave a list of 1"),
        (&[("], 21]", "], 5]")], "rules.py:26: view gave seat 0 the list taken with 6 items"),
        (&[("= pile\n", "= 1 + __import__('os').urandom(1)[0] % 21\n")], "chance from outside rng"),
        (
            &[("self.taken: list[int] = []", "pass"), ("seats = 2", "seats = 2; taken = []")],
            "shared between games",
        ),
        // Each of these flags is soon set for good: by the last move, and by the first.
        (
            &[
                ("seats = 2", "seats = 2; seen = set()"),
                (PLAY, "self.pile -= take; self.seen.add(take)"),
                ("[1, 0] if", "[0, 0] if 3 in self.seen else [1, 0] if"),
            ],
            "shared between games",
        ),
        (
            &[
                ("seats = 2", "seats = 2; seen = set()"),
                (PLAY, "self.pile -= take; self.seen.add(take)"),
                ("[1, 0] if", "[0, 0] if 1 in self.seen else [1, 0] if"),
            ],
            "shared between games",
        ),
        (
            &[("self.pile = pile", "self.pile = pile; self.score_range = (0, 1 + rng.below(9))")],
            "rules.py:17: score_range differs from game to game",
        ),
        (
            &[("return [n for n in (1, 2, 3) if n <= self.pile]", "pass")],
            "legal_moves gave None, perhaps because",
        ),
        (
            &[("View(self.pile,", "View(self.pile / 2,")],
            "rules.py:26: view gave pile the value 10.5; it must be an int",
        ),
        (&[("[len(self.taken) % 2] if", "[len(self.taken) % 3] if")], "to_move gave the seat 2"),
        (&[("pile: int\n", "pile: str\n")], "rules.py:11: pile has a type that a view can't hold"),
        (
            &[("Annotated[list[int], 21]", "list[int]")],
            "rules.py:12: taken is a list without its greatest length",
        ),
        (&[("seats = 2", "seats = 7")], "rules.py:16: seats is 7; make it a whole number from 2 to 6"),
        (&[("def scores", "def score")], "its class Nim has no method scores"),
        (&[("return \"\"", "return self.piles")], "raised AttributeError at rules.py:41"),
    ];
    for (changes, expected) in cases {
        lab.write("rules.py", nim_with(changes));
        let ran = lab.arena("check rules.py");
        assert!(ran.status == Some(1) && ran.out.contains(expected), "{expected}: {ran:?}");
    }
}

#[test]
fn check_passes_sound_rules_and_measures_the_seats() {
    let lab = Lab::new();
    let rules = nim_with(&[("from arena import", "import random\nfrom arena import Strategy,")]);
    let bot = "class Bot(Strategy):\n def choose(self, view, legal, rng): return 1\n";
    lab.write("rules.py", (rules + bot).replace('\n', "\r\n"));
    // At random, the seat to move wins from 1 stone always, from 2 and from 3 half the time, and so from 4 a third of it.
    let checked = &lab.json("check rules.py --set pile=4")["entries"][0];
    let deviation = (2.0_f64 / 9.0 / number(&checked["games"])).sqrt();
    assert!((number(&checked["seats"][0]["score"]) - 1.0 / 3.0).abs() < 3.0 * deviation, "{checked}");
    assert!(covers(&checked["seats"][1]["advantage"], 1.0 / 6.0), "{checked}");
    assert_eq!((&checked["passes"], &checked["findings"][0]["fault"]), (&true.into(), &false.into()));
    assert_has(checked["findings"][0]["what"].as_str().unwrap(), "uses the module random");
}

#[test]
fn a_mistake_stops_a_run_with_its_line_and_its_moves_and_blames_nobody() {
    let lab = Lab::new();
    let plan = "from arena import Strategy\nclass A(Strategy):\n def choose(self, view, legal, rng): return min(2, view.pile)";
    lab.write("class/twos.py", plan);
    // The quick test before a run doesn't come upon this.
    let rare = "if self.taken == [2, 1] * 4: ";
    for (mistake, expected) in [
        ("raise KeyError(7)", "raised KeyError at rules.py:34: 7."),
        ("__import__('os')._exit(3)", "called exit(3)"),
        ("[0 for _ in iter(int, 1) if False]", "ran for over 2 s at rules.py:34 (an endless loop?)."),
    ] {
        lab.write("rules.py", nim_with(&[(PLAY, &format!("{rare}{mistake}\n        {PLAY}"))]));
        let ran = lab.arena("tournament class first --game rules.py --games 100");
        assert_has(
            &ran.err,
            "The moves that led there, as seat:move, were 0:2, 1:1, 0:2, 1:1, 0:2, 1:1, 0:2, 1:1, 0:2.",
        );
        assert!(!ran.err.contains("twos"), "{ran:?}");
        ran.fails(1, expected);
    }
    lab.write("rules.py", nim_with(&[("= pile\n", "= 1 + __import__('os').urandom(1)[0] % 21\n")]));
    lab.arena("check class/twos.py --game rules.py")
        .fails(1, "no entry's fault: rules.py: it has chance from outside rng");
}

#[test]
fn rules_in_rust_have_their_mistakes_named_too() {
    let lab = Lab::new();
    let rules = repository().join("arena/tests/rules/echo.rs");
    for (mistake, expected) in [
        (1, "to_move gave a seat that the game lacks"),
        (2, "echo.rs:48: a list of at most 4 items got 5"),
        (3, "chance from outside rng"),
        (4, "aborted in one step. The moves that led there"),
    ] {
        lab.arena(&format!("play first last --game {rules:?} --set mistake={mistake}")).fails(1, expected);
    }
    let made = lab
        .shell("arena new own-nim --rules --lang rust && cd own-nim && make && arena check rules.so")
        .succeeds();
    assert!(
        made.out.contains("Own Nim under pile=21 has 2 seats") && !made.err.contains("warning"),
        "{made:?}"
    );
    lab.arena("check own-nim/rules.so --set pile=0").fails(2, "--set pile: '0' won't do, says src/lib.rs:");
    let checked =
        lab.shell("arena new stones --rules && arena check stones && cd stones && arena check").succeeds();
    assert_eq!(checked.out.matches("rules.py passes").count(), 2, "{checked:?}");
}

#[test]
#[ignore = "needs Landlock"]
fn the_rules_are_confined() {
    let lab = Lab::new();
    lab.write("secret", "");
    let read = format!("open({:?}); self.pile = pile", lab.path("secret"));
    lab.write("rules.py", nim_with(&[("self.pile = pile", &read)]));
    lab.arena("play first last --game rules.py").fails(1, "PermissionError at rules.py:20");
}
