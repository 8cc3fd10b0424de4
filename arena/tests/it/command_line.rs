//! The commands, their flags, and what bad input gets.

use crate::support::*;

#[test]
fn bad_input_gets_one_line_with_the_cause_and_the_fix() {
    let lab = Lab::with(&["hero"]);
    lab.write("empty/README.md", "");
    for (arguments, status, text) in [
        ("--tournament clas/", 1, "did you mean class?"),
        ("--tournament no/such", 1, "there is no folder or file no/such; check the path"),
        ("--tournament empty", 1, "no entries in empty; put .so, .class, .jar or .py files there"),
        ("play hero buly crazy", 1, "did you mean bully?"),
        ("play class/heor.so", 1, "did you mean class/hero.so?"),
        ("play empty/README.md", 1, "README.md can't play: empty"),
        ("play hero hero hero hero", 2, "has 3 seats"),
        ("play --marksmanship 0.5,1.5,1", 2, "'1.5' is outside 0 to 1"),
        ("play --marksmanship -0.5,1,1", 2, "'-0.5' is outside 0 to 1"),
        ("play --rule fixed,random", 2, "only a tournament takes a list"),
        ("play hero --seed 1 --game-id fixed", 2, "is no game id"),
        ("--tournament class --games 0", 2, "--games: '0' won't do; give a whole number from 1"),
        ("--tournament class --precision 0", 2, "give from 0.001 to 50 points"),
        ("--tournament class --rule simultanous", 2, "did you mean simultaneous?"),
        ("--tournament class --bullets 0", 2, "is no number of bullets"),
        ("--tournament class --format xml", 2, "use table, json or csv"),
        ("--tournament class --game trul", 2, "did you mean truel?"),
        ("--tournament class --seed x", 2, "is no seed"),
        ("--tournament class --exclude '['", 2, "is no glob"),
        ("--tournament class --out class/hero.so/x", 1, "give --out a folder that you can write to"),
    ] {
        lab.arena(arguments).fails(status, text);
    }
    assert_eq!(lab.arena("tournament class --gmes 3").status, Some(2));
}

#[test]
fn the_tournament_flag_stands_anywhere() {
    let lab = Lab::with(&SHIPPED[..3]);
    let expected = lab.json("tournament class --seed 1 --games 9");
    for arguments in ["--seed 1 --games 9 --tournament class", "--tournament=class --seed=1 --games=9"] {
        assert_eq!(lab.json(arguments), expected);
    }
}

#[test]
fn the_last_line_gives_the_same_result_again() {
    let lab = Lab::with(&SHIPPED);
    lab.write("class/arena.toml", "precision = 0.8\nbullets = 2");
    for arguments in [
        "--tournament class",
        "tournament class --games 999 --rule random --exclude 'p*' --sparring",
        "play hero --games 50",
        "play",
    ] {
        let first = lab.shell(&format!("arena {arguments} --format json")).succeeds();
        assert_eq!(lab.shell(first.after("Same again: ")).succeeds().out, first.out);
    }
}

#[test]
fn a_game_is_told_shot_by_shot() {
    let story = Lab::new().arena("play gardner hero hero --marksmanship 0,1,100% --seed 1").succeeds().out;
    let expected = "\
Three meet at dawn. They fire in seat order, with unlimited bullets.
  Seat 0: gardner, who hits 0% of the time.
  Seat 1: hero 1, who hits 100% of the time.
  Seat 2: hero 2, who hits 100% of the time.

   1. gardner fires at the clouds.
   2. hero 1 aims at hero 2 and hits! hero 2 is out.
   3. gardner aims at hero 1 and shoots wide.
   4. hero 1 aims at gardner and hits! gardner goes down.

The smoke clears. hero 1 is the last one standing, and wins.
";
    assert!(story.starts_with(expected), "{story}");
}

#[test]
fn built_ins_fill_a_small_table() {
    let lab = Lab::with(&["gardner"]);
    let ran = lab.arena("--tournament class --games 1").succeeds();
    assert_eq!(ran.after("built-ins took the empty seats: "), "bully and hero.");
}

#[test]
fn exclude_takes_names_and_globs() {
    let ran = Lab::with(&SHIPPED)
        .arena("--tournament class --games 1 --exclude HERO --exclude '*r' --exclude bulyl --format json");
    assert_has(&ran.err, "exclude 'bulyl' matches nothing; did you mean bully?");
    let results = ran.json();
    assert_eq!(names(&results), ["bully", "crazy", "pacifist"]);
    assert_eq!(reason(&results, "gardner.so"), "excluded by '*r'");
}

#[test]
fn sparring_partners_play_only_when_asked() {
    let lab = Lab::with(&SHIPPED[..3]);
    for name in ["sparring/partner.so", "old/ignored.so"] {
        lab.add(&compile::shooter("A", "best"), name);
    }
    assert_eq!(names(&lab.json("--tournament class --games 1")), ["bully", "crazy", "hero"]);
    let all = ["bully", "crazy", "gardner", "hero", "pacifist", "partner", "retaliator"];
    assert_eq!(names(&lab.json("--tournament class --games 1 --sparring")), all);
}

#[test]
fn a_name_is_a_path_then_a_plugin_then_a_built_in() {
    let lab = Lab::new();
    let wins = || {
        number(&lab.json("play hero pacifist pacifist --games 9 --marksmanship 1,1,1")["seats"][1]["score"])
    };
    assert_eq!(wins(), 0.0);
    lab.add(&compile::shipped("pacifist"), "../plugins/hero.so");
    assert_eq!(wins(), 1.0);
    lab.add(&compile::shooter("A", "first"), "../hero");
    assert_eq!(wins(), 0.0);
}

#[test]
fn list_says_who_is_there_and_who_is_not() {
    let lab = Lab::with(&["hero"]);
    lab.add(&compile::plugin("shooter.c", &["-O0"]), "slow.so");
    lab.add(&compile::misfit("aborts", "LOADING", &[]), "broken.so");
    let ran = lab.arena("list class").succeeds();
    assert_has(&ran.out, "Truel: 2 entries");
    assert!(ran.after("slow.so").ends_with("debug build"));
    assert_has(ran.after("broken.so"), "aborted while loading");
    let hash = lab.shell("sha256sum class/hero.so").out;
    assert_eq!(lab.json("list class")["entries"][0]["sha256"], hash[..64]);
}
