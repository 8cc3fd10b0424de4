//! Two simple truel engines that the arena is compared with: a bare loop, and processes that talk over pipes.
//! Both play hero, bully and crazy in fixed order, with unlimited bullets and
//! uniform marksmanship, and keep no statistics.

use std::hint::black_box;
use std::io::{self, BufRead, BufReader, Write};
use std::process::{Command, Stdio};
use std::time::Instant;

use plugin_api::Rng;

struct Truel {
    skills: [f64; 3],
    standing: [bool; 3],
}

/// A strategy's own value. Each seat of each game gets a new one, as in the arena.
struct Player {
    seat: usize,
    rng: Rng,
}

type Strategy = fn(&mut Player, &Truel) -> usize;

const STRATEGIES: [Strategy; 3] = [
    |player, truel| pick(player.seat, truel, |low, high| truel.skills[low] >= truel.skills[high]),
    |player, truel| pick(player.seat, truel, |low, high| truel.skills[low] <= truel.skills[high]),
    |player, truel| pick(player.seat, truel, |_, _| player.rng.next_u64() & 1 == 0),
];

fn pick(me: usize, truel: &Truel, prefers_low: impl FnOnce(usize, usize) -> bool) -> usize {
    let low = usize::from(me == 0);
    let high = 2 - usize::from(me == 2);
    let prefers_low = prefers_low(low, high);
    if truel.standing[low] & (prefers_low | !truel.standing[high]) { low } else { high }
}

/// Games a second, where `ask` gives a seat's target.
fn rate(games: u64, mut ask: impl FnMut(&mut Player, &Truel) -> usize) -> f64 {
    let mut dice = Rng::new(1);
    let mut wins = 0;
    let began = Instant::now();
    for _ in 0..games {
        let mut truel = Truel { skills: [dice.unit(), dice.unit(), dice.unit()], standing: [true; 3] };
        let mut players = [0, 1, 2].map(|seat| Box::new(Player { seat, rng: Rng::new(dice.next_u64()) }));
        let mut left = 3;
        let mut seat = 0;
        while left > 1 {
            if truel.standing[seat] {
                let target = ask(&mut players[seat], &truel);
                if dice.chance(truel.skills[seat]) {
                    truel.standing[target] = false;
                    left -= 1;
                }
            }
            seat = if seat == 2 { 0 } else { seat + 1 };
        }
        wins += u64::from(truel.standing[0]);
    }
    black_box(wins);
    games as f64 / began.elapsed().as_secs_f64()
}

/// Strategies are function pointers in this process.
pub fn bare_loop(games: u64) -> f64 {
    let strategies = black_box(STRATEGIES);
    rate(games, |player, truel| strategies[player.seat](player, truel))
}

/// A process for each strategy, and a line of text for each move.
pub fn pipes(games: u64) -> f64 {
    let mut bots = [0, 1, 2].map(|seat| {
        let mut command = Command::new(std::env::current_exe().unwrap());
        let mut bot = command
            .args(["--bot", &seat.to_string()])
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        (BufReader::new(bot.stdout.take().unwrap()).lines(), bot)
    });
    let rate = rate(games, |player, truel| {
        let [a, b, c] = truel.skills;
        let [x, y, z] = truel.standing.map(u8::from);
        let (answers, bot) = &mut bots[player.seat];
        bot.stdin
            .as_ref()
            .unwrap()
            .write_all(format!("{a:.6} {b:.6} {c:.6} {x} {y} {z}\n").as_bytes())
            .unwrap();
        answers.next().unwrap().unwrap().parse().unwrap()
    });
    bots.iter_mut().for_each(|(_, bot)| drop(bot.wait()));
    rate
}

/// The other end of [`pipes`].
pub fn serve(seat: usize) {
    let mut player = Player { seat, rng: Rng::new(2) };
    for line in io::stdin().lines() {
        let numbers: Vec<f64> = line.unwrap().split(' ').map(|number| number.parse().unwrap()).collect();
        let truel = Truel {
            skills: [0, 1, 2].map(|seat| numbers[seat]),
            standing: [3, 4, 5].map(|seat| numbers[seat] > 0.0),
        };
        println!("{}", STRATEGIES[seat](&mut player, &truel));
    }
}
