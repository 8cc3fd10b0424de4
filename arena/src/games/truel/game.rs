//! The truel as a [`Game`]: its facts, and the glue between the engine and its rules. It touches nothing.

use std::time::Duration;

use plugin_api::Rng;
use plugin_api::abi::truel::{SIMULTANEOUS, TruelAnswer, TruelCalls, TruelFields};
use strategies::truel::{Bully, Crazy, Gardner, Hero, Pacifist, Retaliator};

use super::aim::Aim;
use super::options::{self, Truel};
use super::rules::{self, ENTER_GAME, Event, SHOOT, Shootout};
use super::young::{self, YoungTruels};
use super::{advice, keyboard, story, vectorised};
use crate::games::{
    Audience, BadOption, Blunder, Columns, Format, Game, Info, Keyboard, Options, Purpose, ROWS, Scratch,
    SeatRef, Step, Turn, builtin, starter, write_value,
};

impl Game for Truel {
    const INFO: &'static Info = &Info {
        name: "truel",
        title: "Truel",
        wins: "survives",
        options: options::OPTIONS,
        facets: &["rule", "bullets"],
        calls: &["enter_game", "shoot"],
        answered: &[SHOOT as usize],
        endings: rules::ENDINGS,
        builtins: &[
            builtin!(TruelCalls, Hero, "hero", "aims at the better shot"),
            builtin!(TruelCalls, Bully, "bully", "aims at the worse shot"),
            builtin!(TruelCalls, Crazy, "crazy", "aims at a random opponent"),
            builtin!(TruelCalls, Pacifist, "pacifist", "fires in the air"),
            builtin!(TruelCalls, Gardner, "gardner", "fires in the air while it is the worst of three"),
            builtin!(TruelCalls, Retaliator, "retaliator", "shoots back, and never first"),
        ],
        experts: &[
            #[cfg(feature = "spoilers")]
            builtin!(TruelCalls, strategies::experts::Nash, "nash", "plays the equilibrium"),
            #[cfg(feature = "spoilers")]
            builtin!(
                TruelCalls,
                strategies::experts::Veteran,
                "veteran",
                "reads its opponents' styles, and answers them"
            ),
        ],
        bind: |table| table.truel.map(TruelCalls::erased),
        call_limit: Duration::from_secs(1),
        average_limit: Some(Duration::from_millis(1)),
        precision: 0.1,
        edges: advice::EDGES,
        effort: None,
        handicaps: Some(("marksmanship", &["0–20%", "20–40%", "40–60%", "60–80%", "80–100%"])),
        starter: starter!(),
        keyboard: Keyboard { prompt: keyboard::prompt, reply: keyboard::reply },
    };

    const HAS_SHORT_ANSWERS: bool = true;

    type PerSeat<T: Copy + Default + Send> = [T; 3];
    type Deal = Shootout;
    type State = Shootout;
    type Event = Event;

    fn configure(options: &Options, purpose: Purpose) -> Result<Self, BadOption> {
        options::configure(options, purpose)
    }

    fn format(&self) -> &Format {
        &self.format
    }

    #[inline]
    fn seats(&self) -> usize {
        3
    }

    #[inline]
    fn view_size(&self) -> usize {
        size_of::<TruelFields>()
    }

    #[inline]
    fn answer_size(&self) -> usize {
        size_of::<TruelAnswer>()
    }

    #[inline(always)]
    fn deal(&self, variant: usize, mut public: Rng) -> Shootout {
        let (rule, bullets) = self.variants[variant];
        Shootout::new(rules::opening(rule, bullets, self.marksmanship.draw(&mut public)), Rng::new(0))
    }

    #[inline(always)]
    fn start(&self, deal: &Shootout, hidden: Rng) -> Shootout {
        Shootout { dice: hidden, ..*deal }
    }

    #[inline]
    fn view(&self, state: &Shootout, _call: usize, _seat: usize, view: &mut [u8]) {
        write_value(view, state.status());
    }

    #[inline]
    fn answer(&self, state: &mut Shootout, call: usize, seat: usize, answer: &[u8]) -> Result<(), String> {
        if call != usize::from(ENTER_GAME) {
            state.aim(seat, bytemuck::pod_read_unaligned::<TruelAnswer>(answer).target);
        }
        Ok(())
    }

    fn forfeit(&self, state: &mut Shootout, seat: usize) {
        state.forfeit(seat);
    }

    #[inline]
    fn advance(&self, state: &mut Shootout, log: &mut impl FnMut(Event)) -> Step {
        match state.advance(self.stand_off, log) {
            Ok(seats) => Step::ask(SHOOT.into(), seats),
            Err(outcome) => Step::over(outcome.winners, outcome.ending),
        }
    }

    #[inline(always)]
    fn advance_many<T: AsMut<Shootout>>(
        &self,
        states: &mut [T],
        call: usize,
        ready: &[SeatRef],
        scratch: &mut Scratch,
        then: impl FnMut(&mut T, usize, Step),
    ) {
        if call == usize::from(ENTER_GAME) {
            vectorised::pick_first_shooters(self, states, ready, then)
        } else {
            vectorised::land_shots(self, states, ready, scratch, then)
        }
    }

    #[inline(always)]
    fn takes_turns(&self, state: &Shootout) -> bool {
        state.status.rule != SIMULTANEOUS
    }

    #[inline(always)]
    fn take_many_turns<T: AsMut<Shootout>>(
        &self,
        states: &mut [T],
        turns: &[SeatRef],
        answers: &[u8],
        scratch: &mut Scratch,
        then: impl FnMut(&mut T, usize, Step),
    ) {
        vectorised::take_turns(self, states, turns, answers, scratch, then);
    }

    /// The columns keep no count of harmless shots, so a game must leave them before it could end in a stand-off.
    #[inline(always)]
    fn answers_in_columns(&self) -> usize {
        2 * usize::from(self.stand_off) - 1
    }

    #[inline(always)]
    fn begin_row(&self, columns: &mut Columns, row: usize, state: &Shootout) -> Turn {
        bytemuck::cast_mut::<_, YoungTruels>(columns).begin(row, state)
    }

    #[inline(always)]
    fn view_row(&self, columns: &Columns, row: usize, view: &mut [u8]) {
        write_value(view, &bytemuck::cast_ref::<_, YoungTruels>(columns).status(row));
    }

    #[inline(always)]
    fn play_rows(&self, columns: &mut Columns, answers: &[u32; ROWS], turns: &mut [Turn; ROWS]) {
        young::fire(bytemuck::cast_mut(columns), answers, turns);
    }

    #[inline(always)]
    fn shorten(&self, answer: &[u8]) -> u8 {
        rules::aim_at(bytemuck::pod_read_unaligned::<TruelAnswer>(answer).target)
    }

    fn lengthen(&self, short: u8, answer: &mut [u8]) {
        write_value(answer, &TruelAnswer { target: short.into(), drew: 0 });
    }

    fn review(&self, state: &Shootout, _call: usize, seat: usize, answer: &[u8]) -> Option<Blunder> {
        advice::review(state.status(), seat, bytemuck::pod_read_unaligned::<TruelAnswer>(answer).target)
    }

    fn habit(&self, state: &Shootout, _call: usize, seat: usize, answer: &[u8]) -> Option<&'static str> {
        let target = bytemuck::pod_read_unaligned::<TruelAnswer>(answer).target;
        (state.status.alive == 0b111).then(|| Aim::of(state.status(), seat, target).name())
    }

    fn handicap(&self, state: &Shootout, seat: usize) -> Option<usize> {
        Some(((5.0 * state.status.marksmanship[seat]) as usize).min(4))
    }

    fn scene(&self, state: &Shootout, events: &[Event]) -> serde_json::Value {
        story::scene(state.status(), events)
    }

    fn introduce(&self, state: &Shootout, audience: &Audience) -> Vec<String> {
        story::introduce(state.status(), &audience.names)
    }

    fn tell(&self, event: &Event, audience: &Audience) -> String {
        story::tell(event, &audience.names)
    }
}
