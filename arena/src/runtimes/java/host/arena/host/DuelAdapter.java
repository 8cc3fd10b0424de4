package arena.host;

import arena.duel.DuelStatus;
import arena.duel.Duellist;
import java.nio.ByteBuffer;

/** Plays a {@link Duellist}. The layouts are those of {@code plugin-api/src/abi/duel.rs}. */
public final class DuelAdapter implements Adapter {
    private static final int ENTER_GAME = 0;

    // These are the offsets in a view.
    private static final int DEPTH = 0;
    private static final int BRANCHES = 4;
    private static final int LEVEL = 8;
    private static final int NODE = 12;
    private static final int LEAST = 16;
    private static final int GREATEST = 20;
    private static final int LEAF_COUNT = 24;
    private static final int LEAVES = 40;

    // These are the offsets in an answer.
    private static final int BRANCH = 0;
    private static final int DREW = 4;
    private static final int LEAVES_READ = 8;

    /** All statuses share this count, so that a leaf read through one from an earlier turn is counted too. */
    private final long[] leavesRead = new long[1];

    @Override
    public void answer(int call, int seat, Object strategy, ByteBuffer view, ByteBuffer answer) {
        Duellist duellist = (Duellist) strategy;
        leavesRead[0] = 0;
        if (call == ENTER_GAME) {
            duellist.enterGame(seat, status(view));
        } else {
            answer.putInt(BRANCH, duellist.choose(status(view)));
            answer.putInt(DREW, Luck.hasDrawn() ? 1 : 0);
        }
        answer.putLong(LEAVES_READ, leavesRead[0]);
    }

    private DuelStatus status(ByteBuffer view) {
        int[] leaves = new int[view.getInt(LEAF_COUNT)];
        view.duplicate().order(view.order()).position(LEAVES).asIntBuffer().get(leaves);
        DuelStatus.Tree tree = new DuelStatus.Tree(view.getInt(DEPTH), view.getInt(BRANCHES),
            view.getInt(LEAST), view.getInt(GREATEST), leaves, leavesRead);
        return new DuelStatus(tree, view.getInt(LEVEL), view.getInt(NODE));
    }
}
