//! One game of Schwarzer Peter, draw by draw.

use plugin_api::abi::peter::{MOST_DRAWS, PeterFields};
use plugin_api::peter::{Card, Draw};

use crate::games::SeatSet;

/// The names of [`Ending`]'s values.
pub(super) const ENDINGS: &[&str] = &["left with the Peter", "draw limit", "forfeit"];

/// Why a game is over.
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

/// Something that happens in a game.
#[derive(Clone, Debug, PartialEq)]
pub enum Event {
    /// A card changes hands. Only these two see which.
    Drew {
        /// Counted from 1.
        number: usize,
        /// Who takes it.
        drawer: usize,
        /// From whom.
        giver: usize,
        /// From 0.
        position: usize,
        /// Out of how many.
        hand_size: usize,
        /// Which card.
        card: Card,
    },
    /// A seat lays down the pair of this rank.
    Paired(usize, u8),
    /// A seat has no cards left, and so has not lost.
    DropOut(usize, Exit),
    /// These have lost.
    Over(Ending, SeatSet),
}

/// The cards, and whose turn it is.
#[derive(Clone, Debug)]
pub struct Circle {
    hands: Vec<Vec<Card>>,
    drawer: usize,
    laid_down: u16,
    out_after: [u16; 4],
    /// As the ABI packs them.
    draws: Vec<u16>,
}

impl Circle {
    /// Deals `deck` one card at a time, and lays down the pairs.
    pub fn deal(players: usize, deck: &[Card], log: &mut impl FnMut(Event)) -> Self {
        let mut circle = Self::with_hands(vec![Vec::new(); players]);
        for seat in 0..players {
            for &card in deck.iter().skip(seat).step_by(players) {
                circle.take(seat, card, log);
            }
            circle.note_exit(seat, Exit::Dealt, log);
        }
        circle.drawer = circle.nearest(players - 1, 1);
        circle
    }

    /// A position without pairs, in which seat 0 is to draw.
    pub fn with_hands(hands: Vec<Vec<Card>>) -> Self {
        Self { hands, drawer: 0, laid_down: 0, out_after: [0; 4], draws: Vec::new() }
    }

    /// In seat order.
    pub fn hands(&self) -> &[Vec<Card>] {
        &self.hands
    }

    /// Whose turn it is.
    pub fn drawer(&self) -> usize {
        self.drawer
    }

    /// The nearest seat before the drawer that has cards.
    pub fn giver(&self) -> usize {
        self.nearest(self.drawer, self.hands.len() - 1)
    }

    /// The first seat with cards, going round from `seat` in steps of `step`.
    fn nearest(&self, seat: usize, step: usize) -> usize {
        let mut seats = (1..=self.hands.len()).map(|count| (seat + count * step) % self.hands.len());
        seats.find(|&seat| !self.hands[seat].is_empty()).expect("someone holds the Peter")
    }

    /// Puts the giver's hand in a new order.
    pub fn arrange(&mut self, cards: &[Card]) -> Result<(), String> {
        let giver = self.giver();
        let (hand, cards) = (&mut self.hands[giver], cards);
        let cards = cards.get(..hand.len()).filter(|cards| hand.iter().all(|card| cards.contains(card)));
        hand.copy_from_slice(cards.ok_or("changed its cards, and may only change their order")?);
        Ok(())
    }

    /// Plays the drawer's turn.
    pub fn draw(&mut self, position: i32, log: &mut impl FnMut(Event)) -> Result<(), String> {
        let (drawer, giver) = (self.drawer, self.giver());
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
        self.drawer = self.nearest(drawer, 1);
        Ok(())
    }

    /// Whether the card made a pair.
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
    pub fn ending(&self) -> Option<(Ending, usize)> {
        let holder = || self.hands.iter().position(|hand| hand.contains(&Card::PETER));
        match self.giver() == self.drawer {
            true => Some((Ending::LeftWithPeter, self.drawer)),
            false if self.draws.len() == MOST_DRAWS => Some((Ending::DrawLimit, holder()?)),
            false => None,
        }
    }

    /// All that `seat` may see, and the past draws.
    pub fn seen_by(&self, seat: usize) -> (PeterFields, &[u16]) {
        let [players, me, drawer, giver] =
            [self.hands.len(), seat, self.drawer, self.giver()].map(|number| number as u8);
        let (laid_down, out_after, draw_count) = (self.laid_down, self.out_after, self.draws.len() as u16);
        let mut fields = PeterFields {
            players,
            me,
            drawer,
            giver,
            laid_down,
            out_after,
            draw_count,
            ..PeterFields::EMPTY
        };
        fields.hand[..self.hands[seat].len()].copy_from_slice(&self.hands[seat]);
        fields.hand_sizes.iter_mut().zip(&self.hands).for_each(|(size, hand)| *size = hand.len() as u8);
        (fields, &self.draws)
    }
}
