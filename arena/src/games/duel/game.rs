//! The duel as a [`Game`]: its facts, its options and its rules. It touches nothing.

use std::sync::Arc;
use std::time::Duration;

use plugin_api::Rng;
use plugin_api::abi::Extension;
use plugin_api::abi::duel::{DuelAnswer, DuelCalls, DuelFields};
use strategies::duel::{AlphaBeta, Greedy, Minimax, Random};

use super::exercise::{count_leaves, random_leaf, read_range};
use super::keyboard;
use super::search::{Node, Shape};
use super::state::{CHOOSE, Descent, Duel, Tree};
use super::story::{self, Event};
use crate::games::seats::every_seating;
use crate::games::{
    Audience, BadOption, Blunder, Builtin, Format, Game, GameOption, Info, Keyboard, Options, Purpose,
    SeatSet, Step, builtin, starter, whole_option,
};

/// This is far below the exercise's limit, because each question carries the whole tree.
const MAX_GAME_LEAVES: usize = 1 << 20;

impl Duel {
    fn branch(&self, answer: &[u8]) -> Result<usize, String> {
        let branch = bytemuck::pod_read_unaligned::<DuelAnswer>(answer).branch;
        let last = self.shape.branches - 1;
        let valid = usize::try_from(branch).ok().filter(|&branch| branch <= last);
        valid.ok_or_else(|| format!("chose branch {branch}, but the branches are 0 to {last}"))
    }
}

const BUILTINS: &[Builtin] = &[
    builtin!(DuelCalls, AlphaBeta, "alphabeta", "searches, and prunes"),
    builtin!(DuelCalls, Minimax, "minimax", "searches, and reads every leaf"),
    builtin!(DuelCalls, Greedy, "greedy", "heads for the leaf that it likes best"),
    builtin!(DuelCalls, Random, "random", "takes any branch"),
];

impl Game for Duel {
    const INFO: &'static Info = &Info {
        title: "Duel",
        options: &[
            GameOption {
                name: "turns",
                value: "N",
                help: "Turns for each side [default: 3]",
                question: Some(("Turns for each side", "3")),
            },
            GameOption {
                name: "branches",
                value: "N",
                help: "Branches at each node [default: 3]",
                question: Some(("Branches at each node", "3")),
            },
            GameOption {
                name: "range",
                value: "MIN MAX",
                help: "The least and the greatest damage [default: 1 30]",
                question: None,
            },
        ],
        calls: &["enter_game", "choose"],
        answered: &[CHOOSE],
        endings: &["best play's damage", "more damage", "less damage", "forfeit"],
        call_limit: Duration::from_secs(1),
        average_limit: None,
        precision: 1.0,
        effort: Some("leaves"),
        edges: &[
            &[("turns", "1"), ("branches", "2"), ("range", "1 9")],
            &[("turns", "1"), ("range", "0 9")],
            &[("turns", "2"), ("branches", "2"), ("range", "1 9")],
            &[("turns", "2"), ("branches", "1")],
            &[("turns", "2"), ("range", "7 7")],
            &[("turns", "1"), ("branches", "9"), ("range", "0 1000000")],
        ],
        starter: starter!(),
        keyboard: Keyboard { prompt: keyboard::prompt, reply: keyboard::reply },
        ..Info::new("duel", BUILTINS, DuelCalls::find)
    };

    type PerSeat<T: Copy + Default + Send> = [T; 2];
    type Deal = Tree;
    type State = Descent;
    type Event = Event;

    fn configure(options: &Options, _purpose: Purpose) -> Result<Self, BadOption> {
        let turns = whole_option(options, "turns", 3, 1..=100)?;
        let branches = whole_option(options, "branches", 3, 1..=1024)?;
        let shape = Shape { depth: 2 * turns, branches };
        let leaves =
            count_leaves(shape, MAX_GAME_LEAVES).map_err(|problem| BadOption { name: "turns", problem })?;
        let range = options.get("range").map_or("1 30", |text| text.trim());
        let (least, greatest) = range.split_once([' ', ',']).unwrap_or((range, ""));
        let range = read_range(least, greatest).map_err(|problem| BadOption { name: "range", problem })?;
        let spelled = [
            ("turns", turns.to_string()),
            ("branches", branches.to_string()),
            ("range", format!("{} {}", range.0, range.1)),
        ];
        let in_flight = ((1 << 17) / leaves).clamp(2, 256);
        let format = Format::of_one_variant(2, every_seating(2), &spelled, in_flight);
        Ok(Self { shape, leaves, range, format })
    }

    fn format(&self) -> &Format {
        &self.format
    }

    fn view_size(&self) -> usize {
        size_of::<DuelFields>() + (4 * self.leaves).next_multiple_of(8)
    }

    fn answer_size(&self) -> usize {
        size_of::<DuelAnswer>()
    }

    fn deal(&self, _variant: usize, mut public: Rng) -> Tree {
        let seed = public.next_u64();
        let leaves: Arc<[u32]> = (0..self.leaves).map(|index| random_leaf(seed, self.range, index)).collect();
        Tree { value: self.solve(&leaves, Node::default()).0.value, leaves }
    }

    fn start(&self, tree: &Tree, _hidden: Rng) -> Descent {
        Descent {
            tree: tree.clone(),
            node: Node::default(),
            chosen: None,
            forfeited: SeatSet::default(),
            read: [[0; 2]; 2],
        }
    }

    fn view(&self, state: &Descent, _call: usize, _seat: usize, view: &mut [u8]) {
        let fields = DuelFields {
            depth: self.shape.depth as u32,
            branches: self.shape.branches as u32,
            level: state.node.level as u32,
            node: state.node.index as u32,
            least: self.range.0,
            greatest: self.range.1,
            leaf_count: self.leaves as u32,
            reserved: [0; 3],
        };
        let (head, leaves) = view.split_at_mut(size_of::<DuelFields>());
        head.copy_from_slice(bytemuck::bytes_of(&fields));
        leaves[..4 * self.leaves].copy_from_slice(bytemuck::cast_slice(&state.tree.leaves));
    }

    fn answer(&self, state: &mut Descent, call: usize, seat: usize, answer: &[u8]) -> Result<(), String> {
        // No call has the time to read more than 2³⁶ leaves, and a larger claim could overflow the sums.
        state.read[seat][0] += bytemuck::pod_read_unaligned::<DuelAnswer>(answer).leaves_read.min(1 << 36);
        if call == CHOOSE {
            state.read[seat][1] += self.solve(&state.tree.leaves, state.node).1;
            state.chosen = Some(self.branch(answer)?);
        }
        Ok(())
    }

    fn forfeit(&self, state: &mut Descent, seat: usize) {
        state.forfeited.0 |= 1 << seat;
    }

    fn advance(&self, state: &mut Descent, log: &mut impl FnMut(Event)) -> Step {
        if !state.forfeited.is_empty() {
            log(Event::Forfeit(state.forfeited));
            return Step::over(SeatSet(!state.forfeited.0 & 0b11), 3);
        }
        if let Some(branch) = state.chosen.take() {
            log(Event::Chose { tree: state.tree.clone(), node: state.node, branch });
            state.node = self.shape.child(state.node, branch);
        }
        if state.node.level < self.shape.depth {
            return Step::ask(CHOOSE, SeatSet::only(state.node.level % 2));
        }
        let damage = state.tree.leaves[state.node.index].into();
        let guaranteed = state.tree.value;
        log(Event::Over { damage, guaranteed });
        let winners = SeatSet(u8::from(damage >= guaranteed) | u8::from(damage <= guaranteed) << 1);
        // The first three endings are those in which both win, only the attacker, and only the defender.
        Step::over(winners, winners.0 % 3)
    }

    fn effort(&self, state: &Descent, seat: usize) -> [u64; 2] {
        state.read[seat]
    }

    fn review(&self, state: &Descent, _call: usize, _seat: usize, answer: &[u8]) -> Option<Blunder> {
        story::review(self, state, self.branch(answer).ok()?)
    }

    fn scene(&self, state: &Descent, _events: &[Event]) -> serde_json::Value {
        story::scene(self, state)
    }

    fn introduce(&self, state: &Descent, audience: &Audience) -> Vec<String> {
        story::introduce(self, &state.tree, audience)
    }

    fn tell(&self, event: &Event, audience: &Audience) -> String {
        story::tell(self, event, audience)
    }
}
