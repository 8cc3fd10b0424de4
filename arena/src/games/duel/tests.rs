//! Tests of the duel's search and random leaves.

use proptest::prelude::*;

use super::exercise::random_leaf;
use super::search::{Node, Shape};

fn minimax(leaves: &[u32], branches: usize, attacks: bool) -> u32 {
    if let [leaf] = leaves {
        return *leaf;
    }
    let values = leaves.chunks(leaves.len() / branches).map(|part| minimax(part, branches, !attacks));
    if attacks { values.max() } else { values.min() }.unwrap()
}

proptest! {
    #![proptest_config(crate::seeded_cases())]

    #[test]
    fn pruning_finds_minimaxs_value_within_the_known_bounds(turns in 1..4usize, branches in 1..5usize, greatest in 0..40u32, seed: u64) {
        let shape = Shape { depth: 2 * turns, branches };
        let leaves: Vec<u32> = (0..branches.pow(2 * turns as u32)).map(|index| random_leaf(seed, (0, greatest), index)).collect();
        let (root, read) = shape.solve(Node::default(), &|index| leaves[index]);
        prop_assert_eq!(root.value, i64::from(minimax(&leaves, branches, true)));
        let fewest = 2 * branches.pow(turns as u32) as u64 - 1;
        prop_assert!((fewest..=leaves.len() as u64).contains(&read) && (greatest > 0 || read == fewest));
        let end = shape.best_line(&|index| leaves[index]).into_iter().fold(Node::default(), |node, branch| shape.child(node, branch));
        prop_assert_eq!(i64::from(leaves[end.index]), root.value);
    }
}

#[test]
fn random_leaves_reach_both_ends_equally_often() {
    let mut counts = [0; 3];
    (0..30_000).for_each(|index| counts[random_leaf(1, (5, 7), index) as usize - 5] += 1);
    assert!(counts.iter().all(|count| (9_700..10_300).contains(count)), "{counts:?}");
}
