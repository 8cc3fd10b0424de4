/** Aims at the better shot, exactly as the built-in does. */
public class Hero implements Trueller {
    private int me;
    private TruelStatus game;

    @Override
    public void enterGame(int number, TruelStatus status) {
        me = number;
        game = status;
    }

    @Override
    public int shoot() {
        int target = -1;
        for (int seat = 0; seat < 3; seat++) {
            if (seat != me && game.isAlive(seat)
                    && (target < 0 || game.marksmanship(seat) > game.marksmanship(target))) {
                target = seat;
            }
        }
        return target;
    }
}
