import static org.junit.jupiter.api.Assertions.assertTrue;

import org.junit.jupiter.api.Test;

class StrategyTest {
    @Test
    void choosesALegalMove() {
        Strategy strategy = new Strategy();
        strategy.enterGame(0);
        // This is no real position. Put in a view and its legal moves; `arena play .` shows some.
        int move = strategy.choose(new Strategy.View(), new int[] {0, 1});
        assertTrue(move == 0 || move == 1);
    }
}
