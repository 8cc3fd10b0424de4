//! A game of the client's own. Two players see three urns of three prizes, and each picks an urn. A hidden
//! draw picks the prize, and the greater one wins. Its strategies see it as a duel, whose calls it borrows.

use std::time::Duration;

use arena::games::{
    Audience, BadOption, Blunder, Builtin, Format, Game, GameOption, Info, Keyboard, Options, Purpose,
    SeatSet, Starter, Step, Variant,
};
use plugin_api::Rng;
use plugin_api::abi::Extension;
use plugin_api::abi::duel::{DuelAnswer, DuelCalls, DuelFields};
use plugin_api::duel::{DuelStatus, Duellist};

const PICK: usize = 1;

/// Picks the urn with the greatest sum.
#[derive(Default)]
struct Careful;

impl Duellist for Careful {
    fn choose(&mut self, game: &DuelStatus<'_>, _rng: &mut Rng) -> usize {
        (0..3).max_by_key(|urn| (0..3).map(|prize| game.leaf(3 * urn + prize)).sum::<i64>()).unwrap()
    }
}

/// Picks at random, and sometimes an urn that isn't there.
#[derive(Default)]
struct Clumsy;

impl Duellist for Clumsy {
    fn choose(&mut self, _game: &DuelStatus<'_>, rng: &mut Rng) -> usize {
        (rng.next_u64() % 4) as usize
    }
}

pub struct Lottery {
    greatest: u32,
    format: Format,
}

pub struct Round {
    prizes: [u32; 9],
    hidden: Rng,
    picks: [Option<usize>; 2],
    forfeited: SeatSet,
}

pub struct Drawn {
    pub seat: usize,
    pub prize: u32,
}

fn urn(answer: &[u8]) -> usize {
    bytemuck::pod_read_unaligned::<DuelAnswer>(answer).branch as usize
}

impl Game for Lottery {
    const INFO: &'static Info = &Info {
        name: "lottery",
        title: "Lottery",
        wins: "wins",
        options: &[GameOption { name: "prizes", value: "N", help: "The greatest prize", question: None }],
        facets: &[],
        calls: &["enter_game", "pick"],
        answered: &[PICK],
        endings: &["won", "tied", "forfeit"],
        builtins: &[
            Builtin { name: "careful", about: "adds up", calls: || DuelCalls::of::<Careful>().erased() },
            Builtin {
                name: "random",
                about: "guesses",
                calls: || DuelCalls::of::<strategies::duel::Random>().erased(),
            },
        ],
        experts: &[Builtin { name: "clumsy", about: "slips", calls: || DuelCalls::of::<Clumsy>().erased() }],
        bind: DuelCalls::find,
        call_limit: Duration::from_secs(1),
        average_limit: None,
        precision: 1.0,
        effort: None,
        handicaps: None,
        edges: &[&[("prizes", "1")]],
        starter: Starter { rust: "", c: "", c_test: "" },
        keyboard: Keyboard { prompt: |_, _| None, reply: |_, _, _| Ok(()) },
    };

    type PerSeat<T: Copy + Default + Send> = [T; 2];
    type Deal = [u32; 9];
    type State = Round;
    type Event = Drawn;

    fn configure(options: &Options, _purpose: Purpose) -> Result<Self, BadOption> {
        let greatest = options.get("prizes").map_or(Ok(9), |text| arena::text::whole(text, 1..=99));
        let greatest = greatest.map_err(|problem| BadOption { name: "prizes", problem })? as u32;
        let format = Format {
            seats: 2,
            seatings: vec![[0, 1, 0, 0, 0, 0], [1, 0, 0, 0, 0, 0]],
            variants: vec![Variant(Vec::new())],
            options: Options::from([("prizes".into(), greatest.to_string())]),
            in_flight: 16,
        };
        Ok(Self { greatest, format })
    }

    fn format(&self) -> &Format {
        &self.format
    }

    fn view_size(&self) -> usize {
        size_of::<DuelFields>() + 40
    }

    fn answer_size(&self) -> usize {
        size_of::<DuelAnswer>()
    }

    fn deal(&self, _variant: usize, mut public: Rng) -> [u32; 9] {
        std::array::from_fn(|_| 1 + (public.next_u64() % u64::from(self.greatest)) as u32)
    }

    fn start(&self, prizes: &[u32; 9], hidden: Rng) -> Round {
        Round { prizes: *prizes, hidden, picks: [None; 2], forfeited: SeatSet::default() }
    }

    fn view(&self, round: &Round, _call: usize, _seat: usize, view: &mut [u8]) {
        let fields = DuelFields {
            depth: 2,
            branches: 3,
            level: 0,
            node: 0,
            least: 1,
            greatest: self.greatest,
            leaf_count: 9,
            reserved: [0; 3],
        };
        let (head, prizes) = view.split_at_mut(size_of::<DuelFields>());
        head.copy_from_slice(bytemuck::bytes_of(&fields));
        prizes[..36].copy_from_slice(bytemuck::cast_slice(&round.prizes));
    }

    fn answer(&self, round: &mut Round, call: usize, seat: usize, answer: &[u8]) -> Result<(), String> {
        if call == PICK {
            round.picks[seat] = Some(Some(urn(answer)).filter(|&urn| urn < 3).ok_or("picked no urn")?);
        }
        Ok(())
    }

    fn forfeit(&self, round: &mut Round, seat: usize) {
        round.forfeited.0 |= 1 << seat;
    }

    fn advance(&self, round: &mut Round, log: &mut impl FnMut(Drawn)) -> Step {
        if !round.forfeited.is_empty() {
            return Step::over((0..2).filter(|&seat| !round.forfeited.has(seat)).collect(), 2);
        }
        let [Some(first), Some(second)] = round.picks else { return Step::ask(PICK, SeatSet::first(2)) };
        let prizes =
            [first, second].map(|urn| round.prizes[3 * urn + (round.hidden.next_u64() % 3) as usize]);
        (0..2).for_each(|seat| log(Drawn { seat, prize: prizes[seat] }));
        let winners = (0..2).filter(|&seat| prizes[seat] >= prizes[1 - seat]).collect();
        Step::over(winners, u8::from(prizes[0] == prizes[1]))
    }

    fn review(&self, round: &Round, _call: usize, _seat: usize, answer: &[u8]) -> Option<Blunder> {
        let sums: Vec<u32> = round.prizes.chunks(3).map(|urn| urn.iter().sum()).collect();
        let is_poor = sums.get(urn(answer))? < sums.iter().max()?;
        is_poor.then(|| Blunder {
            what: "picks a poor urn",
            example: format!("{sums:?}"),
            cure: "look first",
        })
    }

    fn habit(&self, _round: &Round, _call: usize, _seat: usize, answer: &[u8]) -> Option<&'static str> {
        ["left", "middle", "right"].get(urn(answer)).copied()
    }

    fn scene(&self, round: &Round, _events: &[Drawn]) -> serde_json::Value {
        round.prizes.as_slice().into()
    }

    fn introduce(&self, round: &Round, audience: &Audience) -> Vec<String> {
        vec![format!("{} see {:?}.", audience.names.join(" and "), round.prizes)]
    }

    fn tell(&self, drawn: &Drawn, audience: &Audience) -> String {
        format!("{} draws {}.", audience.names[drawn.seat], drawn.prize)
    }
}
