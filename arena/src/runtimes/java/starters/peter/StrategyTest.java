import static org.junit.jupiter.api.Assertions.assertEquals;

import arena.peter.Card;
import arena.peter.PeterStatus;
import org.junit.jupiter.api.Test;

class StrategyTest {
    @Test
    void drawsACardThatIsThere() {
        PeterStatus game = PeterStatus.builder(Card.heart(7), Card.PETER).others(0, 1).build();
        assertEquals(0, new Strategy().draw(game));
    }
}
