//! The duel's options and a duel in progress, as plain data.

use std::sync::Arc;

use super::search::{Node, Shape, Visit};
use crate::games::{Format, SeatSet};

/// The call that asks for a branch, as an index into `Info::calls`.
pub(super) const CHOOSE: usize = 1;

/// The duel under chosen options.
pub struct Duel {
    pub(super) shape: Shape,
    pub(super) leaves: usize,
    pub(super) range: (u32, u32),
    pub(super) format: Format,
}

impl Duel {
    /// A node's true value and best branch, and how many leaves alpha-beta reads to find them.
    pub(super) fn solve(&self, leaves: &[u32], node: Node) -> (Visit, u64) {
        self.shape.solve(node, &|index| leaves[index])
    }
}

/// A tree, and the damage under best play.
#[derive(Clone)]
pub struct Tree {
    pub(super) leaves: Arc<[u32]>,
    pub(super) value: i64,
}

/// A duel in progress.
pub struct Descent {
    pub(super) tree: Tree,
    pub(super) node: Node,
    /// The branch that was just chosen.
    pub(super) chosen: Option<usize>,
    pub(super) forfeited: SeatSet,
    /// By seat: the leaves that it read, and those that alpha-beta reads in its place.
    pub(super) read: [[u64; 2]; 2],
}
