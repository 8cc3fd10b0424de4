//! Maze's turns, goals and endings, for any number of players. It touches nothing.

use std::cmp::Reverse;
use std::collections::VecDeque;

use plugin_api::maze::{Choice, Coordinate, Illegal, MazeState, Player};

// The calls, as indices into `Info::calls`. `START` is the first `setup`, and `NEXT_GOAL` is any later one.
pub const START: usize = 0;
pub const TAKE_TURN: usize = 1;
pub const NEXT_GOAL: usize = 2;
pub const WIN: usize = 3;

/// A game ends after this many rounds.
pub const MAX_ROUNDS: u32 = 1000;

/// The names of [`Ending`]'s values.
pub(super) const ENDINGS: &[&str] = &["came home", "all passed", "round limit", "nobody left"];

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Ending {
    /// A player with no treasure left to fetch came home.
    CameHome,
    /// Everyone passed in one round.
    AllPassed,
    RoundLimit,
    NobodyLeft,
}

/// A call on a player, after the first `setup`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Call {
    /// The player to move is the first of the state's players.
    TakeTurn,
    /// A later `setup`, which gives the player its new target.
    NextGoal,
    /// Tells the player whether it has won.
    Win(bool),
}

/// What only the referee knows about a player.
#[derive(Clone, Copy, Debug)]
pub struct Quest {
    /// The treasure that it is after, or its home.
    pub target: Coordinate,
    pub treasures: u32,
    /// Whether reaching its target ends the game.
    pub is_homebound: bool,
    pub is_ejected: bool,
    has_moved_this_round: bool,
    has_won: bool,
}

/// A game in progress. Give each player its first `setup`, and then make the calls that
/// [`next_call`](Race::next_call) names. If one fails, [`eject`](Race::eject) its player.
#[derive(Clone)]
pub struct Race {
    state: MazeState,
    /// By seat.
    quests: Vec<Quest>,
    goals: VecDeque<Coordinate>,
    round: u32,
    /// Lower seats have had their turn in this round. After the end, they have had their call of `win`.
    next_seat: usize,
    needs_goal: Option<usize>,
    ending: Option<Ending>,
}

impl Race {
    /// The state's players are in seat order, and `targets` has the first goal of each.
    pub fn new(state: MazeState, targets: &[Coordinate], goals: VecDeque<Coordinate>) -> Self {
        let quest = |&target| Quest {
            target,
            treasures: 0,
            is_homebound: false,
            is_ejected: false,
            has_moved_this_round: false,
            has_won: false,
        };
        Self {
            state,
            quests: targets.iter().map(quest).collect(),
            goals,
            round: 1,
            next_seat: 0,
            needs_goal: None,
            ending: None,
        }
    }

    /// What everyone sees, with the player to move first.
    pub fn state(&self) -> &MazeState {
        &self.state
    }

    /// The same, with this seat first.
    pub fn state_for(&self, seat: usize) -> MazeState {
        let mut state = self.state.clone();
        let place = state.players.iter().position(|player| player.seat == seat);
        state.players.rotate_left(place.unwrap_or(0));
        state
    }

    /// By seat.
    pub fn quests(&self) -> &[Quest] {
        &self.quests
    }

    /// Counted from 1.
    pub fn round(&self) -> u32 {
        self.round
    }

    /// Set from the end of the play, before the calls of `win`.
    pub fn ending(&self) -> Option<Ending> {
        self.ending
    }

    /// The seats that have won, and have not failed since.
    pub fn winners(&self) -> impl Iterator<Item = usize> {
        (0..self.quests.len()).filter(|&seat| self.quests[seat].has_won && !self.quests[seat].is_ejected)
    }

    /// Whom to call next, and how. `None` when all is over.
    pub fn next_call(&mut self) -> Option<(usize, Call)> {
        if let Some(seat) = self.needs_goal.take() {
            return Some((seat, Call::NextGoal));
        }
        if self.ending.is_none() {
            match self.state.players.first().map(|player| player.seat) {
                None => self.end(Ending::NobodyLeft, None),
                Some(seat) if seat >= self.next_seat || self.next_round() => {
                    return Some((seat, Call::TakeTurn));
                }
                Some(_) => {}
            }
        }
        let seat = (self.next_seat..self.quests.len()).find(|&seat| !self.quests[seat].is_ejected)?;
        self.next_seat = seat + 1;
        Some((seat, Call::Win(self.quests[seat].has_won)))
    }

    /// Starts another round and returns true, or else ends the game.
    fn next_round(&mut self) -> bool {
        if self.quests.iter().all(|quest| quest.is_ejected || !quest.has_moved_this_round) {
            self.end(Ending::AllPassed, None);
        } else if self.round == MAX_ROUNDS {
            self.end(Ending::RoundLimit, None);
        } else {
            self.round += 1;
            self.next_seat = 0;
            self.quests.iter_mut().for_each(|quest| quest.has_moved_this_round = false);
        }
        self.ending.is_none()
    }

    /// Takes the answer to [`Call::TakeTurn`]. After an error, eject the player.
    pub fn take_turn(&mut self, choice: Choice) -> Result<(), Illegal> {
        let mover = self.state.me();
        self.state.play(choice)?;
        self.next_seat = mover.seat + 1;
        let Choice::Move { destination, .. } = choice else { return Ok(()) };
        let quest = &mut self.quests[mover.seat];
        quest.has_moved_this_round = true;
        if destination == quest.target && quest.is_homebound {
            self.end(Ending::CameHome, Some(mover.seat));
        } else if destination == quest.target {
            quest.treasures += 1;
            quest.target = self.goals.pop_front().unwrap_or(mover.home);
            quest.is_homebound = self.goals.is_empty() && quest.target == mover.home;
            self.needs_goal = Some(mover.seat);
        }
        Ok(())
    }

    /// Takes a player out. After the end, nobody moves up in its place.
    pub fn eject(&mut self, seat: usize) {
        self.quests[seat].is_ejected = true;
        self.state.players.retain(|player| player.seat != seat);
    }

    fn end(&mut self, ending: Ending, came_home: Option<usize>) {
        // The most treasures win. A tie goes to the one who came home, and then to the nearest to its own target.
        let merit = |player: &Player| {
            let Quest { treasures, target, .. } = self.quests[player.seat];
            (treasures, Some(player.seat) == came_home, Reverse(player.position.distance_squared(target)))
        };
        let merits: Vec<_> = self.state.players.iter().map(merit).collect();
        let best = merits.iter().max();
        for (player, merit) in self.state.players.iter().zip(&merits) {
            self.quests[player.seat].has_won |= Some(merit) == best;
        }
        self.ending = Some(ending);
        self.next_seat = 0;
    }
}
