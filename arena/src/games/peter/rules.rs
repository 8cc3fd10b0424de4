//! The rules of Schwarzer Peter, which play one game draw by draw. It touches nothing.

use plugin_api::abi::peter::{MOST_DRAWS, PeterFields};
use plugin_api::peter::{Card, Draw};

use crate::games::SeatSet;

// The calls, as indices into `Info::calls`.
pub const ARRANGE: usize = 1;
pub const DRAW: usize = 2;

/// The names of [`Ending`]'s values.
pub(super) const ENDINGS: &[&str] = &["left with the Peter", "draw limit", "forfeit"];

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Ending {
    /// Only one player has cards.
    LeftWithPeter,
    /// The Peter has gone round for too long.
    DrawLimit,
    /// Someone failed, or gave an invalid answer.
    Forfeit,
}

/// How a hand became empty.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Exit {
    /// It was dealt only pairs.
    Dealt,
    /// Its last card was drawn.
    Gave,
    /// It laid down its last pair.
    Paired,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Event {
    /// A card changes hands. Only the drawer and the giver see which.
    Drew {
        /// Counted from 1.
        number: usize,
        drawer: usize,
        giver: usize,
        /// Counted from 0, among the giver's `hand_size` cards.
        position: usize,
        hand_size: usize,
        card: Card,
    },
    /// A seat lays down the pair of this rank.
    Paired(usize, u8),
    /// A seat has no cards left, and so has not lost.
    DropOut(usize, Exit),
    /// The game ends, and these seats have lost.
    Over(Ending, SeatSet),
}

/// The cards, and whose turn it is.
#[derive(Clone, Debug)]
pub struct Circle {
    hands: Vec<Vec<Card>>,
    drawer: usize,
    giver: usize,
    /// A bit for each rank whose pair has been laid down.
    laid_down: u16,
    /// By seat: how many draws there had been when it dropped out.
    out_after: [u16; 4],
    /// The past draws, as the ABI packs them.
    draws: Vec<u16>,
}

impl Circle {
    /// Deals `deck` one card at a time, and lays down the pairs.
    pub fn deal(players: usize, deck: &[Card], log: &mut impl FnMut(Event)) -> Self {
        let mut circle = Self::with_hands((0..players).map(|_| Vec::with_capacity(deck.len())).collect());
        for seat in 0..players {
            for &card in deck.iter().skip(seat).step_by(players) {
                circle.take(seat, card, log);
            }
            circle.note_exit(seat, Exit::Dealt, log);
        }
        circle.begin_turn(circle.nearest(players - 1, 1));
        circle
    }

    /// A position without pairs, in which seat 0 is to draw.
    pub fn with_hands(hands: Vec<Vec<Card>>) -> Self {
        let mut circle =
            Self { hands, drawer: 0, giver: 0, laid_down: 0, out_after: [0; 4], draws: Vec::new() };
        circle.begin_turn(0);
        circle
    }

    fn begin_turn(&mut self, drawer: usize) {
        self.drawer = drawer;
        self.giver = self.nearest(drawer, self.hands.len().saturating_sub(1));
    }

    /// In seat order.
    pub fn hands(&self) -> &[Vec<Card>] {
        &self.hands
    }

    pub fn drawer(&self) -> usize {
        self.drawer
    }

    /// The nearest seat before the drawer that has cards.
    pub fn giver(&self) -> usize {
        self.giver
    }

    /// The first seat with cards, going round from `seat` in steps of `step`.
    fn nearest(&self, mut seat: usize, step: usize) -> usize {
        for _ in &self.hands {
            seat += step;
            if seat >= self.hands.len() {
                seat -= self.hands.len();
            }
            if !self.hands[seat].is_empty() {
                break;
            }
        }
        seat
    }

    /// Puts the giver's hand in a new order.
    pub fn arrange(&mut self, cards: &[Card]) -> Result<(), String> {
        let hand = &mut self.hands[self.giver];
        let cards = cards.get(..hand.len()).filter(|cards| as_set(cards) == as_set(hand));
        hand.copy_from_slice(cards.ok_or("changed its cards, and may only change their order")?);
        Ok(())
    }

    pub fn draw(&mut self, position: i32, log: &mut impl FnMut(Event)) -> Result<(), String> {
        let Self { drawer, giver, .. } = *self;
        let hand_size = self.hands[giver].len();
        let valid = usize::try_from(position).ok().filter(|&position| position < hand_size);
        let position = valid.ok_or_else(|| {
            format!("drew position {position}, but the positions are 0 to {}", hand_size - 1)
        })?;
        let card = self.hands[giver].remove(position);
        log(Event::Drew { number: self.draws.len() + 1, drawer, giver, position, hand_size, card });
        let paired = self.take(drawer, card, log);
        self.draws.push(Draw::packed(drawer, giver, position, hand_size, paired));
        self.note_exit(giver, Exit::Gave, log);
        self.note_exit(drawer, Exit::Paired, log);
        self.begin_turn(self.nearest(drawer, 1));
        Ok(())
    }

    /// Gives a seat a card, and returns whether that made a pair.
    fn take(&mut self, seat: usize, card: Card, log: &mut impl FnMut(Event)) -> bool {
        let Some(partner) = self.hands[seat].iter().position(|own| own.rank() == card.rank()) else {
            self.hands[seat].push(card);
            return false;
        };
        self.hands[seat].remove(partner);
        self.laid_down |= 1 << card.rank();
        log(Event::Paired(seat, card.rank()));
        true
    }

    fn note_exit(&mut self, seat: usize, exit: Exit, log: &mut impl FnMut(Event)) {
        if self.hands[seat].is_empty() {
            self.out_after[seat] = self.draws.len() as u16;
            log(Event::DropOut(seat, exit));
        }
    }

    /// How it has ended and who has lost, if it is over.
    #[inline]
    pub fn ending(&self) -> Option<(Ending, usize)> {
        match self.giver == self.drawer {
            true => Some((Ending::LeftWithPeter, self.drawer)),
            false if self.draws.len() == MOST_DRAWS => {
                Some((Ending::DrawLimit, self.hands.iter().position(|hand| hand.contains(&Card::PETER))?))
            }
            false => None,
        }
    }

    /// All that `seat` may see, and the past draws.
    #[inline]
    pub fn seen_by(&self, seat: usize) -> (PeterFields, &[u16]) {
        let mut fields = PeterFields {
            players: self.hands.len() as u8,
            me: seat as u8,
            drawer: self.drawer as u8,
            giver: self.giver as u8,
            laid_down: self.laid_down,
            out_after: self.out_after,
            draw_count: self.draws.len() as u16,
            ..PeterFields::EMPTY
        };
        fields.hand[..self.hands[seat].len()].copy_from_slice(&self.hands[seat]);
        for (seat, hand) in self.hands.iter().enumerate() {
            fields.hand_sizes[seat] = hand.len() as u8;
        }
        (fields, &self.draws)
    }
}

/// A bit for each card. A plugin may answer with any byte, and those past the deck's share the last bit.
fn as_set(cards: &[Card]) -> u32 {
    let mut set = 0;
    for &card in cards {
        set |= 1 << bytemuck::cast::<Card, u8>(card).min(31);
    }
    set
}
