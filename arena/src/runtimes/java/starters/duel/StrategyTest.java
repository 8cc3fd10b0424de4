import static org.junit.jupiter.api.Assertions.assertEquals;

import arena.duel.DuelStatus;
import org.junit.jupiter.api.Test;

class StrategyTest {
    @Test
    void theDefenderTakesTheLeastDamage() {
        int[] leaves = {19, 22, 9, 2, 26, 16, 16, 27, 16};
        DuelStatus game = DuelStatus.of(3, leaves).after(0);
        assertEquals(2, new Strategy().choose(game));
    }
}
