//! Tells a duel in words, points out mistakes, and describes its scenes for a page to draw. It touches nothing.

use serde_json::{Value, json};

use super::search::Node;
use super::state::{Descent, Duel, Tree};
use crate::games::{Audience, Blunder, SeatSet};
use crate::text::{counted, listed};

/// A tree with no more leaves than this is written out.
const MOST_WRITTEN: usize = 81;

pub enum Event {
    Chose { tree: Tree, node: Node, branch: usize },
    Forfeit(SeatSet),
    Over { damage: i64, guaranteed: i64 },
}

/// A tree as nested lists, as in `((1 2) (3 4))`.
pub(super) fn nested(leaves: &[u32], branches: usize) -> String {
    if let [leaf] = leaves {
        return leaf.to_string();
    }
    let parts: Vec<_> = leaves.chunks(leaves.len() / branches).map(|part| nested(part, branches)).collect();
    format!("({})", parts.join(" "))
}

/// If a branch is worse than the best one, a sentence that compares the two.
fn mistake(duel: &Duel, tree: &Tree, node: Node, branch: usize) -> Option<String> {
    let best = duel.solve(&tree.leaves, node).0;
    let value = duel.solve(&tree.leaves, duel.shape.child(node, branch)).0.value;
    (value != best.value)
        .then(|| format!("That is worth {value}, and branch {} is worth {}.", best.best, best.value))
}

pub(super) fn review(duel: &Duel, state: &Descent, branch: usize) -> Option<Blunder> {
    let Descent { tree, node, .. } = state;
    let mistake = mistake(duel, tree, *node, branch)?;
    let side = if node.is_attackers() { "attacker" } else { "defender" };
    let example = match tree.leaves.len() {
        ..=MOST_WRITTEN => format!(
            "in the tree {}\nas the {side}, at node {} of level {}, it chose branch {branch}. {mistake}",
            nested(&tree.leaves, duel.shape.branches),
            node.index,
            node.level
        ),
        _ => String::new(),
    };
    let fix = "search down to the leaves: the attacker takes the greatest value at even levels, and the defender the least at odd ones";
    Some(Blunder { what: "chooses a wrong branch", example, cure: fix })
}

pub(super) fn introduce(duel: &Duel, tree: &Tree, audience: &Audience) -> Vec<String> {
    let turns = counted(duel.shape.depth as u64 / 2, "turn", "turns");
    let branches = counted(duel.shape.branches as u64, "branch", "branches");
    let leaves = if duel.leaves <= MOST_WRITTEN {
        nested(&tree.leaves, duel.shape.branches)
    } else {
        counted(duel.leaves as u64, "leaf", "leaves")
    };
    vec![
        format!("The sides take {turns} each, with {branches} to choose from. The tree: {leaves}."),
        format!("  Seat 0: {} attacks, and wants much damage.", audience.names[0]),
        format!("  Seat 1: {} defends, and wants little.", audience.names[1]),
        String::new(),
    ]
}

pub(super) fn tell(duel: &Duel, event: &Event, audience: &Audience) -> String {
    let names = &audience.names;
    match event {
        Event::Chose { tree, node, branch } => {
            let comment = mistake(duel, tree, *node, *branch)
                .map_or(String::new(), |mistake| format!(" A mistake! {mistake}"));
            format!("{:>4}. {} chooses branch {branch}.{comment}", node.level + 1, names[node.level % 2])
        }
        Event::Forfeit(seats) => format!(
            "\nA forfeit loses the game for {}.",
            listed(&seats.map(|seat| &names[seat]).collect::<Vec<_>>(), "and")
        ),
        Event::Over { damage, guaranteed } if damage == guaranteed => {
            format!("\nThe damage is {damage}, just what best play gives. Both win.")
        }
        Event::Over { damage, guaranteed } => {
            let winner = &names[usize::from(damage < guaranteed)];
            format!("\nThe damage is {damage}, where best play gives {guaranteed}. {winner} wins.")
        }
    }
}

/// For each level so far: what the branches are worth, and which was chosen.
pub(super) fn scene(duel: &Duel, state: &Descent) -> Value {
    let shape = duel.shape;
    let here = state.node;
    let index_at = |level: usize| here.index / shape.branches.pow((here.level - level) as u32);
    let levels = (0..shape.depth.min(here.level + 1)).map(|level| {
        let node = Node { level, index: index_at(level) };
        let worth = (0..shape.branches)
            .map(|branch| duel.solve(&state.tree.leaves, shape.child(node, branch)).0.value);
        (worth.collect::<Vec<_>>(), (level < here.level).then(|| index_at(level + 1) % shape.branches))
    });
    json!({"depth": shape.depth, "value": state.tree.value, "levels": levels.collect::<Vec<_>>()})
}
