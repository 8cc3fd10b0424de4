package arena.peter;

/** A player ran out of cards, and so has not lost. */
public final class DropOut {
    private final int seat;
    private final int afterDraws;

    /** Makes a drop-out to compare with in your own tests. */
    public DropOut(int seat, int afterDraws) {
        this.seat = seat;
        this.afterDraws = afterDraws;
    }

    /** The seat that dropped out. */
    public int seat() {
        return seat;
    }

    /** After how many draws of the game. 0 is straight after the deal. */
    public int afterDraws() {
        return afterDraws;
    }

    @Override
    public boolean equals(Object other) {
        if (!(other instanceof DropOut)) {
            return false;
        }
        DropOut dropOut = (DropOut) other;
        return seat == dropOut.seat && afterDraws == dropOut.afterDraws;
    }

    @Override
    public int hashCode() {
        return 4 * afterDraws + seat;
    }

    @Override
    public String toString() {
        return "DropOut[seat=" + seat + ", afterDraws=" + afterDraws + "]";
    }
}
