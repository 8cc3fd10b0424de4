// Your strategy for __TITLE__.
//
//     arena test      where would it stand in the class?
//     arena play .    watch it play one game
//     make test       run the tests in StrategyTest.java
//     arena submit    hand it in

import arena.custom.GameStrategy;
import java.util.Random;

public class Strategy implements GameStrategy<Strategy.View> {
    static final String AUTHOR = "Your Name";
    static final String GAME = "__GAME__";

    // What the rules show you. Leave these fields as they are.
    static class View {
        // __FIELDS__
    }

    private final Random random = new Random();
    private int me;

    // Called once in each game, on a new object. The number is your seat, from 0.
    @Override
    public void enterGame(int number) {
        me = number;
    }

    // Called whenever you are to move. Return one of the legal moves.
    //
    // __ABOUT__
    @Override
    public int choose(View view, int[] legal) {
        // This plays at random. What in the view could help you do better?
        return legal[random.nextInt(legal.length)];
    }
}
