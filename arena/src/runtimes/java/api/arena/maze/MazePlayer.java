package arena.maze;

/**
 * A strategy for Maze: slide a row or a column, walk to your treasures, and get home first.
 * {@link MazeState#moves} lists all that you can do, and a {@link Board} lets you look further ahead.
 *
 * <p>Each seat of each game gets a new object, made without arguments. For luck, use {@code Math.random()},
 * {@code new Random()} or {@code Collections.shuffle}. The arena seeds them, so that a game can be replayed.
 */
public interface MazePlayer {
    /**
     * Gives you a goal: at the start with the state, and with null for it each time that you reach one. The
     * last goal is your home. Nobody else sees your goal.
     */
    void setup(MazeState state, Coordinate goal);

    /** Called on each of your turns. An illegal move ejects you from the game. */
    Choice takeTurn(MazeState state);

    /** Called when the game is over. */
    default void win(boolean won) {
    }
}
