import arena.peter.Card;
import arena.peter.Draw;
import arena.peter.PeterPlayer;
import arena.peter.PeterStatus;
import java.util.Collections;
import java.util.List;
import java.util.Random;

/** Notices which end a player draws from, with exactly the draws of the built-in. */
public class Reader implements PeterPlayer {
    private final Random random = new Random();

    @Override
    public void arrange(List<Card> hand, PeterStatus game) {
        Collections.shuffle(hand);
        int offered = likesTheFront(game, game.drawer()) ? 0 : hand.size() - 1;
        if (hand.contains(Card.PETER)) {
            Collections.swap(hand, hand.indexOf(Card.PETER), offered);
        }
    }

    @Override
    public int draw(PeterStatus game) {
        int size = game.handSize(game.giver());
        if (size == 1) {
            return 0;
        }
        if (size == 2) {
            return likesTheFront(game, game.giver()) ? 1 : 0;
        }
        return 1 + random.nextInt(size - 2);
    }

    /** Judges by the seat's last few draws, or else guesses. */
    private boolean likesTheFront(PeterStatus game, int seat) {
        List<Draw> draws = game.draws();
        int leaning = 0;
        for (Draw draw : draws.subList(Math.max(draws.size() - 24, 0), draws.size())) {
            if (draw.drawer() == seat) {
                leaning += draw.position() == 0 ? 1 : 0;
                leaning -= draw.position() == draw.handSize() - 1 ? 1 : 0;
            }
        }
        return leaning == 0 ? random.nextDouble() < 0.5 : leaning > 0;
    }
}
