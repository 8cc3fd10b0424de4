package arena.peter;

import java.util.Objects;

/** A past draw, as everyone saw it. */
public final class Draw {
    private final int drawer;
    private final int giver;
    private final int position;
    private final int handSize;
    private final boolean paired;

    /** Makes a draw to compare with in your own tests. */
    public Draw(int drawer, int giver, int position, int handSize, boolean paired) {
        this.drawer = drawer;
        this.giver = giver;
        this.position = position;
        this.handSize = handSize;
        this.paired = paired;
    }

    /** The seat that drew. */
    public int drawer() {
        return drawer;
    }

    /** The seat that it drew from. */
    public int giver() {
        return giver;
    }

    /** Which of the giver's cards it took, from 0. */
    public int position() {
        return position;
    }

    /** How many cards the giver had before. */
    public int handSize() {
        return handSize;
    }

    /** Whether the drawer then laid down a pair. */
    public boolean paired() {
        return paired;
    }

    @Override
    public boolean equals(Object other) {
        if (!(other instanceof Draw)) {
            return false;
        }
        Draw draw = (Draw) other;
        return drawer == draw.drawer && giver == draw.giver && position == draw.position
            && handSize == draw.handSize && paired == draw.paired;
    }

    @Override
    public int hashCode() {
        return Objects.hash(drawer, giver, position, handSize, paired);
    }

    @Override
    public String toString() {
        return "Draw[drawer=" + drawer + ", giver=" + giver + ", position=" + position
            + ", handSize=" + handSize + ", paired=" + paired + "]";
    }
}
