//! A teacher's own game: its scores, and every command that plays it.

use crate::support::browser::Browser;
use crate::support::server::Server;
use crate::support::terminal::Terminal;
use crate::support::*;

/// A lab whose class has the prisoner's dilemma, and these of its strategies.
pub fn dilemma(strategies: &[&str]) -> Lab {
    let lab = Lab::new();
    let files =
        strategies.iter().map(|name| format!("{name}.py")).chain(["rules.py".into(), "arena.toml".into()]);
    files.for_each(|file| lab.add(&repository().join("strategies/dilemma").join(&file), &file));
    lab
}

fn seat_scores(played: &serde_json::Value) -> Vec<f64> {
    some_items(&played["seats"]).iter().map(|seat| number(&seat["score"])).collect()
}

#[test]
fn the_prisoners_dilemma_gives_the_known_totals() {
    let lab = dilemma(&["tit_for_tat", "always_defect", "grudger"]);
    assert_eq!(seat_scores(&lab.json("play class/tit_for_tat.py class/always_defect.py")), [199.0, 204.0]);
    assert_eq!(seat_scores(&lab.json("play class/tit_for_tat.py class/tit_for_tat.py")), [600.0, 600.0]);
    let table = lab.arena("--tournament class --games 6 --out lab").succeeds().out;
    assert!(table.contains(" 399.50 ±") && !table.contains('%'), "{table}");
    assert_eq!(
        lab.columns("lab/standings.csv", &["name", "score"]),
        ["grudger 399.500000", "tit_for_tat 399.500000", "always_defect 204.000000"]
    );
    assert_eq!(lab.read_json("lab/results.json")["left_out"], serde_json::json!([]));
}

/// The mean totals of two strategies that go by the last turn alone, from the chain of that turn's moves. Each has its chance of
/// defecting first, and then that after each of its own and the other's last moves.
fn exact_totals(strategies: [(f64, [[f64; 2]; 2]); 2], turns: usize, noise: f64) -> [f64; 2] {
    const PAYOFF: [[f64; 2]; 2] = [[3.0, 0.0], [5.0, 1.0]];
    const PAIRS: [(usize, usize); 4] = [(0, 0), (0, 1), (1, 0), (1, 1)];
    let chance = |meant: f64, defects: usize| {
        let defection = meant * (1.0 - noise) + (1.0 - meant) * noise;
        [1.0 - defection, defection][defects]
    };
    let [(first_start, first), (second_start, second)] = strategies;
    let mut chances = PAIRS.map(|(a, b)| chance(first_start, a) * chance(second_start, b));
    let mut totals = [0.0; 2];
    for _ in 0..turns {
        for ((a, b), chance) in PAIRS.into_iter().zip(chances) {
            totals = [totals[0] + chance * PAYOFF[a][b], totals[1] + chance * PAYOFF[b][a]];
        }
        let from = |(a, b): (usize, usize)| {
            let ways = PAIRS.into_iter().zip(chances);
            ways.map(|((x, y), before)| before * chance(first[x][y], a) * chance(second[y][x], b)).sum()
        };
        chances = PAIRS.map(from);
    }
    totals
}

#[test]
fn with_noise_it_agrees_with_an_exact_calculation() {
    let lab = dilemma(&["tit_for_tat", "pavlov", "generous"]);
    let strategies = [
        ("tit_for_tat", (0.0, [[0.0, 1.0]; 2])),
        ("pavlov", (0.0, [[0.0, 1.0], [1.0, 0.0]])),
        ("generous", (0.0, [[0.0, 2.0 / 3.0]; 2])),
    ];
    let results = lab.json("--tournament class --set noise=0,1 --set turns=20 --games 2100");
    for (name, own) in strategies {
        let others = strategies.iter().filter(|(other, _)| *other != name);
        let exact = others.map(|&(_, other)| exact_totals([own, other], 20, 0.1)[0]).sum::<f64>() / 2.0;
        let standing = standing(&results, name);
        let width = number(&standing["interval"][1]) - number(&standing["interval"][0]);
        assert!(covers(standing, exact) && width < 0.8, "{exact}: {standing}");
    }
    let played = lab.json("play class/tit_for_tat.py class/pavlov.py --set noise=0.05 --games 150");
    for (seat, exact) in exact_totals([strategies[0].1, strategies[1].1], 200, 0.05).into_iter().enumerate() {
        assert!(covers(&played["seats"][seat], exact), "{exact}: {played}");
    }
}

#[test]
fn a_run_keeps_its_rules_and_every_command_works_from_those() {
    let lab = dilemma(&["coin", "joss", "always_defect"]);
    lab.write("class/arena.toml", "game = rules.py\nset.turns = 5");
    let run = "--tournament class --games 120 --set noise=0.1";
    let whole = lab.json(&format!("{run} --jobs 2 --out lab"));
    assert_eq!(whole["settings"]["options"]["turns"], "5");
    (1..=2).for_each(|shard| _ = lab.json(&format!("{run} --jobs 1 --shard {shard}/2 --out s{shard}")));

    lab.write("class/rules.py", lab.read("class/rules.py").replace("[5, 1]", "[4, 1]"));
    let changed = lab.arena("--tournament class --out lab --resume");
    assert!(changed.status == Some(1) && changed.err.contains("the rules have other bytes"), "{changed:?}");
    lab.shell("rm -r class").succeeds();
    for command in ["merge s1 s2", "tournament --out lab --resume"] {
        assert_eq!(lab.json(command)["tallies"], whole["tallies"], "{command}");
    }
    assert_has(&lab.arena("verify lab").succeeds().out, "Confirmed");
    let story = lab.arena("replay lab game.0-2.1").succeeds().out;
    assert_has(&story, "   1. always_defect plays defect, seeing turn = 0, my_last = 0");
    assert!(story.contains("   5. ") && !story.contains("   6. "), "{story}");
    assert!(!lab.arena("explain lab joss").succeeds().out.contains('%'));

    let kept = format!("lab/entries/{}.py", whole["settings"]["options"]["rules-sha256"].as_str().unwrap());
    lab.write(&kept, lab.read(&kept).replace("[5, 1]", "[4, 1]"));
    lab.arena("verify lab").fails(1, "the kept file of the rules, ");
}

#[test]
fn a_download_gets_its_marks_in_the_games_own_points() {
    let lab = dilemma(&[]);
    let example = |name: &str| repository().join(format!("strategies/dilemma/{name}.py"));
    lab.write("download/ann/mine.py", std::fs::read(example("always_defect")).unwrap());
    lab.write("download/bob/mine.py", std::fs::read(example("pavlov")).unwrap());
    lab.write("roster.csv", "login\nann\nbob\n");
    lab.write("rubric.toml", "plays = 1\nbeats = { random = 2 }\nrank = 4");
    assert_has(&lab.arena("collect download course --roster roster.csv").succeeds().out, "--game RULES-FILE");
    lab.arena(
        "--tournament course --game class/rules.py --set turns=2 --games 600 --roster roster.csv --out lab",
    )
    .succeeds();
    let marks = lab.json("marks lab --roster roster.csv --rubric rubric.toml --feedback pages");
    // Against players who don't answer a defection, only always defecting beats a coin.
    assert_eq!(crate::rubric::summary(&marks), ["ann ranked 7.0", "bob ranked 1.0"]);
    let page = lab.read("pages/ann.html");
    assert!(
        page.contains("scores 6.000 ±") && !page.contains("percentage"),
        "{}",
        page.split("<body").last().unwrap()
    );
}

/// The higher number wins. The built-ins hardly ever play either of the highest two.
const HIGHER: &str = "
from dataclasses import dataclass
from arena import Game

@dataclass
class View:
    pass

class Higher(Game):
    seats, score_range, moves = 2, (0, 1), None
    def to_move(self): return [] if self.moves else [0, 1]
    def view(self, seat): return View()
    def legal_moves(self, seat): return [0, 998, 999, *range(1, 500)]
    def play(self, moves, rng): self.moves = moves
    def scores(self): return [self.moves[0] > self.moves[1], self.moves[1] > self.moves[0]]
";

#[test]
fn an_entry_to_beat_is_among_the_opponents_since_the_built_ins_may_tell_nobody_apart() {
    let lab = Lab::new();
    lab.write("rules.py", HIGHER);
    for (name, number) in [("ann", 999), ("bob", 998), ("bar", 998)] {
        let class = format!("class A(Strategy):\n def choose(self, view, legal, rng): return {number}");
        lab.write(
            format!("class/{name}.py"),
            format!("from arena import Strategy\nAUTHOR = '{name}'\n{class}"),
        );
    }
    lab.write("roster.csv", "login\nann\nbob\n");
    lab.write("rubric.toml", "beats = { bar = 1 }");
    let results = lab.json("--tournament class --game rules.py --games 900 --roster roster.csv --out lab");
    // No view shows a move here, and all three beat the built-ins alike.
    assert_eq!(results["alike"], serde_json::json!([{"names": ["bar", "bob"], "plays": null}]));
    let marks = lab.json("marks lab --roster roster.csv --rubric rubric.toml");
    assert_eq!(crate::rubric::summary(&marks), ["ann ranked 1.0", "bob ranked 0.0"]);
}

#[test]
fn compare_evolve_and_watch_work() {
    let lab = dilemma(&["tit_for_tat", "always_defect", "grudger"]);
    lab.write("class/arena.toml", "game = 'rules.py'\nturns = 10");
    // Defection pays in one game, and can't spread among those who answer it.
    let evolution = lab.json("evolve class --games 12");
    assert_eq!(evolution["entries"][2]["name"], "always_defect");
    assert_eq!(items(&evolution["entries"][2]["shares"]).last().unwrap(), 0.0);
    let compared = lab.json("compare first last --field class --set turns=1 --precision 0.2");
    // Three of the opponents and a half cooperate, against which defection gains 2, and it gains 1 against the others.
    assert!(
        compared["verdict"] == "worse" && (-2.0..=-1.0).contains(&number(&compared["difference"])),
        "{compared}"
    );

    let server = Server::start(&lab, "watch class --games 6 --seed 1");
    server.follow("/", |page| page.contains("19.50"));
    lab.write("class/rules.py", lab.read("class/rules.py").replace("[[3, 0]", "[[4, 0]"));
    server.follow("/", |page| page.contains("24.50"));
}

#[test]
fn the_manuals_commands_and_its_example_work() {
    let lab = Lab::new();
    lab.shell("rmdir class").succeeds();
    let script = Lab::commands_of("own-game.md").replace("/srv/class", lab.path("class").to_str().unwrap());
    let script =
        script.replace("arena test mine", "arena test mine --games 8").replace("0.02", "0.2 --seed 1");
    let ran = lab.shell(&format!("set -e\n{script}")).succeeds();
    ["rules.py passes", "first plays one stone", "You would be", "Stones: 4 entries"]
        .iter()
        .for_each(|text| assert_has(&ran.out, text));

    let [auction, fours] = <[String; 2]>::try_from(Lab::blocks_of("own-game.md", "python")).unwrap();
    lab.write("auction.py", auction);
    lab.write("fours.py", fours);
    assert_eq!(
        lab.json("play first first first --game auction.py --set lots=0 --games 3")["seats"][2]["score"],
        20.0
    );
    assert_has(
        &lab.arena("play fours.py first --game stones/rules.py").succeeds().out,
        "fours scores 1 and first scores 0",
    );
}

/// Six seats, scores below zero, and an option for the number of seats.
const TOLL: &str = "
from dataclasses import dataclass
from arena import Game

@dataclass
class View:
    secret: int

class Toll(Game):
    score_range = (-10, 2.5)
    move_names = {0: 'stay', 2: 'go on'}
    def __init__(self, rng, players=6):
        self.seats, self.moves = players, {}
    def to_move(self): return [] if len(self.moves) == self.seats else [len(self.moves)]
    def view(self, seat): return View(700 + seat)
    def legal_moves(self, seat): return [0, 2]
    def play(self, moves, rng): self.moves.update(moves)
    def scores(self): return [self.moves[seat] - 1.25 * seat for seat in range(self.seats)]
    def sentence(self): return f'@{len(self.moves) - 1} has chosen.' if len(self.moves) == 1 else ''
    def picture(self): return f'So far: {list(self.moves.values())}'
";

#[test]
fn every_entry_has_each_of_up_to_six_seats_equally_often() {
    let lab = Lab::new();
    lab.write("toll.py", TOLL);
    for (players, mean_toll) in [(3, 1.25), (5, 2.5), (6, 3.125)] {
        let results =
            lab.json(&format!("tournament first last --game toll.py --set players={players} --games 1"));
        let scores = ["first", "last"].map(|name| number(&standing(&results, name)["score"]));
        assert_eq!(scores, [-mean_toll, 2.0 - mean_toll]);
        assert_eq!(standing(&results, "last")["score_by"]["seat"]["2"], -0.5);
    }
}

#[test]
fn a_person_plays_at_a_menu_and_sees_no_secrets() {
    let lab = Lab::new();
    lab.write("toll.py", TOLL);
    let mut terminal = Terminal::run(&lab, "arena play last human first --game toll.py");
    terminal
        .expect("last has chosen.")
        .expect("secret = 701")
        .expect("2  go on")
        .expect("or its name: ")
        .press("1\n");
    terminal
        .expect("'1' is none of your moves: 0 (stay) and 2 (go on)")
        .expect("or its name: ")
        .press("Go\n");
    let (status, screen) = terminal.finish();
    assert_has(&screen, "last scores 2, human scores 0.75 and first scores -2.5.");
    assert!(screen.contains("So far: [2, 2, 0]") && !screen.contains("last plays"), "{screen}");
    assert!(status == Some(0) && !screen.contains("700") && !screen.contains("So far: [2]"), "{screen}");
}

#[test]
fn a_replay_shows_each_move_its_view_and_the_picture_as_plain_text() {
    let lab = Lab::new();
    let hostile = "\\x1b[2J</script><img src=x onerror=alert(1)>";
    let picture = format!("    def picture(self): return '@0 @1\\n{hostile}'\n");
    let rules =
        TOLL.replace("has chosen.", hostile).replace("go on", hostile).replace("players=6", "players=2");
    lab.write("toll.py", rules + &picture);
    let story = lab.arena("play last first --game toll.py").succeeds().out;
    assert!(story.contains("X O\n") && story.contains("\\u{1b}[2J") && !story.contains('\u{1b}'), "{story}");

    lab.add(&compile::shipped("connect_four_rules"), "rules.so");
    lab.add(&compile::shipped("connect_four_stacker"), "stacker.so");
    lab.arena("tournament class first --game class/rules.so --games 2 --out four").succeeds();
    lab.arena("tournament first last --game toll.py --games 2 --out toll").succeeds();
    let mut browser = Browser::start(&lab);
    for (folder, step, counters, texts) in
        [("toll", 2, 2, ["secret 700", "<img src=x"]), ("four", 4, 3, ["cells [", "plays"])]
    {
        let page = browser.open(&format!("file://{}/report.html", lab.path(folder).display()));
        let mut tab = browser.tab(&page);
        assert!(tab.click("[data-game]"));
        (0..step).for_each(|_| _ = tab.click("#cinema .step"));
        texts.iter().for_each(|text| assert_has(&tab.text("#cinema"), text));
        // The legend has a counter for each seat too.
        assert_eq!(tab.eval("document.querySelectorAll('#cinema circle').length"), counters + 2);
        assert_eq!(tab.eval("document.images.length"), 0);
    }
    assert_eq!(browser.errors, [""; 0]);
}

#[test]
fn options_are_read_as_people_type_them() {
    let lab = dilemma(&[]);
    let total = |flags: &str| seat_scores(&lab.json(&format!("play class/always.py first {flags}")))[0];
    lab.add(&repository().join("strategies/dilemma/always_defect.py"), "always.py");
    for line in ["set = ['turns=3', 'noise = 0,0']", "\u{feff}TURNS = 3\r\n", "[set]\nturns = '3'"] {
        let (mark, line) = line.split_at(line.len() - line.trim_start_matches('\u{feff}').len());
        lab.write("class/arena.toml", format!("{mark}Game = “rules.py”\n{line}"));
        assert_eq!(total(""), 15.0, "{line}");
    }
    assert_eq!(total("--set Turns=4"), 20.0);
    lab.arena("init other --game class/rules.py --set turns=7").succeeds();
    lab.arena("init refused --game class/rules.py --set noise=2").fails(2, "--set noise: '2' won't do");
    assert_eq!(lab.json("tournament other first last --games 2")["settings"]["options"]["turns"], "7");
    for (flags, status, text) in [
        ("--set turn=4", 2, "--set turn: prisoners-dilemma has no such option; did you mean turns?"),
        ("--set turns=2.5", 2, "--set turns: '2.5' won't do; the rules take a whole number"),
        ("--set turns=0", 2, "--set turns: '0' won't do, says rules.py:32: turns must be 1 or more"),
        ("--game class/always.py", 1, "has no game"),
        ("--game nowhere.py", 1, "can't read the rules nowhere.py"),
    ] {
        lab.arena(&format!("play class/always.py first {flags}")).fails(status, text);
    }
}

#[test]
#[ignore = "needs root"]
fn only_the_folders_owner_can_name_rules() {
    let lab = dilemma(&["coin"]).installed();
    let list = |uid| lab.arena_as(uid, "list class");
    ["class", "class/arena.toml"].iter().for_each(|name| lab.chown(name, 2000));
    lab.chown("class/rules.py", 2001);
    list(2000).fails(1, "class/rules.py doesn't belong to the folder's owner");
    lab.chown("class/rules.py", 2000);
    assert_has(&list(2001).succeeds().out, "coin");
    lab.chown("class/arena.toml", 2001);
    list(2001).fails(1, "only the folder's owner can name rules here");
    assert_has(&list(2000).out, "name its rules with --game FILE");
}
