import arena.duel.DuelStatus;
import arena.duel.Duellist;

/** Each answer of the API goes into its choice. DuelProbe.py plays the same. */
public class DuelProbe implements Duellist {
    static final String AUTHOR = "A Student";

    private final Mixer mixer = new Mixer();

    private static long seen(DuelStatus game) {
        Mixer seen = new Mixer().add(game.depth(), game.branches(), game.level(), game.node());
        seen.add(game.isAttackersTurn()).add(game.leastDamage(), game.greatestDamage());
        int node = game.node();
        for (int level = game.level(); level < game.depth(); level++) {
            node = game.child(node, game.branches() - 1);
        }
        return seen.add(game.leaf(node), game.leavesRead(), game.after(1).node()).state();
    }

    @Override
    public void enterGame(int number, DuelStatus game) {
        mixer.add(number, game.depth(), seen(DuelStatus.of(2, 3, 5, 2, 9)));
    }

    @Override
    public int choose(DuelStatus game) {
        return mixer.add(seen(game), (long) (Math.random() * 1000)).below(game.branches());
    }
}
