//! One game under a teacher's rules, as the host knows it: who is to move, what they see, and the moves so far. It touches
//! nothing. All that the rules reply is checked here.

use std::collections::VecDeque;

use plugin_api::Rng;
use plugin_api::abi::rules::{Request, StepHead};

use crate::games::custom::{Ending, Event, Facts, PlayedMove, Sight};
use crate::games::{Counts, MAX_SEATS, Outcome, SeatSet};
use crate::text::grouped;

/// A game that is longer is taken to have no end.
const MOST_STEPS: usize = 10_000;
/// Each step moves the rules' generator 2³² draws on, so no two steps see the same numbers.
const STEP_JUMP: u64 = Rng::STRIDE << 32;
/// A message lists no more than the last so many moves.
const MOVES_LISTED: usize = 100;
const GARBLED: &str = "the rules wrote over the arena's shared memory; look for a bad pointer or index";

#[derive(Clone, Copy)]
struct Move {
    /// From 1.
    step: u16,
    seat: u8,
    chosen: i32,
}

pub(crate) struct Position {
    seed: u64,
    /// It draws the moves of seats that have forfeited.
    luck: Rng,
    /// Where the rules keep the game, while they do.
    pub(super) slot: Option<u32>,
    /// How many replies it has taken. The first set the game up.
    replies: usize,
    to_move: SeatSet,
    /// The questions of the seats to move, and where each one's begins and ends.
    sights: Vec<u8>,
    places: [[u32; 2]; MAX_SEATS],
    chosen: [i32; MAX_SEATS],
    history: Vec<Move>,
    forfeited: SeatSet,
    told_forfeits: SeatSet,
    /// Whether the rules have taken a step that the referee has yet to hear of.
    pub is_ahead: bool,
    pub outcome: Option<Outcome>,
    pub counts: Counts,
    /// It stays empty unless the story is wanted.
    pub events: Vec<Event>,
    /// The replies to come, in a game that is played again.
    pub(super) known_replies: VecDeque<Vec<u8>>,
}

impl AsMut<Self> for Position {
    #[inline]
    fn as_mut(&mut self) -> &mut Self {
        self
    }
}

#[inline(always)]
fn take<'a>(reply: &mut &'a [u8], len: usize) -> Result<&'a [u8], String> {
    let (taken, rest) = reply.split_at_checked(len).ok_or(GARBLED)?;
    *reply = rest;
    Ok(taken)
}

impl Position {
    /// A game that the rules have yet to set up.
    pub fn new(mut hidden: Rng) -> Self {
        Self::with_luck(hidden.next_u64(), Rng::new(hidden.next_u64()))
    }

    fn with_luck(seed: u64, luck: Rng) -> Self {
        Self {
            seed,
            luck,
            slot: None,
            replies: 0,
            to_move: SeatSet::default(),
            sights: Vec::new(),
            places: Default::default(),
            chosen: Default::default(),
            history: Vec::new(),
            forfeited: SeatSet::default(),
            told_forfeits: SeatSet::default(),
            is_ahead: false,
            outcome: None,
            counts: Default::default(),
            events: Vec::new(),
            known_replies: VecDeque::new(),
        }
    }

    /// The same game before it was set up, which is good only for checking replies.
    pub(super) fn restarted(&self) -> Self {
        Self::with_luck(self.seed, Rng::new(0))
    }

    /// The seats to move that haven't forfeited.
    #[inline]
    pub fn to_ask(&self) -> SeatSet {
        SeatSet(self.to_move.0 & !self.forfeited.0)
    }

    /// Whether the game goes on, and there is nobody to ask.
    #[inline]
    pub(super) fn waits_for_rules(&self) -> bool {
        self.outcome.is_none() && self.to_ask().is_empty()
    }

    /// What a seat is shown, if it is to move.
    #[inline]
    pub fn sight<'a>(&'a self, facts: &'a Facts, seat: usize) -> Option<Sight<'a>> {
        let [start, end] = self.places[seat];
        self.to_move
            .has(seat)
            .then(|| Sight { view: &facts.view, bytes: &self.sights[start as usize..end as usize] })
    }

    /// All that the latest reply has shown.
    pub(super) fn shown(&self) -> (u8, &[u8], Counts) {
        (self.to_move.0, &self.sights, self.counts)
    }

    /// The move must be legal.
    #[inline]
    pub fn choose(&mut self, seat: usize, chosen: i32) {
        self.chosen[seat] = chosen;
    }

    pub fn forfeit(&mut self, seat: usize) {
        self.forfeited = self.forfeited.with(seat);
    }

    /// Ends the game without a result, once the rules can't be trusted.
    pub fn abandon(&mut self) {
        (self.to_move, self.outcome) = (SeatSet::default(), Some(Outcome::default()));
        self.events.clear();
    }

    #[inline]
    fn request_for(&self, step: usize, seats: SeatSet, moves: [i32; MAX_SEATS]) -> Request {
        let rng = self.seed.wrapping_add(STEP_JUMP.wrapping_mul(step as u64));
        Request { slot: self.slot.unwrap_or(0), seats: seats.0, tell: 0, reserved: 0, rng, moves }
    }

    /// Ends the step, with moves at random for those that have forfeited.
    #[inline]
    pub(super) fn request(&mut self, facts: &Facts, tell: bool) -> Request {
        for seat in self.to_move {
            if self.forfeited.has(seat) {
                let count = self.sight(facts, seat).map_or(0, Sight::legal_count);
                let place = self.luck.below(count);
                self.chosen[seat] =
                    self.sight(facts, seat).and_then(|sight| sight.legal().nth(place)).unwrap_or(0);
            }
            self.history.push(Move {
                step: self.replies as u16,
                seat: seat as u8,
                chosen: self.chosen[seat],
            });
        }
        if tell {
            let played = |seat| PlayedMove {
                seat,
                chosen: self.chosen[seat],
                sight: self.sight(facts, seat).map_or(Vec::new(), |sight| sight.bytes.to_vec()),
            };
            let (moves, forfeits) =
                (self.to_move.map(played).collect(), self.forfeited.0 & !self.told_forfeits.0);
            self.events.push(Event {
                step: self.replies,
                moves,
                forfeits: SeatSet(forfeits),
                ..Event::default()
            });
            self.told_forfeits = self.forfeited;
        }
        Request { tell: tell.into(), ..self.request_for(self.replies, self.to_move, self.chosen) }
    }

    /// Every request that it has made.
    pub(super) fn past_requests(&self) -> Vec<Request> {
        let steps = self.history.chunk_by(|a, b| a.step == b.step).map(|step| {
            let mut moves = [0; MAX_SEATS];
            step.iter().for_each(|played| moves[usize::from(played.seat)] = played.chosen);
            self.request_for(
                step[0].step.into(),
                step.iter().map(|played| played.seat.into()).collect(),
                moves,
            )
        });
        let start = self.request_for(0, SeatSet::default(), [0; MAX_SEATS]);
        [start].into_iter().chain(steps).take(self.replies).collect()
    }

    /// Whether these are legal moves of just the seats that are to move.
    pub(super) fn allows(&self, facts: &Facts, request: &Request) -> bool {
        let is_legal = |seat| self.sight(facts, seat).is_some_and(|sight| sight.allows(request.moves[seat]));
        self.to_move.0 == request.seats && self.to_move.into_iter().all(is_legal)
    }

    /// Takes the reply to its latest request from the start of `reply`. An error begins with the name of what is wrong.
    #[inline]
    pub(super) fn take_reply(&mut self, facts: &Facts, reply: &mut &[u8]) -> Result<(), String> {
        let head: StepHead = bytemuck::pod_read_unaligned(take(reply, size_of::<StepHead>())?);
        if head.seats >> facts.seats != 0 {
            return Err(format!(
                "to_move gave a seat that the game lacks; its seats are 0 to {}",
                facts.seats - 1
            ));
        }
        self.to_move = SeatSet::default();
        self.sights.clear();
        self.replies += 1;
        for seat in SeatSet(head.seats as u8) {
            let size = check_sight(facts, seat, reply)?;
            self.places[seat] = [self.sights.len() as u32, (self.sights.len() + size) as u32];
            self.sights.extend_from_slice(take(reply, size)?);
        }
        self.to_move = SeatSet(head.seats as u8);
        if self.to_move.is_empty() {
            self.end(facts, head.scores as usize, bytemuck::pod_read_unaligned(take(reply, 8 * MAX_SEATS)?))?;
        } else if self.replies > MOST_STEPS {
            return Err(format!(
                "to_move still gave seats after {} steps, so the game doesn't end; give none once it is over, and end it at a number of turns if players can go on for ever",
                grouped(MOST_STEPS as u64)
            ));
        }
        let [sentence, picture] = [head.sentence_len as usize, head.picture_len as usize];
        let texts = take(reply, (sentence + picture).next_multiple_of(8))?;
        if let Some(event) = self.events.last_mut() {
            event.sentence = String::from_utf8_lossy(&texts[..sentence]).into();
            event.picture = String::from_utf8_lossy(&texts[sentence..][..picture]).into();
            let score = |&count: &u32| facts.scale.score(f64::from(count) / facts.scale.full());
            event.scores =
                self.counts[..facts.seats].iter().filter(|_| self.outcome.is_some()).map(score).collect();
        }
        Ok(())
    }

    fn end(&mut self, facts: &Facts, count: usize, scores: [f64; MAX_SEATS]) -> Result<(), String> {
        let (seats, scale) = (facts.seats, facts.scale);
        if count != seats {
            return Err(format!("scores gave a list of {count}; give a score for each of the {seats} seats"));
        }
        let [least, most] = scale.range();
        // A sum of fractions may miss the end of the range by its last bits.
        let slack = 1e-9 * (most - least);
        for (seat, &score) in scores[..seats].iter().enumerate() {
            if !(least - slack..=most + slack).contains(&score) {
                let range = scale.range_text();
                return Err(format!(
                    "scores gave seat {seat} the score {score}, outside score_range, which is {range}; widen that, or fix the score"
                ));
            }
            self.counts[seat] =
                if self.forfeited.has(seat) { 0 } else { scale.count(score.clamp(least, most)) };
        }
        let best = self.counts[..seats].iter().max();
        let winners: SeatSet = (0..seats).filter(|&seat| Some(&self.counts[seat]) == best).collect();
        let ending = if winners.count() == 1 { Ending::OneBest } else { Ending::Tie };
        self.outcome = Some(Outcome { winners, ending: ending as u8 });
        Ok(())
    }

    /// A sentence with the moves of its first so many `steps`.
    pub(super) fn moves_in_words(&self, steps: usize) -> String {
        let all = &self.history[..self.history.partition_point(|played| usize::from(played.step) <= steps)];
        if all.is_empty() {
            return "No move had been made.".into();
        }
        let last = &all[all.len().saturating_sub(MOVES_LISTED)..];
        let step = |step: &[Move]| {
            Vec::from_iter(step.iter().map(|own| format!("{}:{}", own.seat, own.chosen))).join("+")
        };
        let which = match last.len() < all.len() {
            true => format!("last {MOVES_LISTED} of the {} moves", grouped(all.len() as u64)),
            false => "moves".into(),
        };
        let steps = Vec::from_iter(last.chunk_by(|a, b| a.step == b.step).map(step));
        format!("The {which} that led there, as seat:move, were {}.", steps.join(", "))
    }
}

/// Checks the question at the start of `reply`, and gives its size.
#[inline]
fn check_sight(facts: &Facts, seat: usize, reply: &[u8]) -> Result<usize, String> {
    let sight = Sight { view: &facts.view, bytes: reply.get(..facts.view.question_size(0)).ok_or(GARBLED)? };
    let (count, most) = (sight.legal_count(), facts.most_moves);
    if count == 0 {
        return Err(format!(
            "legal_moves gave seat {seat} no legal move; give it one, such as a pass, or leave it out of to_move"
        ));
    }
    if count > most {
        return Err(format!(
            "legal_moves gave {count} moves, and most_moves is {most}; raise that to up to 16384, or split the choice into two"
        ));
    }
    if let Some((field, len)) = sight.overlong_list() {
        let (name, most) = (&field.name, field.most.unwrap_or(0));
        return Err(format!(
            "view gave seat {seat} the list {name} with {len} items, past its greatest length of {most}; declare it longer, or show less"
        ));
    }
    Ok(facts.view.question_size(count))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::{Facts, Position};

    proptest! {
        #![proptest_config(crate::seeded_cases())]

        #[test]
        fn fuzz_any_reply_is_refused_or_can_be_played(
            words in prop::collection::vec(prop_oneof![6 => 0..4u32, 1 => any::<u32>()], 0..40)
        ) {
            let facts = Facts::parse("name A\nview int[2] a;\nseats 2\nscore_range 0 1\nmost_moves 3\n").unwrap();
            let mut position = Position::new(plugin_api::Rng::new(0));
            position.request(&facts, true);
            if position.take_reply(&facts, &mut bytemuck::cast_slice(&words)).is_ok() {
                (0..2).for_each(|seat| position.forfeit(seat));
                let request = position.request(&facts, true);
                prop_assert!(position.allows(&facts, &request));
            }
        }
    }
}
