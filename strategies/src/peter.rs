//! Strategies for Schwarzer Peter.

use plugin_api::Rng;
use plugin_api::peter::{Card, PeterPlayer, PeterStatus};

/// Shuffles, and draws any card. Nobody can exploit it, and it exploits nobody.
#[derive(Default)]
pub struct Random;

impl PeterPlayer for Random {
    fn arrange(&mut self, hand: &mut [Card], _game: &PeterStatus, rng: &mut Rng) {
        rng.shuffle(hand);
    }

    fn draw(&mut self, game: &PeterStatus, rng: &mut Rng) -> usize {
        rng.below(game.hand_size(game.giver()))
    }
}

/// Puts the Peter first, and draws the first card.
#[derive(Default)]
pub struct Eager;

impl PeterPlayer for Eager {
    fn arrange(&mut self, hand: &mut [Card], _game: &PeterStatus, _rng: &mut Rng) {
        put_peter_at(0, hand);
    }

    fn draw(&mut self, _game: &PeterStatus, _rng: &mut Rng) -> usize {
        0
    }
}

/// Never rearranges, so its newest card is its last, and draws the last card.
#[derive(Default)]
pub struct Lazy;

impl PeterPlayer for Lazy {
    fn arrange(&mut self, _hand: &mut [Card], _game: &PeterStatus, _rng: &mut Rng) {}

    fn draw(&mut self, game: &PeterStatus, _rng: &mut Rng) -> usize {
        game.hand_size(game.giver()) - 1
    }
}

/// Notices which end a player draws from. It offers the Peter at that end, and expects the player
/// to keep it there too.
#[derive(Default)]
pub struct Reader;

impl PeterPlayer for Reader {
    fn arrange(&mut self, hand: &mut [Card], game: &PeterStatus, rng: &mut Rng) {
        rng.shuffle(hand);
        put_peter_at(if likes_the_front(game, game.drawer(), rng) { 0 } else { hand.len() - 1 }, hand);
    }

    fn draw(&mut self, game: &PeterStatus, rng: &mut Rng) -> usize {
        match game.hand_size(game.giver()) {
            1 => 0,
            2 => usize::from(likes_the_front(game, game.giver(), rng)),
            size => 1 + rng.below(size - 2),
        }
    }
}

/// By its last few draws, or else by a guess.
fn likes_the_front(game: &PeterStatus, seat: usize, rng: &mut Rng) -> bool {
    let recent = game.draws().rev().take(24).filter(|draw| draw.drawer == seat);
    let leaning: i32 = recent
        .map(|draw| i32::from(draw.position == 0) - i32::from(draw.position + 1 == draw.hand_size))
        .sum();
    if leaning == 0 { rng.chance(0.5) } else { leaning > 0 }
}

fn put_peter_at(position: usize, hand: &mut [Card]) {
    if let Some(found) = hand.iter().position(|card| card.is_peter()) {
        hand.swap(found, position);
    }
}
