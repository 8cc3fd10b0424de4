//! Schwarzer Peter.

use crate::support::terminal::Terminal;
use crate::support::*;

#[test]
fn random_play_loses_as_often_as_it_should_from_each_seat() {
    let lab = Lab::with(&["peter_random"]);
    for exact in [
        &[17.0 / 33.0, 16.0 / 33.0][..],
        &[0.362_921, 0.362_089, 0.274_990],
        &[0.402_902, 0.171_877, 0.166_181, 0.259_039],
    ] {
        let played =
            lab.json(&format!("play {} --games 300000 --seed 1", "class/random.so ".repeat(exact.len())));
        for (seat, loses) in some_items(&played["seats"]).iter().zip(exact) {
            // Just under four standard errors, and a third of what either known mistake would change.
            assert!((1.0 - number(&seat["score"]) - loses).abs() < 0.0035, "{played}");
        }
    }
}

#[test]
fn habits_can_be_exploited_and_random_play_cannot() {
    let lab = Lab::new();
    let score = |name: &str, other: &str| {
        number(
            &standing(
                &lab.json(&format!(
                    "tournament {name} {other} --game peter --players 2 --games 20000 --seed 1"
                )),
                name,
            )["score"],
        )
    };
    assert!(score("reader", "eager") > 0.7 && score("reader", "lazy") > 0.6);
    assert!(
        (score("random", "eager") - 0.5).abs() < 0.015 && (score("random", "reader") - 0.5).abs() < 0.015
    );
    // It puts the Peter first and draws the last card, so it loses about one game in a thousand.
    let arrange = "-DARRANGE=for (int i = 0; i < size; i++) if (hand[i] == PETER_CARD) hand[i] = hand[0], hand[0] = PETER_CARD";
    lab.add(&compile::plugin("cards.c", &[arrange]), "../sly.so");
    assert!(
        number(
            &standing(&lab.json("tournament sly.so eager --players 2 --games 20000 --seed 1"), "sly")["score"]
        ) > 0.995
    );
}

#[test]
fn a_circling_peter_ends_after_a_thousand_draws() {
    let story = Lab::new().arena("play eager eager --seed 1").out;
    assert!(story.contains("\n1000. ") && story.contains("After 1,000 draws"), "{story:.999}");
}

#[test]
fn an_invalid_answer_loses_the_game() {
    let lab = Lab::new();
    for (flag, cause) in [
        ("-DDRAW=-1", "drew position -1"),
        ("-DDRAW=game->hand_sizes[game->giver]", "but the positions are 0 to"),
        ("-DARRANGE=hand[0] = 0", "changed its cards"),
    ] {
        lab.add(&compile::plugin("cards.c", &[flag]), "x.so");
        let played = lab.json("play random class/x.so lazy --seed 1");
        assert_eq!(
            items(&played["seats"]).iter().map(|seat| number(&seat["score"])).collect::<Vec<_>>(),
            [1.0, 0.0, 1.0]
        );
        assert_has(played["seats"][1]["first_fault"]["cause"].as_str().unwrap(), cause);
    }
}

#[test]
fn a_story_tells_each_drop_out() {
    let story = Lab::new().arena("play random lazy reader eager --seed 1").succeeds().out;
    assert_eq!(
        (story.matches("and drops out.").count(), story.matches("is left with the Peter").count()),
        (3, 1),
        "{story}"
    );
}

#[test]
fn a_person_sees_no_other_hand() {
    let lab = Lab::new();
    let mut terminal = Terminal::run(&lab, "arena play human lazy random --seed 1");
    terminal
        .expect("Draw one of random's cards")
        .press("0\n")
        .expect("from 1 to")
        .press("1\n")
        .expect("is about to draw")
        .press("9 9\n");
    terminal
        .expect("is no order")
        .press("\n")
        .expect("lazy draws human's")
        .expect("random draws lazy's")
        .expect("Draw one of")
        .press("\u{4}");
    let screen = terminal.finish().1;
    for line in screen
        .lines()
        .filter(|line| ["Seat 1", "Seat 2", "random draws lazy's"].iter().any(|start| line.contains(start)))
    {
        assert!(!line.contains(['♠', '♥']), "{line}");
    }
}
