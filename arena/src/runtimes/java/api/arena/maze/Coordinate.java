package arena.maze;

/**
 * A place on the board. Row 0 is at the top, and column 0 at the left. They sort by row, then by column.
 * Compare two with {@code equals}, and not with {@code ==}.
 */
public final class Coordinate implements Comparable<Coordinate> {
    private final int row;
    private final int column;

    /** The row comes first. */
    public Coordinate(int row, int column) {
        this.row = row;
        this.column = column;
    }

    /** From the top. */
    public int row() {
        return row;
    }

    /** From the left. */
    public int column() {
        return column;
    }

    /** The square of the straight distance, which is what breaks a tie at the end. */
    public int distanceSquared(Coordinate other) {
        int down = row - other.row;
        int across = column - other.column;
        return down * down + across * across;
    }

    @Override
    public int compareTo(Coordinate other) {
        return row == other.row ? Integer.compare(column, other.column) : Integer.compare(row, other.row);
    }

    @Override
    public boolean equals(Object other) {
        return other instanceof Coordinate && compareTo((Coordinate) other) == 0;
    }

    @Override
    public int hashCode() {
        return row * Board.MAX_SIDE + column;
    }

    @Override
    public String toString() {
        return "(" + row + ", " + column + ")";
    }
}
