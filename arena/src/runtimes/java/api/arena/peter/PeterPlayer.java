package arena.peter;

import java.util.List;

/**
 * A strategy for Schwarzer Peter: draw hidden cards from a neighbour, lay down pairs, and don't be left with
 * the Peter. Random play can't be exploited, so all skill lies in noticing the others' habits.
 *
 * <p>Each seat of each game gets a new object, made without arguments. For luck, use {@code Math.random()},
 * {@code new Random()} or {@code Collections.shuffle}. The arena seeds them, so that a game can be replayed.
 */
public interface PeterPlayer {
    /** Called once, after the dealt pairs are laid down. {@code number} is your seat, from 0. */
    default void enterGame(int number, PeterStatus game) {
    }

    /** Called before someone draws from you. Reorder {@code hand} in place. Changing its cards loses. */
    void arrange(List<Card> hand, PeterStatus game);

    /** Called on your turn. Return a position in the giver's hand, from 0. Any other number loses. */
    int draw(PeterStatus game);
}
