package arena.maze;

import java.util.Objects;

/** A legal slide and rotation, with all the places that you could then walk to. */
public final class Move {
    private final Slide slide;
    private final Rotation rotation;
    private final Places destinations;

    Move(Slide slide, Rotation rotation, Places destinations) {
        this.slide = slide;
        this.rotation = rotation;
        this.destinations = destinations;
    }

    /** The row or column that moves, and its direction. */
    public Slide slide() {
        return slide;
    }

    /** The spare's rotation. */
    public Rotation rotation() {
        return rotation;
    }

    /** Each is a legal destination. There may be none. */
    public Places destinations() {
        return destinations;
    }

    /** The choice that makes this move, and walks to {@code destination}. */
    public Choice to(Coordinate destination) {
        return new Choice(slide, rotation, destination);
    }

    @Override
    public boolean equals(Object other) {
        if (!(other instanceof Move)) {
            return false;
        }
        Move move = (Move) other;
        return slide.equals(move.slide) && rotation == move.rotation
            && destinations.equals(move.destinations);
    }

    @Override
    public int hashCode() {
        return Objects.hash(slide, rotation.degrees(), destinations);
    }

    @Override
    public String toString() {
        return "Move[" + slide + ", " + rotation + ", to " + destinations + "]";
    }
}
