package arena.duel;

/**
 * A strategy for the duel: an attacker and a defender choose branches of a tree in turn, and the leaf that
 * they reach is the damage. The attacker wants much of it, and the defender little.
 *
 * <p>A side wins if it does at least as well as best play guarantees, so a correct search always wins. The
 * arena also counts the leaves that you read: pruning is the point.
 *
 * <p>Each seat of each game gets a new object, made without arguments. For luck, use {@code Math.random()}
 * or {@code new Random()}. The arena seeds both, so that a game can be replayed.
 */
public interface Duellist {
    /** Called once, at the start. {@code number} is your seat: 0 attacks, and 1 defends. */
    default void enterGame(int number, DuelStatus game) {
    }

    /** Called on each of your turns. Return a branch of the current node, from 0. Any other number loses. */
    int choose(DuelStatus game);
}
