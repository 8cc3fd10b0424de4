/** Folds facts into one number, which changes if any of them does. */
final class Mixer {
    private long state;

    Mixer add(long... facts) {
        for (long fact : facts) {
            state = Math.floorMod(state * 31 + fact, 1000003L);
        }
        return this;
    }

    Mixer add(boolean... facts) {
        for (boolean fact : facts) {
            add(fact ? 1 : 0);
        }
        return this;
    }

    long state() {
        return state;
    }

    int below(int bound) {
        return (int) (state % bound);
    }

    static void require(boolean claim) {
        if (!claim) {
            throw new IllegalStateException("the API has changed");
        }
    }
}
