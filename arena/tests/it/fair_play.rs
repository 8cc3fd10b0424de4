//! Copies, collusion, and who counts as one author.

use crate::support::*;

/// A hero that spares whoever has aimed at nobody, and so never harms its author's retaliator.
const PROTECTOR: &str = "ARMED(best) ? best : ARMED(first + last - best) ? first + last - best : -1";
const RETALIATOR: &str =
    "truel_has_shot_at(game, first, me) ? first : truel_has_shot_at(game, last, me) ? last : -1";

fn class() -> Lab {
    Lab::with(&["hero", "bully", "crazy", "gardner"])
}

#[test]
fn colluders_are_flagged_and_can_be_kept_apart() {
    let lab = class();
    lab.add(&compile::shooter("Gang", PROTECTOR), "a.so");
    lab.add(&compile::shooter("Gang", RETALIATOR), "b.so");
    lab.add(&compile::shipped("hero"), "copy.so");
    let run = "--tournament class --games 400000 --seed 1";
    let ran = lab.arena(run).succeeds();
    assert_has(ran.after("Possible collusion: a gains"), "beside its author's b");
    assert_eq!(ran.after("Identical files: "), "copy and hero are copies of each other.");

    let apart = lab.json(&format!("{run} --separate-authors"));
    assert_eq!((&apart["tallies"]["pairs"][1][0][0], items(&apart["collusion"]).len()), (&0.into(), 0));
    assert!(number(&standing(&apart, "a")["score"]) + 0.03 < number(&standing(&lab.json(run), "a")["score"]));
}

#[test]
fn an_authors_honest_entries_are_not_flagged() {
    let lab = class();
    for (name, target) in [
        ("strong", "best"),
        ("again", "both ? best : first"),
        ("weak", "worst"),
        ("idle", "-1"),
        ("rash", "me"),
    ] {
        lab.add(&compile::shooter("Honest", target), format!("{name}.so"));
    }
    assert_eq!(items(&lab.json("--tournament class --games 1500000 --seed 1")["collusion"]), [""; 0]);
}

fn add_in_order(lab: &Lab, entries: &[(&str, &str)]) {
    for (name, author) in entries {
        // File times are as coarse as the kernel's tick.
        std::thread::sleep(std::time::Duration::from_millis(20));
        lab.add(&compile::shooter(author, "best"), name);
    }
}

#[test]
fn only_an_authors_newest_entries_play_whatever_touch_says() {
    let lab = class();
    add_in_order(&lab, &[("old.so", "A"), ("other.so", "B"), ("new.so", "a")]);
    lab.shell("touch -d 2001-01-01 class/new.so").succeeds();
    let results = lab.json("--tournament class --games 1 --max-per-author 1");
    assert_eq!(names(&results), ["bully", "crazy", "gardner", "hero", "new", "other"]);
    assert_has(reason(&results, "old.so"), "only an author's newest 1 entry plays");
}

#[test]
#[ignore = "needs root"]
fn the_owner_decides_and_not_the_claim() {
    let lab = Lab::with_accounts(&["hero", "bully"]);
    for (name, author, uid) in
        [("victim.so", "Victim", 60_001), ("alias.so", "Alias", 60_002), ("forged.so", "Victim", 60_002)]
    {
        add_in_order(&lab, &[(name, author)]);
        lab.chown(&format!("class/{name}"), uid);
    }
    assert_eq!(
        names(&lab.json("--tournament class --games 1 --max-per-author 1")),
        ["bully", "forged", "hero", "victim"]
    );
}

#[test]
fn an_entry_that_is_not_repeatable_plays_and_is_marked() {
    let lab = class();
    lab.add(&compile::shooter("A", "rand() % 2 ? first : last"), "dice.so");
    let ran = lab.arena("--tournament class --games 1 --out out").succeeds();
    assert_has(&ran.out, "Not repeatable: dice answered differently");
    assert_has(&lab.read("out/run.json"), "\"impure\": [\n    \"dice\"\n  ]");
}

/// A generator's state names its game and turn, so a plugin that met one twice could remember the rolls.
#[test]
fn no_worker_meets_a_game_twice() {
    let lab = Lab::with(&SHIPPED[..5]);
    // Its trial plays a match twice, in its first few hundred calls.
    let remembers = "({ static uint64_t seen[1 << 20]; uint64_t *at = seen + (rng->state >> 44); \
        if (*at == rng->state && calls > 1000) abort(); *at = rng->state; best; })";
    lab.add(&compile::shooter("A", remembers), "memory.so");
    let results = lab.json("tournament class --games 50000 --jobs 1");
    assert_eq!((items(&results["faults"]).len(), items(&results["standings"]).len()), (0, 6));
}
