import java.util.Arrays;

/**
 * Makes a {@link TruelStatus} for a unit test.
 *
 * <p>It starts with fixed order, unlimited bullets, and three living players of marksmanship 0.5. A seat
 * outside 0 to 2, or a marksmanship outside 0 to 1, is a mistake in the test, and throws.
 *
 * <pre>{@code
 * TruelStatus game = TruelStatus.builder().marksmanship(0.3, 1.0, 0.5).shotAt(1, 2).dead(2).build();
 * }</pre>
 */
public final class TruelStatusBuilder {
    private enum Rule { FIXED, RANDOM, SIMULTANEOUS }

    private double[] marksmanship = {0.5, 0.5, 0.5};
    private final int[] bullets = {-1, -1, -1};
    private final boolean[] alive = {true, true, true};
    private final boolean[][] shotAt = new boolean[3][3];
    private Rule rule = Rule.FIXED;

    TruelStatusBuilder() {
    }

    /** Sets each seat's marksmanship. */
    public TruelStatusBuilder marksmanship(double first, double second, double third) {
        double[] chances = {first, second, third};
        for (double chance : chances) {
            if (!(chance >= 0 && chance <= 1)) {
                throw new IllegalArgumentException("marksmanship goes from 0 to 1, but this is " + chance);
            }
        }
        marksmanship = chances;
        return this;
    }

    /** The living fire in seat order. */
    public TruelStatusBuilder fixedSequential() {
        rule = Rule.FIXED;
        return this;
    }

    /** Each shooter is drawn by lot. */
    public TruelStatusBuilder randomSequential() {
        rule = Rule.RANDOM;
        return this;
    }

    /** All the living fire at once. */
    public TruelStatusBuilder simultaneous() {
        rule = Rule.SIMULTANEOUS;
        return this;
    }

    /** Gives everyone this many bullets. */
    public TruelStatusBuilder bullets(int count) {
        Arrays.fill(bullets, count);
        return this;
    }

    /** Gives one seat this many bullets. */
    public TruelStatusBuilder bulletsLeft(int seat, int count) {
        bullets[existing(seat)] = count;
        return this;
    }

    /** Takes a seat out of the game. */
    public TruelStatusBuilder dead(int seat) {
        alive[existing(seat)] = false;
        return this;
    }

    /** Records that {@code shooter} has aimed at {@code target}. */
    public TruelStatusBuilder shotAt(int shooter, int target) {
        shotAt[existing(shooter)][existing(target)] = true;
        return this;
    }

    /** The finished status. Later calls of this builder don't change it. */
    public TruelStatus build() {
        return new Built(this);
    }

    private static boolean exists(int seat) {
        return seat >= 0 && seat < 3;
    }

    private static int existing(int seat) {
        if (!exists(seat)) {
            throw new IllegalArgumentException("the seats are 0, 1 and 2, but this is " + seat);
        }
        return seat;
    }

    private static final class Built implements TruelStatus {
        private final double[] marksmanship;
        private final int[] bullets;
        private final boolean[] alive;
        private final boolean[][] shotAt = new boolean[3][];
        private final Rule rule;

        Built(TruelStatusBuilder builder) {
            marksmanship = builder.marksmanship.clone();
            bullets = builder.bullets.clone();
            alive = builder.alive.clone();
            for (int shooter = 0; shooter < 3; shooter++) {
                shotAt[shooter] = builder.shotAt[shooter].clone();
            }
            rule = builder.rule;
        }

        @Override
        public boolean isAlive(int number) {
            return exists(number) && alive[number];
        }

        @Override
        public double marksmanship(int number) {
            return exists(number) ? marksmanship[number] : 0;
        }

        @Override
        public boolean isFixedSequential() {
            return rule == Rule.FIXED;
        }

        @Override
        public boolean isRandomSequential() {
            return rule == Rule.RANDOM;
        }

        @Override
        public boolean isSimultaneous() {
            return rule == Rule.SIMULTANEOUS;
        }

        @Override
        public boolean hasShotAt(int shooter, int target) {
            return exists(shooter) && exists(target) && shotAt[shooter][target];
        }

        @Override
        public int bulletsLeft(int number) {
            return exists(number) ? bullets[number] : 0;
        }

        @Override
        public String toString() {
            return "TruelStatus[rule=" + rule + ", marksmanship=" + Arrays.toString(marksmanship)
                + ", alive=" + Arrays.toString(alive) + ", bulletsLeft=" + Arrays.toString(bullets)
                + ", hasShotAt=" + Arrays.deepToString(shotAt) + "]";
        }
    }
}
