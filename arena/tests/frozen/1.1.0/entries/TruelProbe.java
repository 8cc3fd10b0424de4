/** Each answer of the API goes into its aim. TruelProbe.py plays the same. */
public class TruelProbe implements Trueller {
    static final String AUTHOR = "A Student";
    private static final long MADE = seen(TruelStatus.builder().marksmanship(0.25, 1.0, 0.5).fixedSequential()
            .simultaneous().randomSequential().bullets(3).bulletsLeft(1, 1).dead(2).shotAt(1, 0).build());

    private final Mixer mixer = new Mixer();
    private int me;
    private TruelStatus game;
    private long start;

    private static long seen(TruelStatus game) {
        Mixer seen = new Mixer().add(game.isFixedSequential(), game.isRandomSequential(), game.isSimultaneous());
        for (int seat = 0; seat < 3; seat++) {
            seen.add(game.isAlive(seat)).add((long) (game.marksmanship(seat) * 1000), game.bulletsLeft(seat));
            for (int other : game.opponents(seat)) {
                seen.add(other);
            }
            seen.add(game.hasShotAt(seat, 0), game.hasShotAt(seat, 1), game.hasShotAt(seat, 2));
        }
        return seen.state();
    }

    @Override
    public void enterGame(int number, TruelStatus status) {
        me = number;
        game = status;
        start = seen(status);
        mixer.add(MADE, number);
    }

    @Override
    public int shoot() {
        int[] opponents = game.opponents(me);
        int aim = mixer.add(start, seen(game), (long) (Math.random() * 1000)).below(opponents.length + 1);
        return aim < opponents.length ? opponents[aim] : AIR;
    }
}
