//! Tests of Schwarzer Peter's rules.

use plugin_api::Rng;
use plugin_api::abi::peter::PeterAnswer;
use plugin_api::peter::Card;
use proptest::prelude::*;

use super::{Circle, Ending, Event, Exit, Peter};
use crate::games::{Game, Purpose};

/// `A`, `K` and `P` for the Peter. The first of a rank is its spade.
fn circle(hands: &[&str]) -> Circle {
    let mut dealt = Vec::new();
    let mut card = |letter: char| {
        let rank = match letter {
            'A' => 14,
            'K' => 13,
            _ => 11,
        };
        let is_first = !dealt.contains(&rank);
        dealt.push(rank);
        if is_first { Card::spade(rank) } else { Card::heart(rank) }
    };
    Circle::with_hands(hands.iter().map(|hand| hand.chars().map(&mut card).collect()).collect())
}

/// Who drops out through this draw.
fn draw(circle: &mut Circle, position: i32) -> Vec<(usize, Exit)> {
    let mut events = Vec::new();
    circle.draw(position, &mut |event| events.push(event)).unwrap();
    let exit = |event| if let Event::DropOut(seat, exit) = event { Some((seat, exit)) } else { None };
    events.into_iter().filter_map(exit).collect()
}

#[test]
fn players_drop_out_in_both_ways_and_are_skipped() {
    let turn = |circle: &Circle| (circle.drawer(), circle.giver());
    let mut game = circle(&["A", "KP", "AK"]);
    assert_eq!((draw(&mut game, 0), turn(&game)), (vec![(0, Exit::Paired)], (1, 2)));

    let mut game = circle(&["KP", "AK", "A"]);
    assert_eq!((draw(&mut game, 0), turn(&game)), (vec![(2, Exit::Gave)], (1, 0)));
    assert_eq!((draw(&mut game, 1), turn(&game)), (vec![], (0, 1)));

    let mut game = circle(&["A", "KP", "K", "A"]);
    assert_eq!((draw(&mut game, 0), turn(&game)), (vec![(3, Exit::Gave), (0, Exit::Paired)], (1, 2)));

    let mut game = circle(&["A", "AP"]);
    assert_eq!(draw(&mut game, 0), [(0, Exit::Paired)]);
    assert_eq!(game.ending(), Some((Ending::LeftWithPeter, 1)));
    let mut game = circle(&["A", "AP"]);
    assert_eq!((draw(&mut game, 1), turn(&game), game.ending()), (vec![], (1, 0), None));

    let mut game = circle(&["AP", "K", "AK"]);
    assert_eq!((draw(&mut game, 0), game.ending(), turn(&game)), (vec![], None, (1, 0)));
    assert_eq!(draw(&mut game, 0), [(0, Exit::Gave)]);
}

#[test]
fn a_hand_of_pairs_is_out_at_the_deal() {
    // Seat 1 gets the four lowest pairs, which leaves seat 0 four pairs and the Peter.
    let mut sorted: Vec<Card> = Card::deck().collect();
    let theirs: Vec<Card> = sorted.drain(..8).collect();
    let deck: Vec<Card> =
        (0..17).map(|index| if index % 2 == 0 { sorted[index / 2] } else { theirs[index / 2] }).collect();
    let mut events = Vec::new();
    let game = Circle::deal(2, &deck, &mut |event| events.push(event));
    assert_eq!(events.last(), Some(&Event::DropOut(1, Exit::Dealt)));
    assert_eq!(game.ending(), Some((Ending::LeftWithPeter, 0)));
}

#[test]
fn only_a_new_order_and_a_held_position_are_valid() {
    let mut game = circle(&["A", "AP"]);
    assert!(game.arrange(&[Card::heart(14); 2]).is_err());
    assert!(game.arrange(&[Card::PETER, Card::spade(14)]).is_err());
    assert!([-1, 2].iter().all(|&position| game.draw(position, &mut drop).is_err()));
    assert!(game.arrange(&[Card::PETER, Card::heart(14)]).is_ok());
}

proptest! {
    #![proptest_config(crate::seeded_cases())]

    #[test]
    fn cards_are_kept_and_hidden_and_exactly_one_player_loses(players in 2..=4usize, seed: u64) {
        let game = Peter::configure(&[("players".into(), players.to_string())].into(), Purpose::Play).unwrap();
        let mut state = game.start(&(), Rng::new(seed));
        let mut rng = Rng::new(!seed);
        let mut laid_down = Vec::new();
        let mut out = Vec::new();
        let outcome = loop {
            let step = game.advance(&mut state, &mut |event| match event {
                Event::Paired(_, rank) => laid_down.extend([Card::spade(rank), Card::heart(rank)]),
                Event::DropOut(seat, _) => out.push(seat),
                Event::Drew { drawer, giver, .. } => assert!(!out.contains(&drawer) && !out.contains(&giver) && drawer != giver),
                Event::Over(..) => {}
            });
            let mut all = [state.circle.hands().concat(), laid_down.clone()].concat();
            all.sort();
            prop_assert_eq!(all, Card::deck().collect::<Vec<_>>());
            let Some(seat) = step.seats.min() else { break step.outcome };
            prop_assert!(!out.contains(&seat));
            let mut hand = state.circle.seen_by(seat).0.hand;
            let own = &state.circle.hands()[seat];
            prop_assert!(hand.starts_with(own) && hand[own.len()..].iter().all(|card| card.rank() == 0));
            rng.shuffle(&mut hand[..own.len()]);
            let position = rng.below(state.circle.hands()[state.circle.giver()].len()) as i32;
            game.answer(&mut state, step.call.into(), seat, bytemuck::bytes_of(&PeterAnswer { hand, position, drew: 0, reserved: 0 })).unwrap();
        };
        out.sort_unstable();
        prop_assert_eq!(out.len(), players - 1);
        prop_assert_eq!(outcome.winners.collect::<Vec<_>>(), out);
    }
}
