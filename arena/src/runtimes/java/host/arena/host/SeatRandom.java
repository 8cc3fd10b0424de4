package arena.host;

import java.util.Random;

/**
 * What an entry gets for new Random(). Until it is given a seed, it draws from the generator of whichever
 * seat is being asked, so it may as well be in a static field. With a seed it gives Java's own numbers.
 */
public class SeatRandom extends Random {
    private static final long serialVersionUID = 1;

    private boolean hasSeed;

    /** One that draws from the seat's generator. */
    public SeatRandom() {
        super(0);
        hasSeed = false;
    }

    /** One that is just like Java's own. */
    public SeatRandom(long seed) {
        super(seed);
        hasSeed = true;
    }

    @Override
    public synchronized void setSeed(long seed) {
        super.setSeed(seed);
        hasSeed = true;
    }

    @Override
    protected int next(int bits) {
        return hasSeed ? super.next(bits) : (int) (Luck.nextLong() >>> (64 - bits));
    }

    @Override
    public int nextInt(int bound) {
        return hasSeed || bound <= 0 ? super.nextInt(bound) : (int) Luck.below(bound);
    }

    @Override
    public long nextLong() {
        return hasSeed ? super.nextLong() : Luck.nextLong();
    }

    @Override
    public double nextDouble() {
        return hasSeed ? super.nextDouble() : Luck.random();
    }

    /** Java's own makes two at a time, and would carry the second into another game. */
    @Override
    public synchronized double nextGaussian() {
        if (hasSeed) {
            return super.nextGaussian();
        }
        double radius = StrictMath.sqrt(-2 * StrictMath.log(1 - Luck.random()));
        return radius * StrictMath.cos(2 * Math.PI * Luck.random());
    }
}
