/** Shoots back, and never first, exactly as the built-in does. */
public class Retaliator implements Trueller {
    private int me;
    private TruelStatus game;

    @Override
    public void enterGame(int number, TruelStatus status) {
        me = number;
        game = status;
    }

    @Override
    public int shoot() {
        for (int seat = 0; seat < 3; seat++) {
            if (seat != me && game.isAlive(seat) && game.hasShotAt(seat, me)) {
                return seat;
            }
        }
        return -1;
    }
}
