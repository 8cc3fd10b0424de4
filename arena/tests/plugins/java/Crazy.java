/** Aims at a random opponent, exactly as the built-in does. */
public class Crazy implements Trueller {
    private int me;
    private TruelStatus game;

    @Override
    public void enterGame(int number, TruelStatus status) {
        me = number;
        game = status;
    }

    @Override
    public int shoot() {
        int[] opponents = new int[2];
        int count = 0;
        for (int seat = 0; seat < 3; seat++) {
            if (seat != me && game.isAlive(seat)) {
                opponents[count++] = seat;
            }
        }
        // The built-in draws even when only one opponent is left.
        return opponents[(int) (Math.random() * count)];
    }
}
