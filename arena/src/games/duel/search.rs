//! Alpha-beta pruning, which reads exactly the leaves that the duel's exercise counts. It touches nothing.

/// The least and the greatest value that still matter. The ends of `i64` stand for infinity.
pub type Bounds = (i64, i64);

pub const UNBOUNDED: Bounds = (i64::MIN, i64::MAX);

/// A tree's shape. The root is level 0, and the attacker moves at even levels.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Shape {
    /// The level of the leaves: twice each side's turns.
    pub depth: usize,
    /// The children of each inner node.
    pub branches: usize,
}

/// A node. Its index counts from 0, from the left of its level.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Node {
    pub level: usize,
    pub index: usize,
}

impl Node {
    /// Whether the attacker, who maximises, moves here.
    pub fn is_attackers(self) -> bool {
        self.level % 2 == 0
    }
}

/// What the search did at one node.
#[derive(Clone, Copy, Debug)]
pub struct Visit {
    pub node: Node,
    /// Alpha and beta as they were passed down.
    pub given: Bounds,
    /// The same after its last visited child.
    pub reached: Bounds,
    pub value: i64,
    /// The leftmost branch that gave this value.
    pub best: usize,
}

impl Shape {
    /// `None` if they are too many to count.
    pub fn leaves(self) -> Option<u128> {
        (self.branches as u128).checked_pow(self.depth as u32)
    }

    pub fn child(self, node: Node, branch: usize) -> Node {
        Node { level: node.level + 1, index: node.index * self.branches + branch }
    }

    /// Searches below `node`, and tells `note` of each node when it is done with it.
    pub fn search(
        self,
        node: Node,
        given: Bounds,
        leaf: &impl Fn(usize) -> u32,
        note: &mut impl FnMut(Visit),
    ) -> Visit {
        let mut visit = Visit { node, given, reached: given, value: 0, best: 0 };
        if node.level == self.depth {
            visit.value = leaf(node.index).into();
        }
        for branch in (0..self.branches).filter(|_| node.level < self.depth) {
            let value = self.search(self.child(node, branch), visit.reached, leaf, note).value;
            let (alpha, beta) = visit.reached;
            let is_better = if node.is_attackers() { value > visit.value } else { value < visit.value };
            if branch == 0 || is_better {
                visit.value = value;
                visit.best = branch;
            }
            visit.reached =
                if node.is_attackers() { (alpha.max(value), beta) } else { (alpha, beta.min(value)) };
            if visit.reached.0 >= visit.reached.1 {
                break;
            }
        }
        note(visit);
        visit
    }

    /// A node's true value and best branch, and the leaves that it took to find them.
    pub fn solve(self, node: Node, leaf: &impl Fn(usize) -> u32) -> (Visit, u64) {
        let mut read = 0;
        (
            self.search(node, UNBOUNDED, leaf, &mut |visit| {
                read += u64::from(visit.node.level == self.depth)
            }),
            read,
        )
    }

    /// The branches of best play, from the root to a leaf.
    pub fn best_line(self, leaf: &impl Fn(usize) -> u32) -> Vec<usize> {
        let mut node = Node::default();
        let mut step = || {
            let best = self.solve(node, leaf).0.best;
            node = self.child(node, best);
            best
        };
        (0..self.depth).map(|_| step()).collect()
    }
}
