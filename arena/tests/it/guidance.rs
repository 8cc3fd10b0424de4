//! What the arena tells a student or a teacher must be true, and must help them find their way.

use crate::support::compile::{cc, shooter};
use crate::support::*;

#[test]
fn a_test_gives_the_place_among_those_who_will_really_play() {
    let lab = Lab::new();
    (1..=4).for_each(|number| lab.add(&shooter(&format!("s0{number}"), "worst"), format!("s0{number}.so")));
    lab.add(&shooter("s01", "-1"), "sparring/partner.so");
    lab.add(&shooter("me", "best"), "../mine.so");
    let test =
        |flags: &str| lab.arena(&format!("test mine.so --field class --games 30000 {flags}")).succeeds().out;
    for flags in ["", "--sparring=false"] {
        let out = test(flags);
        assert_has(&out, "You would be 1st of 5.\nThat is among the entries that will really play");
        assert!(!out.contains("weakest"), "{out}");
    }
    assert_has(&test("--sparring"), " of 12.");
    assert_has(&test("--sparring"), "as --sparring asks");
    // Everyone else's file is late, and the one on trial isn't.
    lab.write("class/arena.toml", "deadline = 2020-01-01");
    assert_has(&test(""), " of 8.");
    assert_has(&test(""), "There are too few entries from classmates");
}

#[test]
fn the_drop_box_has_a_project_that_builds_and_submit_has_its_own_binary() {
    let lab = Lab::new();
    lab.arena("init term").succeeds();
    let shared = compile::scratch().join("cache/arena/target");
    let script = "set -e; mkdir .cargo; echo \"build.build-dir = '$PWD/shared'\" >.cargo/config.toml
        for author in Ann Bob; do mkdir $author; (cd $author; arena new namesake --class ../term --author $author); done
        for author in Ann Bob Ann; do (cd $author/namesake; arena submit | grep author); done >authors";
    lab.shell(script).succeeds();
    assert_eq!(
        lab.read("authors").split_whitespace().collect::<Vec<_>>(),
        ["author", "Ann", "author", "Bob", "author", "Ann"]
    );
    let build = format!("cargo check --locked --release --target-dir {shared:?}");
    lab.shell(&format!("rm -r .cargo Ann Bob && tar -xf term/dropbox/bob-* && cd bob-namesake && {build}"))
        .succeeds();
}

#[test]
fn a_list_of_leaves_may_be_pasted_from_a_program() {
    let lab = Lab::new();
    let duel = |leaves: &str| lab.arena(&format!("duel --id 17301106 --leaves '{leaves}'")).succeeds().out;
    assert_eq!(duel("[19, 22, 9, 2, 26, 16, 16, 27, 16]"), duel("19,22,9,2,26,16,16,27,16"));
}

#[test]
#[cfg(feature = "spoilers")]
fn the_coach_speaks_c_to_a_c_project() {
    let lab = Lab::new();
    let advice = lab.shell("arena new x --lang c && arena coach x --seed 1").succeeds().out;
    let lines = advice.lines().map(str::trim_start);
    let conditions: Vec<&str> =
        lines.filter_map(|line| line.strip_prefix("when:").or(line.strip_prefix("&&"))).collect();
    assert!(conditions.iter().any(|condition| condition.contains("truel_is_alive")), "{advice}");
    lab.write(
        "advice.c",
        format!(
            "#include <arena.h>\nint f(const TruelStatus *game, int me) {{ return {}; }}",
            conditions.join(" && ")
        ),
    );
    lab.shell("cc -Wall -Werror -c -I x/arena-api/include advice.c").succeeds();
}

#[test]
fn a_class_file_has_the_options_of_its_own_game() {
    let lab = Lab::new();
    for (game, own) in [("truel", "bullets"), ("duel", "branches"), ("maze", "board"), ("peter", "players")] {
        lab.arena(&format!("init {game} --game {game}")).succeeds();
        let text = lab.read(&format!("{game}/arena.toml"));
        assert_eq!(
            (text.contains(&format!("# {own} = ")), text.contains("bullets")),
            (true, game == "truel"),
            "{text}"
        );
        lab.shell(&format!("sed -i -E 's/^# ([a-z-]+ = )/\\1/' {game}/arena.toml && arena list {game}"))
            .succeeds();
    }
}

#[test]
fn init_and_doctor_say_what_does_not_hold_on_afs() {
    let lab = Lab::new();
    let afs = cc("on_afs.c", &["-shared", "-fPIC"]);
    assert_has(&lab.shell(&format!("LD_PRELOAD={afs:?} arena init term")).succeeds().err, "is on AFS");
    assert_has(&lab.shell(&format!("LD_PRELOAD={afs:?} arena doctor term")).out, "touch can set the time");
    assert!(!lab.arena("doctor term").out.contains("AFS"));
}

#[test]
fn the_help_has_groups_and_one_games_flags() {
    let lab = Lab::new();
    let help = lab.arena("--help").succeeds().out;
    let group = |title: &str| help.split("\n\n").find(|group| group.starts_with(title)).unwrap();
    assert_has(group("Commands for students:"), "  submit ");
    assert_has(group("Commands for teachers:"), "  marks ");
    assert_has(group("Commands for single games:"), "  duel ");
    lab.write("class/arena.toml", "game = duel");
    for (arguments, shown, hidden) in [
        ("help tournament", "--bullets", "--board"),
        ("help test --game maze", "--board", "--bullets"),
        ("play --game=peter -h", "Schwarzer Peter:\n      --players", "--goals"),
        ("--tournament class --help", "--branches", "--bullets"),
    ] {
        let help = lab.arena(arguments).succeeds().out;
        assert!(
            help.contains(shown) && !help.contains(hidden) && help.contains("--game GAME --help"),
            "{help}"
        );
    }
}

#[test]
fn a_suggestion_never_repeats_what_was_typed() {
    let lab = Lab::new();
    lab.shell("mkdir w1").succeeds();
    lab.arena("play w1 hero bully").fails(1, "w1 is a folder; name a plugin in it");
}

#[test]
#[cfg(feature = "spoilers")]
fn a_class_can_hide_the_spoilers() {
    let lab = Lab::with(&["hero"]);
    lab.shell("arena new x --lang c --class class").succeeds();
    let commands = [
        "solve --marksmanship 1,1,1",
        "coach --games 100",
        "duel --id 17301106 --range 1 30 --explain",
        "play . hero NASH",
        "compare . veteran --games 100",
    ];
    commands.iter().for_each(|command| drop(lab.shell(&format!("cd x && arena {command}")).succeeds()));
    lab.write("class/arena.toml", "spoilers = false");
    for command in commands {
        let ran = lab.shell(&format!("cd x && arena {command}"));
        assert!(ran.status == Some(1) && ran.err.contains("is switched off for this class"), "{ran:?}");
    }
    assert!(!lab.shell("cd x && arena --help").succeeds().out.contains("solve"));
    lab.shell("cd x && arena test --games 100 && cd .. && arena solve --marksmanship 1,1,1").succeeds();
}
