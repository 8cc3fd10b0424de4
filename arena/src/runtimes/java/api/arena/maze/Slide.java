package arena.maze;

import java.util.Locale;
import java.util.Objects;

/** One row or column, moved by one place. Only those with an even index can move. */
public final class Slide {
    private final int index;
    private final Direction direction;

    /** Makes any slide, also one that a board lacks. */
    public Slide(int index, Direction direction) {
        this.index = index;
        this.direction = Objects.requireNonNull(direction, "a slide needs a direction, but this is null");
    }

    /** The row for left and right, and the column for up and down. */
    public int index() {
        return index;
    }

    /** Which way its tiles go. */
    public Direction direction() {
        return direction;
    }

    /** The slide that undoes this one. */
    public Slide opposite() {
        return new Slide(index, direction.opposite());
    }

    @Override
    public boolean equals(Object other) {
        if (!(other instanceof Slide)) {
            return false;
        }
        Slide slide = (Slide) other;
        return index == slide.index && direction == slide.direction;
    }

    @Override
    public int hashCode() {
        // An enum's own hash differs from run to run, and so would the order of a HashSet of slides.
        return 4 * index + direction.ordinal();
    }

    @Override
    public String toString() {
        String line = direction.isHorizontal() ? "row " : "column ";
        return line + index + " " + direction.name().toLowerCase(Locale.ROOT);
    }
}
