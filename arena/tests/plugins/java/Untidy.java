/** A hero with habits, as untidy.c is. A test puts its own code in place of each comment in capitals. */
public class Untidy implements Trueller {
    /* DECLARE */

    private int me;
    private TruelStatus game;

    @Override
    public void enterGame(int number, TruelStatus status) {
        me = number;
        game = status;
        /* ENTER */
    }

    @Override
    public int shoot() {
        int low = me == 0 ? 1 : 0;
        int high = me == 2 ? 1 : 2;
        int first = game.isAlive(low) ? low : high;
        int last = game.isAlive(high) ? high : low;
        /* SHOOT */
        return game.marksmanship(last) > game.marksmanship(first) ? last : first;
    }
}
