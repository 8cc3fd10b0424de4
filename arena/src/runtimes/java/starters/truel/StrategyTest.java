import static org.junit.jupiter.api.Assertions.assertEquals;

import org.junit.jupiter.api.Test;

class StrategyTest {
    @Test
    void aimsAtTheLastOpponent() {
        TruelStatus game = TruelStatus.builder().marksmanship(0.3, 1.0, 0.5).dead(1).build();
        Strategy strategy = new Strategy();
        strategy.enterGame(0, game);
        assertEquals(2, strategy.shoot());
    }
}
