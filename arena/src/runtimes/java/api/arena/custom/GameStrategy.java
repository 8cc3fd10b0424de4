package arena.custom;

/**
 * A strategy for a teacher's own game. Each seat of each game gets a new object.
 *
 * @param <V> your class {@code View}, which has the fields that the rules show you
 */
public interface GameStrategy<V> {
    /** Called once, before the first move. The number is your seat, from 0. */
    default void enterGame(int number) {
    }

    /**
     * Called whenever you are to move. Return one of the legal moves, of which there is at least one. Any
     * other number gets the least score.
     */
    int choose(V view, int[] legal);
}
