/** Fires in the air as the worst of three, and else at the better shot, exactly as the built-in does. */
public class Gardner implements Trueller {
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
        int betterShots = 0;
        for (int seat = 0; seat < 3; seat++) {
            if (seat == me || !game.isAlive(seat)) {
                continue;
            }
            if (game.marksmanship(seat) > game.marksmanship(me)) {
                betterShots++;
            }
            if (target < 0 || game.marksmanship(seat) > game.marksmanship(target)) {
                target = seat;
            }
        }
        return betterShots == 2 ? -1 : target;
    }
}
