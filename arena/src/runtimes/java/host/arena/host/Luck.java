package arena.host;

import java.util.Collections;
import java.util.List;

/**
 * The generator of the seat that is being asked: SplitMix64, as in every other language. An entry's calls of
 * Math.random and Collections.shuffle are redirected here as it is loaded.
 */
public final class Luck {
    private static long seed;
    private static long state;

    private Luck() {
    }

    /** Takes the state that came with a question. */
    public static void begin(long given) {
        seed = given;
        state = given;
    }

    static boolean hasDrawn() {
        return state != seed;
    }

    static long nextLong() {
        state += 0x9e3779b97f4a7c15L;
        long bits = (state ^ state >>> 30) * 0xbf58476d1ce4e5b9L;
        bits = (bits ^ bits >>> 27) * 0x94d049bb133111ebL;
        return bits ^ bits >>> 31;
    }

    /** The upper half of a product with 64 bits that have no sign. The bound must be positive. */
    static long below(long bound) {
        long bits = nextLong();
        return Math.multiplyHigh(bits, bound) + (bits >> 63 & bound);
    }

    /** In place of Math.random. */
    public static double random() {
        return (nextLong() >>> 11) * 0x1p-53;
    }

    /** In place of Collections.shuffle. */
    public static void shuffle(List<?> list) {
        Collections.shuffle(list, SharedRandom.current());
    }
}
