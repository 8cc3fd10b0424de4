// Your strategy for Schwarzer Peter. Draw hidden cards, lay down pairs, and don't be left with the Peter.
//
//     arena test      where would it stand in the class?
//     arena play .    watch it play one game
//     make test       run the tests in StrategyTest.java
//     arena submit    hand it in

import arena.peter.Card;
import arena.peter.PeterPlayer;
import arena.peter.PeterStatus;
import java.util.Collections;
import java.util.List;
import java.util.Random;

public class Strategy implements PeterPlayer {
    static final String AUTHOR = "Your Name";

    private final Random random = new Random();

    // Called before game.drawer() draws from you. Put your hand in any order, but keep its cards.
    // card.isPeter() finds the one that you want to be rid of.
    @Override
    public void arrange(List<Card> hand, PeterStatus game) {
        Collections.shuffle(hand);
    }

    // Called on your turn. Return a position in the giver's hand, from 0. You can ask:
    //
    //     game.giver(), game.me()
    //     game.hand()               your own cards
    //     game.handSize(seat)
    //     game.draws()              each past draw's drawer(), giver(), position() and handSize()
    //     game.dropOuts()           who is out, and since when
    @Override
    public int draw(PeterStatus game) {
        // Nobody can exploit this, but it exploits nobody. Do your opponents have habits?
        return random.nextInt(game.handSize(game.giver()));
    }
}
