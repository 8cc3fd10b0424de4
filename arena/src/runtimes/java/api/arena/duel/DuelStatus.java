package arena.duel;

/**
 * The whole tree, and the node that the game has reached. Each turn brings a new status.
 *
 * <p>Nodes are counted from 0 in each level. Child {@code c} of node {@code n} is node
 * {@code n * branches + c}.
 *
 * <pre>{@code
 * DuelStatus game = DuelStatus.of(3, 19, 22, 9, 2, 26, 16, 16, 27, 16).after(1);
 * int damage = game.leaf(game.child(game.node(), 0)); // 2
 * }</pre>
 */
public final class DuelStatus {
    private final Tree tree;
    private final int level;
    private final int node;

    /** The arena's way to make a status. For your own tests, {@link #of} is easier. */
    public DuelStatus(Tree tree, int level, int node) {
        this.tree = tree;
        this.level = level;
        this.node = node;
    }

    /** For your own tests: the root of a tree with these leaves. They must fill a level. */
    public static DuelStatus of(int branches, int... leaves) {
        int depth = 1;
        long width = branches;
        while (branches > 1 && width < leaves.length) {
            width *= branches;
            depth++;
        }
        if (branches < 1 || width != leaves.length) {
            throw new IllegalArgumentException(
                "the number of leaves must be a power of " + branches + ", but it is " + leaves.length);
        }
        int least = leaves[0];
        int greatest = leaves[0];
        for (int leaf : leaves) {
            least = Math.min(least, leaf);
            greatest = Math.max(greatest, leaf);
        }
        return new DuelStatus(new Tree(depth, branches, least, greatest, leaves.clone(), new long[1]), 0, 0);
    }

    /** The status after this branch is chosen. The two share their count of leaves read. */
    public DuelStatus after(int branch) {
        return new DuelStatus(tree, level + 1, child(node, branch));
    }

    /** The level of the leaves. The root is level 0. */
    public int depth() {
        return tree.depth;
    }

    /** How many children each inner node has. */
    public int branches() {
        return tree.branches;
    }

    /** The current node's level. */
    public int level() {
        return level;
    }

    /** The current node, counted from 0 in its level. */
    public int node() {
        return node;
    }

    /** The attacker moves at even levels. */
    public boolean isAttackersTurn() {
        return level % 2 == 0;
    }

    /** The node that a branch of {@code parent} leads to, one level down. */
    public int child(int parent, int branch) {
        // An overflow could come round to a leaf that exists, and hide the mistake.
        long child = (long) parent * tree.branches + branch;
        return child == (int) child ? (int) child : Integer.MAX_VALUE;
    }

    /** The least damage that a leaf may hold. */
    public int leastDamage() {
        return tree.least;
    }

    /** The greatest damage that a leaf may hold. */
    public int greatestDamage() {
        return tree.greatest;
    }

    /** The damage at a node of the last level, or 0 if there is no such leaf. Each call is counted. */
    public int leaf(int index) {
        tree.leavesRead[0]++;
        return index >= 0 && index < tree.leaves.length ? tree.leaves[index] : 0;
    }

    /** How often {@link #leaf} was called in this turn. */
    public long leavesRead() {
        return tree.leavesRead[0];
    }

    @Override
    public String toString() {
        return "DuelStatus[depth=" + depth() + ", branches=" + branches() + ", level=" + level
            + ", node=" + node + ", leavesRead=" + leavesRead() + "]";
    }

    /** What the statuses of one turn share. A strategy doesn't need it. */
    public static final class Tree {
        private final int depth;
        private final int branches;
        private final int least;
        private final int greatest;
        private final int[] leaves;
        private final long[] leavesRead;

        /** It keeps both arrays, and counts in the one element of {@code leavesRead}. */
        public Tree(int depth, int branches, int least, int greatest, int[] leaves, long[] leavesRead) {
            this.depth = depth;
            this.branches = branches;
            this.least = least;
            this.greatest = greatest;
            this.leaves = leaves;
            this.leavesRead = leavesRead;
        }
    }
}
