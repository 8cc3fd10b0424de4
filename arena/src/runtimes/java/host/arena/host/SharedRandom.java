package arena.host;

/** What an entry gets for ThreadLocalRandom and SecureRandom, neither of which can be made to repeat. */
public class SharedRandom extends SeatRandom {
    private static final long serialVersionUID = 1;
    private static final SharedRandom CURRENT = new SharedRandom();

    /** In place of new SecureRandom(). */
    public SharedRandom() {
    }

    /** In place of new SecureRandom(seed), which only adds to the luck that it has. */
    public SharedRandom(byte[] seed) {
    }

    /** In place of ThreadLocalRandom.current. */
    public static SharedRandom current() {
        return CURRENT;
    }

    /** In place of SecureRandom.getInstanceStrong. */
    public static SharedRandom getInstanceStrong() {
        return CURRENT;
    }

    /** In place of SecureRandom.getInstance. */
    public static SharedRandom getInstance(String algorithm) {
        return CURRENT;
    }

    @Override
    public synchronized void setSeed(long seed) {
        // It goes on drawing from the seat's generator.
    }

    private static void checkOrder(boolean isInOrder) {
        if (!isInOrder) {
            throw new IllegalArgumentException("bound must be greater than origin");
        }
    }

    /** Random has this method, and the four after it, only since Java 17. */
    public int nextInt(int origin, int bound) {
        return (int) nextLong(origin, bound);
    }

    /** From 0 up to, but not including, the bound. */
    public long nextLong(long bound) {
        return nextLong(0, bound);
    }

    /** From the origin up to, but not including, the bound. */
    public long nextLong(long origin, long bound) {
        checkOrder(origin < bound);
        long size = bound - origin;
        return origin + (size > 0 ? Luck.below(size) : Long.remainderUnsigned(Luck.nextLong(), size));
    }

    /** From 0 up to, but not including, the bound. */
    public double nextDouble(double bound) {
        return nextDouble(0, bound);
    }

    /** From the origin up to, but not including, the bound. */
    public double nextDouble(double origin, double bound) {
        checkOrder(origin < bound);
        return Math.min(origin + Luck.random() * (bound - origin), Math.nextDown(bound));
    }
}
