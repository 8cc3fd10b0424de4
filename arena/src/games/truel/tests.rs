//! Tests of the truel's plain rules, and of reading a marksmanship.

use plugin_api::Rng;
use plugin_api::abi::truel::{TruelFields, UNLIMITED};
use proptest::prelude::*;

use super::rules::Ending;
use super::*;
use crate::games::SeatSet;

const RULES: [FiringRule; 3] = [FiringRule::Fixed, FiringRule::Random, FiringRule::Simultaneous];

/// Plays one game in which `aim` decides for every seat. `None` is a forfeit.
fn play(mut game: Shootout, mut aim: impl FnMut(usize, &TruelFields) -> Option<i32>) -> Vec<Event> {
    let mut events = Vec::new();
    while let Ok(seats) = game.advance(10, &mut |event| events.push(event)) {
        for seat in seats {
            match aim(seat, game.status()) {
                Some(target) => game.aim(seat, target),
                None => game.forfeit(seat),
            }
        }
    }
    events
}

fn game(rule: FiringRule, bullets: Bullets, marksmanship: [f64; 3]) -> Shootout {
    Shootout::new(opening(rule, bullets, marksmanship), Rng::new(1))
}

fn shooters(events: &[Event]) -> Vec<usize> {
    let shooter = |event: &Event| if let Event::Shot { shooter, .. } = *event { Some(shooter) } else { None };
    events.iter().filter_map(shooter).collect()
}

#[test]
fn a_self_shot_kills_even_the_worst_shot() {
    let events = play(game(FiringRule::Fixed, Bullets::Unlimited, [0.0; 3]), |seat, _| Some(seat as i32));
    assert_eq!(shooters(&events), [0, 1]);
    assert_eq!(events.last(), Some(&Event::Over(Ending::OneLeft, SeatSet::only(2))));
}

#[test]
fn simultaneous_shots_can_kill_everyone() {
    let next = |seat, _: &_| Some((seat as i32 + 1) % 3);
    let events = play(game(FiringRule::Simultaneous, Bullets::Finite(1), [1.0; 3]), next);
    assert_eq!(events.last(), Some(&Event::Over(Ending::NobodyLeft, SeatSet(0))));
}

#[test]
fn ten_harmless_shots_each_are_a_stand_off() {
    for target in [-1, 3, i32::MIN, i32::MAX] {
        let events = play(game(FiringRule::Fixed, Bullets::Unlimited, [1.0; 3]), |_, _| Some(target));
        assert_eq!(shooters(&events).len(), 30);
        assert_eq!(events.last(), Some(&Event::Over(Ending::StandOff, SeatSet::first(3))));
    }
}

#[test]
fn finite_bullets_have_no_stand_off() {
    let events = play(game(FiringRule::Random, Bullets::Finite(50), [1.0; 3]), |_, _| Some(-1));
    assert_eq!(shooters(&events).len(), 150);
    assert_eq!(events.last(), Some(&Event::Over(Ending::OutOfBullets, SeatSet::first(3))));
}

#[test]
fn a_hopeless_fight_ends_at_the_shot_limit() {
    let next = |seat, _: &_| Some((seat as i32 + 1) % 3);
    let events = play(game(FiringRule::Fixed, Bullets::Unlimited, [1e-12; 3]), next);
    assert_eq!(shooters(&events).len(), 10_000);
    assert_eq!(events.last(), Some(&Event::Over(Ending::ShotLimit, SeatSet::first(3))));
}

#[test]
fn a_forfeit_before_the_first_shot_leaves_a_duel() {
    let mut truel = game(FiringRule::Fixed, Bullets::Finite(1), [1.0; 3]);
    truel.forfeit(0);
    let events = play(truel, |_, _| Some(0));
    assert_eq!(events[0], Event::Forfeit(0));
    assert_eq!(shooters(&events), [1, 2]);
    assert_eq!(events.last(), Some(&Event::Over(Ending::OutOfBullets, SeatSet(0b110))));
}

#[test]
fn normal_marksmanship_has_its_mean_and_deviation() {
    let mut rng = Rng::new(5);
    let draws: Vec<f64> = (0..100_000).flat_map(|_| Marksmanship::Normal.draw(&mut rng)).collect();
    let mean = draws.iter().sum::<f64>() / draws.len() as f64;
    let variance = draws.iter().map(|draw| (draw - mean).powi(2)).sum::<f64>() / draws.len() as f64;
    assert!((mean - 0.5).abs() < 0.001, "{mean}");
    // Cutting at 10/3 deviations leaves 0.15 × sqrt(1 − 2·(10/3)·φ(10/3) / 0.99914).
    assert!((variance.sqrt() - 0.14923).abs() < 0.0007, "{}", variance.sqrt());
}

#[test]
fn marksmanship_is_read_as_people_type_it() {
    for text in ["1/4,0.5,100%", " 0.25, .5, 1 ", "0,25; 0,5; 1", "0,25 0,5 1,0", "25 %, 2 / 4, 1.0"] {
        assert_eq!(text.parse::<Marksmanship>().unwrap().to_string(), "1/4,1/2,1", "{text}");
    }
    for text in ["1.5,0,0", "-0.1,0,0", "101%,0,0", "4/3,0,0"] {
        assert!(text.parse::<Marksmanship>().unwrap_err().contains("outside 0 to 1"), "{text}");
    }
    for text in ["", "0,3,0,5,0,8", "nan,0,0", "1/0,0,0", "0.5,0.5"] {
        assert!(text.parse::<Marksmanship>().is_err(), "{text}");
    }
}

proptest! {
    #![proptest_config(crate::seeded_cases())]

    #[test]
    fn any_marksmanship_text_is_refused_or_reads_back(text in "[-0-9.,;/% ]{0,24}|\\PC{0,12}") {
        if let Ok(kind) = text.parse::<Marksmanship>() {
            prop_assert_eq!(kind.to_string().parse(), Ok(kind));
            prop_assert!(kind.draw(&mut Rng::new(0)).iter().all(|chance| (0.0..=1.0).contains(chance)));
        }
    }

    /// Follows the events with a plain model, and compares it with each status that is shown.
    #[test]
    fn the_status_follows_from_the_shots(rule in 0..3usize, count in 0..5u32, seed: u64) {
        let mut rng = Rng::new(seed);
        let bullets = if count == 0 { Bullets::Unlimited } else { Bullets::Finite(count) };
        let marksmanship = [0; 3].map(|_| [0.0, 0.3, 1.0][rng.below(3)]);
        let mut truel = Shootout::new(opening(RULES[rule], bullets, marksmanship), Rng::new(!seed));
        let mut alive = [true; 3];
        let mut fired = [0; 3];
        let mut shot_at = 0u16;
        loop {
            let mut events = Vec::new();
            let step = truel.advance(10, &mut |event| events.push(event));
            let before = alive;
            for event in events {
                let Event::Shot { shooter, target, hit, .. } = event else { continue };
                prop_assert!(before[shooter]);
                fired[shooter] += 1;
                match target.filter(|&seat| before[seat]) {
                    Some(seat) => {
                        let chance = if seat == shooter { 1.0 } else { marksmanship[shooter] };
                        prop_assert_ne!(chance, f64::from(u8::from(!hit)));
                        shot_at |= 1 << (4 * shooter + seat);
                        alive[seat] &= !hit;
                    }
                    None => prop_assert!(!hit),
                }
            }
            let status = truel.status();
            prop_assert_eq!([0, 1, 2].map(|seat| SeatSet(status.alive).has(seat)), alive);
            prop_assert_eq!(status.shot_at, shot_at);
            prop_assert_eq!(status.bullets, fired.map(|shots| if count == 0 { UNLIMITED } else { count - shots }));
            match step {
                Ok(seats) => seats.for_each(|seat| truel.aim(seat, rng.below(8) as i32 - 2)),
                Err(outcome) => {
                    prop_assert_eq!(outcome.winners.0, status.alive);
                    break;
                }
            }
        }
    }
}
