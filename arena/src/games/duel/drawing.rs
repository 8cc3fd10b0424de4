//! Draws the duel's search as a tree of text, for a student whose own count of leaves differs. It touches nothing.

use std::collections::BTreeMap;

use super::search::{Bounds, Node, Shape, UNBOUNDED, Visit};
use crate::text::{counted, grouped};

/// No larger tree is drawn.
pub const MOST_DRAWN: usize = 256;

/// The tree, its legend and the best line.
pub fn explain(shape: Shape, leaves: usize, leaf: &impl Fn(usize) -> u32) -> Vec<String> {
    if leaves > MOST_DRAWN {
        let leaves = grouped(leaves as u64);
        return vec![format!(
            "The tree is too large to draw: it has {leaves} leaves, and the limit is {MOST_DRAWN}."
        )];
    }
    let mut visits = BTreeMap::new();
    let damage = shape
        .search(Node::default(), UNBOUNDED, leaf, &mut |visit| _ = visits.insert(visit.node, visit))
        .value;
    let best_line = shape.best_line(leaf);
    let mut drawing = Drawing { shape, leaf, visits: &visits, best_line: &best_line, lines: Vec::new() };
    drawing.add(Node::default(), String::new(), "", true);

    let is_skipped = |&index: &usize| !visits.contains_key(&Node { level: shape.depth, index });
    let skipped: Vec<_> = (0..leaves).filter(is_skipped).map(|index| index.to_string()).collect();
    let read = counted((leaves - skipped.len()) as u64, "leaf", "leaves");
    let skipped = match skipped[..] {
        [] => "none".into(),
        _ => format!("these, counted from 0: {}", skipped.join(", ")),
    };
    let branches: Vec<_> = best_line.iter().map(usize::to_string).collect();
    let legend = "Each node shows α and β as it gets them, then as it leaves them, and what it returns. \
                  * is the best line.";
    let mut lines = vec![legend.to_owned(), String::new()];
    lines.extend(drawing.lines);
    lines.push(String::new());
    lines.push(format!("Best line: branches {}, for a damage of {damage}.", branches.join(", ")));
    lines.push(format!("It reads {read}, and skips {skipped}."));
    lines
}

struct Drawing<'a, F> {
    shape: Shape,
    leaf: &'a F,
    visits: &'a BTreeMap<Node, Visit>,
    best_line: &'a [usize],
    lines: Vec<String>,
}

impl<F: Fn(usize) -> u32> Drawing<'_, F> {
    /// `start` begins this node's line, and `indent` begins its children's.
    fn add(&mut self, node: Node, start: String, indent: &str, is_best: bool) {
        let mark = if is_best { "* " } else { "" };
        let Some(visit) = self.visits.get(&node) else {
            let width = self.shape.branches.pow((self.shape.depth - node.level) as u32);
            let values: Vec<String> = (node.index * width..(node.index + 1) * width)
                .map(|index| (self.leaf)(index).to_string())
                .collect();
            return self.lines.push(format!("{start}pruned ({})", values.join(",")));
        };
        if node.level == self.shape.depth {
            return self.lines.push(format!("{start}{mark}{}", visit.value));
        }
        let side = if node.is_attackers() { "attacker (max)" } else { "defender (min)" };
        let is_cut = !self.visits.contains_key(&self.shape.child(node, self.shape.branches - 1));
        let cut = if is_cut { "; α ≥ β, so it cuts" } else { "" };
        let [given, reached] = [visit.given, visit.reached].map(bounds);
        self.lines.push(format!("{start}{mark}{side}  {given}  →  {reached}  returns {}{cut}", visit.value));
        for branch in 0..self.shape.branches {
            let (joint, rail) =
                if branch + 1 == self.shape.branches { ("└─", "   ") } else { ("├─", "│  ") };
            let is_best = is_best && self.best_line[node.level] == branch;
            let child = self.shape.child(node, branch);
            self.add(child, format!("{indent}{joint} "), &format!("{indent}{rail}"), is_best);
        }
    }
}

fn bounds((alpha, beta): Bounds) -> String {
    let [alpha, beta] = [alpha, beta].map(|bound| match bound {
        i64::MIN => "-∞".to_owned(),
        i64::MAX => "+∞".to_owned(),
        _ => bound.to_string(),
    });
    format!("α={alpha} β={beta}")
}
