package arena.maze;

/** How far the spare tile is turned, counter-clockwise. */
public enum Rotation {
    NONE, QUARTER, HALF, THREE_QUARTERS;

    /** The rotation by 0, 90, 180 or 270 degrees. Any other angle throws. */
    public static Rotation fromDegrees(int degrees) {
        if (degrees < 0 || degrees > 270 || degrees % 90 != 0) {
            throw new IllegalArgumentException(degrees + " degrees is none of 0, 90, 180 and 270");
        }
        return values()[degrees / 90];
    }

    /** 0, 90, 180 or 270. */
    public int degrees() {
        return 90 * ordinal();
    }
}
