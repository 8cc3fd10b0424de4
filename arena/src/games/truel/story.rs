//! Tells a truel in words, and describes its scenes for a page to draw. It touches nothing.

use plugin_api::abi::truel::{FIXED, RANDOM, TruelFields, UNLIMITED};
use serde_json::{Value, json};

use super::rules::{Ending, Event, MAX_SHOTS};
use crate::text::{counted, grouped, listed};

pub(super) fn introduce(status: &TruelFields, names: &[String]) -> Vec<String> {
    let order = match status.rule {
        FIXED => "They fire in seat order",
        RANDOM => "Each shooter is drawn by lot",
        _ => "They all fire at once",
    };
    let bullets = match status.bullets[0] {
        UNLIMITED => "unlimited bullets".to_owned(),
        count => format!("{} each", counted(count.into(), "bullet", "bullets")),
    };
    let mut lines = vec![format!("Three meet at dawn. {order}, with {bullets}.")];
    for (seat, (name, chance)) in names.iter().zip(status.marksmanship).enumerate() {
        let percent = format!("{:.1}", 100.0 * chance);
        let percent = percent.trim_end_matches(".0");
        lines.push(format!("  Seat {seat}: {name}, who hits {percent}% of the time."));
    }
    lines.push(String::new());
    lines
}

pub(super) fn tell(event: &Event, names: &[String]) -> String {
    match *event {
        Event::Volley => "They raise their pistols together.".to_owned(),
        Event::Shot { shooter, target, at_living, hit, number } => {
            let turn = usize::from(number);
            let action = match target.map(|seat| (seat, &names[seat])) {
                None => ["fires in the air.", "fires at the clouds.", "fires in the air, and waits."]
                    [turn % 3]
                    .into(),
                Some((seat, _)) if seat == shooter => {
                    "aims at its own seat, and can't miss. It is out.".into()
                }
                Some((_, name)) if !at_living => format!("wastes a bullet on {name}, who is already down."),
                Some((_, name)) if hit => {
                    let fall = ["falls", "goes down", "is out"][turn % 3];
                    format!("aims at {name} and hits! {name} {fall}.")
                }
                Some((_, name)) => {
                    let miss = ["misses", "misses by a hair", "hits a tree", "shoots wide"][turn % 4];
                    format!("aims at {name} and {miss}.")
                }
            };
            format!("{number:>4}. {} {action}", names[shooter])
        }
        Event::Forfeit(seat) => format!("      {}'s pistol blows up: it forfeits, and is out.", names[seat]),
        Event::Over(ending, alive) => {
            let survivors = listed(&alive.map(|seat| &names[seat]).collect::<Vec<_>>(), "and");
            let verdict = match ending {
                Ending::OneLeft => {
                    format!("The smoke clears. {survivors} is the last one standing, and wins.")
                }
                Ending::NobodyLeft => "The smoke clears. Nobody is left standing, and nobody wins.".into(),
                Ending::OutOfBullets => format!("The last bullet is gone. {survivors} walk away, and win."),
                Ending::StandOff => {
                    format!("A stand-off: nobody is in danger. {survivors} walk away, and win.")
                }
                Ending::ShotLimit => {
                    let shots = grouped(MAX_SHOTS.into());
                    format!("Night falls after {shots} shots. {survivors} walk away, and win.")
                }
            };
            format!("\n{verdict}")
        }
    }
}

pub(super) fn scene(status: &TruelFields, events: &[Event]) -> Value {
    let shots = events.iter().filter_map(|event| match *event {
        Event::Shot { shooter, target, hit, .. } => Some((shooter, target, hit)),
        _ => None,
    });
    json!({
        "skill": status.marksmanship.map(|chance| (100.0 * chance).round() as u8),
        "alive": status.alive,
        "bullets": status.bullets.map(|left| (left != UNLIMITED).then_some(left)),
        "shots": shots.collect::<Vec<_>>(),
    })
}
