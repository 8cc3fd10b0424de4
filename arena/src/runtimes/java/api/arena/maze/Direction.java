package arena.maze;

/** A side of a tile, or the way in which a line slides. They go counter-clockwise from the top. */
public enum Direction {
    /** Towards row 0. */
    UP(-1, 0),
    /** Towards column 0. */
    LEFT(0, -1),
    /** Away from row 0. */
    DOWN(1, 0),
    /** Away from column 0. */
    RIGHT(0, 1);

    private static final Direction[] ALL = values();

    final int rowStep;
    final int columnStep;

    Direction(int rowStep, int columnStep) {
        this.rowStep = rowStep;
        this.columnStep = columnStep;
    }

    /** The other way. */
    public Direction opposite() {
        return ALL[ordinal() ^ 2];
    }

    /** Whether it slides a row, and not a column. */
    public boolean isHorizontal() {
        return rowStep == 0;
    }
}
