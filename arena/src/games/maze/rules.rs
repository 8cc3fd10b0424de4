//! The referee's side of one game of Maze, for any number of players.

use std::collections::VecDeque;

use plugin_api::maze::{Choice, Coordinate, Illegal, MazeState};

/// A game ends after this many rounds.
pub const MAX_ROUNDS: u32 = 1000;

/// The names of [`Ending`]'s values.
pub(super) const ENDINGS: &[&str] = &["came home", "all passed", "round limit", "nobody left"];

/// Why a game is over.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Ending {
    /// A player with no treasure left to fetch came home.
    CameHome,
    /// Everyone passed in one round.
    AllPassed,
    /// The most rounds were played.
    RoundLimit,
    /// Everyone was ejected.
    NobodyLeft,
}

/// A call on a player, after the first `setup`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Call {
    /// It is the first of the state's players.
    TakeTurn,
    /// `setup` with its new target.
    NextGoal,
    /// Whether it has won.
    Win(bool),
}

/// What only the referee knows about a player.
#[derive(Clone, Copy, Debug)]
pub struct Quest {
    /// The treasure that it is after, or its home.
    pub target: Coordinate,
    /// How many it has fetched.
    pub treasures: u32,
    /// Whether reaching its target ends the game.
    pub is_homebound: bool,
    /// Whether it has failed.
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
    /// Lower seats have had their turn in this round, or after the end, their `win`.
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
        state
            .players
            .rotate_left(self.state.players.iter().position(|player| player.seat == seat).unwrap_or(0));
        state
    }

    /// By seat.
    pub fn quests(&self) -> &[Quest] {
        &self.quests
    }

    /// From 1.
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

    /// Starts another round, or else ends the game.
    fn next_round(&mut self) -> bool {
        if self.quests.iter().all(|quest| quest.is_ejected || !quest.has_moved_this_round) {
            self.end(Ending::AllPassed, None);
        } else if self.round == MAX_ROUNDS {
            self.end(Ending::RoundLimit, None);
        } else {
            (self.round, self.next_seat) = (self.round + 1, 0);
            self.quests.iter_mut().for_each(|quest| quest.has_moved_this_round = false);
        }
        self.ending.is_none()
    }

    /// Takes the answer to [`Call::TakeTurn`]. After an error, eject the player.
    pub fn take_turn(&mut self, choice: Choice) -> Result<(), Illegal> {
        let mover = self.state.me();
        self.state.play(choice)?;
        self.next_seat = mover.seat + 1;
        let (Choice::Move { destination, .. }, quest) = (choice, &mut self.quests[mover.seat]) else {
            return Ok(());
        };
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

    fn end(&mut self, ending: Ending, terminator: Option<usize>) {
        // The most treasures, then the one who came home, then the nearest to its own target.
        let merit = |player: &plugin_api::maze::Player| {
            let quest = self.quests[player.seat];
            (
                quest.treasures,
                Some(player.seat) == terminator,
                std::cmp::Reverse(player.position.distance_squared(quest.target)),
            )
        };
        let best = self.state.players.iter().map(merit).max();
        let winners: Vec<usize> = self
            .state
            .players
            .iter()
            .filter(|player| Some(merit(player)) == best)
            .map(|player| player.seat)
            .collect();
        winners.into_iter().for_each(|seat| self.quests[seat].has_won = true);
        (self.ending, self.next_seat) = (Some(ending), 0);
    }
}
