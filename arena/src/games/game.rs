//! The trait that a game's rules implement. Only the referee is generic over it; all else uses `engine::AnyGame`.

use plugin_api::Rng;

use super::info::as_numbers;
use super::{
    BadOption, Blunder, Columns, Format, Info, MAX_SEATS, Options, Purpose, ROWS, Scratch, SeatRef, SeatSet,
    Turn,
};
use crate::text::listed;

/// A game under chosen options.
///
/// A game goes in steps. In each, some seats are shown a [`view`](Game::view) and either
/// [`answer`](Game::answer) or [`forfeit`](Game::forfeit), in any order. Then
/// [`advance`](Game::advance) says what comes next. The first step asks call 0 of every seat, and a game
/// has fewer than 65,536 steps.
///
/// A seat's view may be written after others have answered, so those answers must not show in it
/// until the step is over.
///
/// The methods that have defaults add a story, advice for `check`, figures for the report, or speed.
pub trait Game: Sized + Send + Sync + 'static {
    const INFO: &'static Info;

    /// Whether the game has [`Game::shorten`] and [`Game::lengthen`]. The referee keeps every answer of a game in
    /// flight, and short ones cost it almost nothing. Such a game has at most four seats.
    const HAS_SHORT_ANSWERS: bool = false;

    /// Whether it stands for a teacher's own rules. It then has [`Game::counts`] and [`Game::advance_ahead`].
    #[doc(hidden)]
    const IS_CUSTOM: bool = false;

    /// An array with room for the game's most seats.
    type PerSeat<T: Copy + Default + Send>: AsRef<[T]> + AsMut<[T]> + Copy + Default + Send;
    /// The variant and the public luck, which all seatings of a lineup share.
    type Deal: Send;
    /// A game in progress.
    type State: Send;
    /// Something that happened, for the story of a game. It is `()` in a game without a story.
    type Event: Send;

    /// Reads the options, and takes the purpose's default for those that are missing.
    fn configure(options: &Options, purpose: Purpose) -> Result<Self, BadOption>;

    fn format(&self) -> &Format;

    /// The same as [`Format::seats`]. A game whose number of seats never varies is faster if it returns a constant.
    #[inline]
    fn seats(&self) -> usize {
        self.format().seats
    }

    /// The bytes of a view, a multiple of 8.
    fn view_size(&self) -> usize;

    /// The bytes of an answer, a multiple of 8.
    fn answer_size(&self) -> usize;

    /// Draws what every seat may know, such as a board.
    fn deal(&self, variant: usize, public: Rng) -> Self::Deal;

    /// Sets up one game. No view may reveal `hidden`'s numbers.
    fn start(&self, deal: &Self::Deal, hidden: Rng) -> Self::State;

    /// Writes what `seat` may see, in the layout of the plugin API.
    fn view(&self, state: &Self::State, call: usize, seat: usize, view: &mut [u8]);

    /// Takes a seat's answer, which may be any bytes at all. One that breaks the rules is a fault: the
    /// error says what the seat did, and [`forfeit`](Game::forfeit) follows.
    fn answer(&self, state: &mut Self::State, call: usize, seat: usize, answer: &[u8]) -> Result<(), String>;

    /// Takes a fault in place of an answer. That seat is not asked again.
    fn forfeit(&self, state: &mut Self::State, seat: usize);

    /// Plays out the answers of a step.
    fn advance(&self, state: &mut Self::State, log: &mut impl FnMut(Self::Event)) -> Step;

    /// Advances the games of these seats, of which there are at most [`CHUNK`], and drops their events. All their steps
    /// asked `call`. `then` gets each game in turn: what holds its state, its number among these, and its next step.
    /// The truel overrides it with a faster form.
    #[doc(hidden)]
    #[inline(always)]
    fn advance_many<T: AsMut<Self::State>>(
        &self,
        states: &mut [T],
        _call: usize,
        ready: &[SeatRef],
        _scratch: &mut Scratch,
        mut then: impl FnMut(&mut T, usize, Step),
    ) {
        for (number, seat) in ready.iter().enumerate() {
            let holder = &mut states[seat.place()];
            let step = self.advance(holder.as_mut(), &mut drop);
            then(holder, number, step);
        }
    }

    /// [`answer`](Game::answer) and [`advance_many`](Game::advance_many) in one, for games that take turns.
    #[doc(hidden)]
    fn take_many_turns<T: AsMut<Self::State>>(
        &self,
        states: &mut [T],
        turns: &[SeatRef],
        answers: &[u8],
        scratch: &mut Scratch,
        then: impl FnMut(&mut T, usize, Step),
    ) {
        for (turn, answer) in turns.iter().zip(answers.chunks_exact(self.answer_size())) {
            let _ = self.answer(states[turn.place()].as_mut(), 1, turn.seat(), answer);
        }
        self.advance_many(states, 1, turns, scratch, then);
    }

    /// Release 1.0's way to advance many games, of at most 65,536 in flight. The arena doesn't call it.
    fn advance_all<T: AsMut<Self::State>>(
        &self,
        states: &mut [T],
        _call: usize,
        ready: &[u16],
        mut then: impl Then<T>,
    ) {
        for &index in ready {
            let holder = &mut states[usize::from(index)];
            let step = self.advance(holder.as_mut(), &mut drop);
            then(holder, index, step);
        }
    }

    /// Whether every step from here on asks call 1 of one seat, and no answer can break the rules. Such steps are faster.
    #[inline]
    fn takes_turns(&self, _state: &Self::State) -> bool {
        false
    }

    /// Release 1.0's way to take many turns. The arena doesn't call it.
    fn take_turns<T: AsMut<Self::State>>(
        &self,
        states: &mut [T],
        turns: &[Asker],
        answers: &[u8],
        mut then: impl Then<T>,
    ) {
        for (turn, answer) in turns.iter().zip(answers.chunks_exact(self.answer_size())) {
            let _ = self.answer(states[usize::from(turn.table)].as_mut(), 1, turn.seat.into(), answer);
            self.advance_all(states, 1, &[turn.table], &mut then);
        }
    }

    /// How many answers a game can take while it is kept in [`Columns`], which is by far the fastest way. It is zero for a game
    /// without the three methods below. One with them has at most three seats, and short answers that can't break its rules. It
    /// has none for call 0, and only call 1 after that. Its seats are asked one at a time, from the lowest of each step.
    #[doc(hidden)]
    #[inline(always)]
    fn answers_in_columns(&self) -> usize {
        0
    }

    /// Puts a new game in a row, and returns the seat to ask first.
    #[doc(hidden)]
    fn begin_row(&self, _columns: &mut Columns, _row: usize, _state: &Self::State) -> Turn {
        unreachable!("a game in columns has this method too")
    }

    #[doc(hidden)]
    fn view_row(&self, _columns: &Columns, _row: usize, _view: &mut [u8]) {
        unreachable!("a game in columns has this method too")
    }

    /// Gives each row the short answer of the seat whose turn it was, and writes its next turn. An empty row may hold anything.
    #[doc(hidden)]
    fn play_rows(&self, _columns: &mut Columns, _answers: &[u32; ROWS], _turns: &mut [Turn; ROWS]) {
        unreachable!("a game in columns has this method too")
    }

    /// What each seat's score counts as, once the game is over.
    #[doc(hidden)]
    fn counts(&self, _state: &Self::State) -> Counts {
        unreachable!("a teacher's game has this method too")
    }

    /// Does the work of [`advance`](Game::advance) for the games of these seats, which will each be advanced next. It gets a
    /// whole batch, since to ask the rules costs as much as hundreds of steps.
    #[doc(hidden)]
    fn advance_ahead<T: AsMut<Self::State>>(&self, _states: &mut [T], _ready: &[SeatRef]) {}

    /// Readies the first state of a game that is about to be played again, up to where `current` is.
    #[doc(hidden)]
    fn prepare_retrace(&self, _first: &mut Self::State, _current: &Self::State) {}

    /// A number below 4 that says all that the rules take from an answer to one of [`Info::answered`].
    fn shorten(&self, _answer: &[u8]) -> u8 {
        unreachable!("a game with short answers has this method too")
    }

    /// Writes an answer that has this short form.
    fn lengthen(&self, _short: u8, _answer: &mut [u8]) {
        unreachable!("a game with short answers has this method too")
    }

    /// Whether `check` should warn of an answer that this state is about to take.
    fn review(&self, _state: &Self::State, _call: usize, _seat: usize, _answer: &[u8]) -> Option<Blunder> {
        None
    }

    /// At the end of a game with an [`Info::effort`]: how much a seat spent, and how much was needed.
    fn effort(&self, _state: &Self::State, _seat: usize) -> [u64; 2] {
        [0; 2]
    }

    /// What kind of answer this is, in a few words, for a count of an entry's habits.
    fn habit(
        &self,
        _state: &Self::State,
        _call: usize,
        _seat: usize,
        _answer: &[u8],
    ) -> Option<&'static str> {
        None
    }

    /// Which range of [`Info::handicaps`] a seat starts in.
    fn handicap(&self, _state: &Self::State, _seat: usize) -> Option<usize> {
        None
    }

    /// All that a page needs to draw the game, after these events.
    fn scene(&self, _state: &Self::State, _events: &[Self::Event]) -> serde_json::Value {
        serde_json::Value::Null
    }

    /// The lines that open a game's story.
    fn introduce(&self, _state: &Self::State, audience: &Audience) -> Vec<String> {
        vec![format!("{}, among {}.", Self::INFO.title, listed(&audience.names, "and"))]
    }

    /// One event of the story, in words. Where no event has any words, the story lists the answers as numbers.
    fn tell(&self, _event: &Self::Event, _audience: &Audience) -> String {
        String::new()
    }
}

/// How many games are advanced at a time. That many fit in the processor's first-level cache.
pub const CHUNK: usize = 128;

/// In release 1.0's methods for many games, it is called for each that has advanced, with the value that holds its state, its index, and its next step.
pub trait Then<T>: FnMut(&mut T, u16, Step) {}

impl<T, F: FnMut(&mut T, u16, Step)> Then<T> for F {}

/// In release 1.0's methods for many games, the game and the seat that wait for a question's answer.
#[derive(Clone, Copy, Default)]
#[repr(align(4))]
pub struct Asker {
    /// The game's index among those in flight.
    pub table: u16,
    pub seat: u16,
}

/// Whom a story is told to.
pub struct Audience {
    /// The players' names, in seat order.
    pub names: Vec<String>,
    /// The seats whose secrets it may know: all of them, unless a person is playing.
    pub confides: SeatSet,
    /// Whether it needs pictures made of text. A page draws its own.
    pub needs_pictures: bool,
}

impl Audience {
    /// An answer in a game that has no story of its own.
    pub(crate) fn tell_answer(&self, seat: usize, answer: &[u8]) -> Option<String> {
        self.confides.has(seat).then(|| format!("{} answers {}.", self.names[seat], as_numbers(answer)))
    }

    /// Says who wins. It is the last sentence of a game that has no story of its own.
    pub(crate) fn tell_winners(&self, winners: SeatSet) -> String {
        match &winners.map(|seat| &self.names[seat]).collect::<Vec<_>>()[..] {
            [] => "Nobody wins.".to_owned(),
            [winner] => format!("{winner} wins."),
            winners => format!("{} win.", listed(winners, "and")),
        }
    }
}

/// What a game needs next: answers from some seats, or from none if it is over.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Step {
    /// An index into [`Info::calls`].
    pub call: u8,
    pub seats: SeatSet,
    /// This has a meaning only once the game is over.
    pub outcome: Outcome,
}

impl Step {
    /// Asks at least one seat.
    pub fn ask(call: usize, seats: SeatSet) -> Self {
        Self { call: call as u8, seats, outcome: Outcome::default() }
    }

    pub fn over(winners: SeatSet, ending: u8) -> Self {
        Self { call: 0, seats: SeatSet::default(), outcome: Outcome { winners, ending } }
    }
}

/// What each seat's score in one game counts as.
pub(crate) type Counts = [u32; MAX_SEATS];

/// How a game ended.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Outcome {
    /// There may be none, or many.
    pub winners: SeatSet,
    /// An index into [`Info::endings`].
    pub ending: u8,
}
