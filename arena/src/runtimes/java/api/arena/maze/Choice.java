package arena.maze;

import java.util.Objects;

/** What a player does with a turn: {@link #PASS}, or slide, push the spare in, and walk. */
public final class Choice {
    /** Does nothing. It is always allowed. */
    public static final Choice PASS = new Choice();

    private final Slide slide;
    private final Rotation rotation;
    private final Coordinate destination;

    /**
     * Makes any choice, also an illegal one. {@link Move#to} is easier.
     *
     * @param slide any but the one that undoes the last
     * @param rotation of the spare
     * @param destination on the board as it is after the slide, and not where the slide leaves you
     */
    public Choice(Slide slide, Rotation rotation, Coordinate destination) {
        this.slide = Objects.requireNonNull(slide, "the slide is null; use Choice.PASS to pass");
        this.rotation = Objects.requireNonNull(rotation, "the rotation is null; use Rotation.NONE for none");
        this.destination =
            Objects.requireNonNull(destination, "the destination is null; use Choice.PASS to pass");
    }

    private Choice() {
        slide = null;
        rotation = null;
        destination = null;
    }

    /** Whether this is {@link #PASS}. */
    public boolean isPass() {
        return slide == null;
    }

    /** The slide, or null in a pass. */
    public Slide slide() {
        return slide;
    }

    /** The spare's rotation, or null in a pass. */
    public Rotation rotation() {
        return rotation;
    }

    /** Where the player walks to, or null in a pass. */
    public Coordinate destination() {
        return destination;
    }

    @Override
    public boolean equals(Object other) {
        if (!(other instanceof Choice)) {
            return false;
        }
        Choice choice = (Choice) other;
        return Objects.equals(slide, choice.slide) && rotation == choice.rotation
            && Objects.equals(destination, choice.destination);
    }

    @Override
    public int hashCode() {
        return isPass() ? 0 : Objects.hash(slide, rotation.degrees(), destination);
    }

    @Override
    public String toString() {
        return isPass() ? "PASS" : "Choice[" + slide + ", " + rotation + ", to " + destination + "]";
    }
}
