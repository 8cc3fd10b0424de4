//! Makes an [`AnyGame`] of every [`Game`]. Its methods only pass calls on, between the code that knows the game's
//! type and the code that doesn't.

use plugin_api::abi::Ticket;

use super::load::{LARGE_FIELD, Load};
use super::{Client, Referee};
use crate::engine::{
    AnyClient, AnyGame, AnyReferee, AnyState, Contest, Fault, GameRef, Halt, Job, Script, Spare, Until,
};
use crate::games::{
    Audience, BadOption, Blunder, Counts, Format, Game, Info, MAX_SEATS, Options, Outcome, Outcomes, Purpose,
    Question,
};
use crate::worker::{Layout, Usage};

impl<G: Game> AnyGame for G {
    fn info(&self) -> &'static Info {
        G::INFO
    }

    fn format(&self) -> &Format {
        Game::format(self)
    }

    fn layout(&self) -> Layout {
        // A sweep asks less than half of a worker's seats, so it needs more of them for a batch as large.
        let factor = if self.answers_in_columns() > 0 { 2 } else { 1 };
        Layout {
            capacity: (factor * Game::format(self).in_flight).max(MAX_SEATS),
            question_size: size_of::<Ticket>() + self.view_size(),
            answer_size: self.answer_size(),
        }
    }

    fn with_options(&self, options: &Options, purpose: Purpose) -> Result<Box<dyn AnyGame>, BadOption> {
        Ok(Box::new(G::configure(options, purpose)?))
    }

    fn referee<'a>(&'a self, contest: &'a Contest<'a>, max_workers: usize) -> Box<dyn AnyReferee + 'a> {
        Box::new(Referee::in_contest(self, contest, max_workers))
    }
}

impl<G: Game> AnyReferee for Referee<'_, G> {
    fn play(&mut self, until: Until, client: &mut dyn AnyClient) -> Result<(), Halt> {
        self.play_until(until, &mut TypedClient { game: self.game, client, events: Vec::new() })
    }

    fn load(&mut self, entry: usize) -> Result<(), Halt> {
        Referee::load(self, entry)
    }

    fn adopt(&mut self, entry: usize, worker: Spare) {
        Referee::adopt(self, entry, worker);
    }

    fn release(self: Box<Self>, entry: usize) -> Option<Spare> {
        Referee::release(*self, entry)
    }

    fn begin_sample(&mut self, entry: usize) {
        self.sample = Some((entry, Vec::new()));
    }

    fn take_sample(&mut self) -> Script {
        let Some((entry, games)) = self.sample.take() else { return Script::default() };
        Script::side_by_side(&games, self.links[entry].as_ref().map_or(1, |link| link.safe_width()))
    }

    fn answers_to(&mut self, entry: usize, script: &Script) -> Option<u64> {
        Referee::answers_to(self, entry, script)
    }

    fn is_idle(&self) -> bool {
        Referee::is_idle(self)
    }

    fn unfinished_jobs(&self) -> Vec<Job> {
        self.jobs.iter().filter(|open| open.unfinished > 0).map(|open| open.job.clone()).collect()
    }

    fn share_memory(&mut self, referees: usize) {
        self.load = Load::new(Game::format(self.game), self.links.len(), referees);
    }

    fn sweeps_every_worker(&self) -> bool {
        let plain = self.links.iter().flatten().filter(|link| !link.worker.needs_drop()).count();
        self.game.answers_in_columns() > 0
            && (LARGE_FIELD + 1..=self.max_workers).contains(&self.links.len())
            && 8 * plain >= 7 * self.links.len()
    }

    fn keep_apart(&mut self, entry: usize) {
        assert!(Referee::is_idle(self), "it has no young games");
        self.is_apart[entry] = true;
    }

    fn worker_bytes(&mut self, entry: usize) -> u64 {
        self.links[entry].as_mut().and_then(|link| link.worker.own_bytes()).unwrap_or(0)
    }

    fn read_meters(&mut self) {
        self.links.iter_mut().flatten().for_each(|link| _ = link.worker.pace());
    }

    fn usage(&mut self) -> Vec<Usage> {
        Referee::usage(self)
    }
}

struct TypedClient<'a, G: Game> {
    game: &'a G,
    client: &'a mut dyn AnyClient,
    /// The events of the step that is being played out. The referee ends one game's step before it begins another's.
    events: Vec<G::Event>,
}

impl<G: Game> Client<G> for TypedClient<'_, G> {
    fn watches(&self) -> bool {
        self.client.watches()
    }

    fn next_job(&mut self) -> Option<Job> {
        self.client.next_job()
    }

    fn job_done(&mut self, job: &Job, outcomes: &[Outcome], faults: &[Fault]) {
        self.client.job_done(job, Outcomes::of_wins(outcomes), faults);
    }

    fn scored_job_done(&mut self, job: &Job, outcomes: &[Outcome], counts: &[Counts], faults: &[Fault]) {
        let scale = Game::format(self.game).scale();
        self.client.job_done(job, Outcomes { games: outcomes, counts, scale }, faults);
    }

    fn spent(&mut self, entry: usize, effort: [u64; 2]) {
        self.client.spent(entry, effort);
    }

    fn game_begins(&mut self, game: GameRef, state: &G::State) {
        self.client.game_begins(game, &TypedState { game: self.game, state, events: &[] });
    }

    fn answered(&mut self, game: GameRef, state: &G::State, call: usize, seat: usize, answer: &[u8]) {
        if G::INFO.is_answered(call) {
            self.client.answered(
                game,
                &TypedState { game: self.game, state, events: &[] },
                call,
                seat,
                answer,
            );
        }
    }

    fn event(&mut self, _game: GameRef, event: G::Event) {
        self.events.push(event);
    }

    fn stepped(&mut self, game: GameRef, state: &G::State) {
        self.client.stepped(game, &TypedState { game: self.game, state, events: &self.events });
        self.events.clear();
    }

    fn overruled(&self) -> Option<usize> {
        self.client.overruled()
    }

    fn overrule(&mut self, job: &Job, game: usize, question: Question<'_>, answer: &mut [u8]) {
        self.client.overrule(job, game, question, answer);
    }
}

struct TypedState<'a, G: Game> {
    game: &'a G,
    state: &'a G::State,
    events: &'a [G::Event],
}

impl<G: Game> AnyState for TypedState<'_, G> {
    fn view(&self, call: usize, seat: usize) -> Vec<u8> {
        let mut view = vec![0; self.game.view_size()];
        self.game.view(self.state, call, seat, &mut view);
        view
    }

    fn review(&self, call: usize, seat: usize, answer: &[u8]) -> Option<Blunder> {
        self.game.review(self.state, call, seat, answer)
    }

    fn habit(&self, call: usize, seat: usize, answer: &[u8]) -> Option<&'static str> {
        self.game.habit(self.state, call, seat, answer)
    }

    fn handicap(&self, seat: usize) -> Option<usize> {
        self.game.handicap(self.state, seat)
    }

    fn scene(&self) -> serde_json::Value {
        self.game.scene(self.state, self.events)
    }

    fn introduce(&self, audience: &Audience) -> Vec<String> {
        self.game.introduce(self.state, audience)
    }

    fn tell(&self, audience: &Audience) -> Vec<String> {
        let lines = self.events.iter().map(|event| self.game.tell(event, audience));
        lines.filter(|line| !line.is_empty()).collect()
    }
}
