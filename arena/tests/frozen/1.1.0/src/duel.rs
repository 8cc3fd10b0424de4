//! The duel: an attacker and a defender choose branches of a tree in turn, and the leaf that they
//! reach is the damage. The attacker wants much of it, and the defender little.
//!
//! A side wins if it does at least as well as best play guarantees, so a correct search always
//! wins. The arena also counts the leaves that you read: pruning is the point.
//!
//! Nodes are counted from 0 in each level. Child `c` of node `n` is node `n * branches + c`.

use std::cell::Cell;

use crate::Rng;

/// A strategy for the duel. Each seat of each game gets a new value from [`Default`].
pub trait Duellist {
    /// Called once, at the start. `number` is your seat: 0 attacks, and 1 defends.
    fn enter_game(&mut self, _number: usize, _game: &DuelStatus<'_>) {}

    /// Called on each of your turns. Answer a branch of the current node, from 0. Any other number loses.
    fn choose(&mut self, game: &DuelStatus<'_>, rng: &mut Rng) -> usize;
}

/// The whole tree, and the node that the game has reached.
///
/// ```
/// use plugin_api::duel::DuelStatus;
///
/// let game = DuelStatus::new(3, &[19, 22, 9, 2, 26, 16, 16, 27, 16]).after(1);
/// assert!(game.depth() == 2 && !game.is_attackers_turn());
/// assert_eq!(game.leaf(game.child(game.node(), 0)), 2);
/// assert_eq!(game.leaves_read(), 1);
/// ```
#[derive(Clone, Debug)]
pub struct DuelStatus<'a> {
    pub(crate) depth: usize,
    pub(crate) branches: usize,
    pub(crate) level: usize,
    pub(crate) node: usize,
    pub(crate) range: (u32, u32),
    pub(crate) leaves: &'a [u32],
    pub(crate) read: Cell<u64>,
}

impl<'a> DuelStatus<'a> {
    /// For your tests: the root of a tree with these leaves. It panics unless they fill a level.
    #[track_caller]
    pub fn new(branches: usize, leaves: &'a [u32]) -> Self {
        let depth = (1..64).find(|&depth| branches.checked_pow(depth) == Some(leaves.len()));
        let depth = depth.expect("the number of leaves must be a power of the number of branches") as usize;
        let range =
            leaves.iter().fold((u32::MAX, 0), |(least, most), &leaf| (least.min(leaf), most.max(leaf)));
        Self { depth, branches, level: 0, node: 0, range, leaves, read: Cell::new(0) }
    }

    /// For your tests: the status after this branch is chosen.
    pub fn after(self, branch: usize) -> Self {
        Self { level: self.level + 1, node: self.child(self.node, branch), ..self }
    }

    /// The level of the leaves. The root is level 0.
    #[inline]
    pub fn depth(&self) -> usize {
        self.depth
    }

    /// How many children each inner node has.
    #[inline]
    pub fn branches(&self) -> usize {
        self.branches
    }

    /// The current node's level.
    #[inline]
    pub fn level(&self) -> usize {
        self.level
    }

    /// The current node, counted from 0 in its level.
    #[inline]
    pub fn node(&self) -> usize {
        self.node
    }

    /// The attacker moves at even levels.
    #[inline]
    pub fn is_attackers_turn(&self) -> bool {
        self.level % 2 == 0
    }

    /// The node that a branch leads to, one level down.
    #[inline]
    pub fn child(&self, node: usize, branch: usize) -> usize {
        node.saturating_mul(self.branches).saturating_add(branch)
    }

    /// The least and the greatest damage that a leaf may hold.
    #[inline]
    pub fn range(&self) -> (i64, i64) {
        (self.range.0.into(), self.range.1.into())
    }

    /// The damage at a node of the last level, or 0 if there is no such leaf. Each call is counted.
    #[inline]
    pub fn leaf(&self, index: usize) -> i64 {
        self.read.set(self.read.get() + 1);
        self.leaves.get(index).map_or(0, |&damage| damage.into())
    }

    /// How often [`leaf`](DuelStatus::leaf) was called on this status.
    #[inline]
    pub fn leaves_read(&self) -> u64 {
        self.read.get()
    }
}

/// Makes a [`Duellist`] the plugin of this crate. Use it once, in a `cdylib`.
///
/// ```
/// use plugin_api::duel::{DuelStatus, Duellist};
///
/// #[derive(Default)]
/// struct Leftmost;
///
/// impl Duellist for Leftmost {
///     fn choose(&mut self, _game: &DuelStatus, _rng: &mut plugin_api::Rng) -> usize {
///         0
///     }
/// }
///
/// plugin_api::export_duellist!(Leftmost, author = "Your Name");
/// # fn main() {}
/// ```
#[macro_export]
macro_rules! export_duellist {
    ($strategy:ty, author = $author:expr $(,)?) => {
        $crate::__export_extension!("duel", $crate::abi::duel::DuelCalls, $strategy, $author);
    };
    ($($other:tt)*) => {
        ::core::compile_error!("write it like this: export_duellist!(MyStrategy, author = \"Your Name\");");
    };
}
