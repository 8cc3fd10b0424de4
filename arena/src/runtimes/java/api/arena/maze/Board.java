package arena.maze;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;

/** The tiles and the spare. A board never changes: {@link #after} gives a new one. */
public final class Board {
    /** The most rows, and the most columns. */
    public static final int MAX_SIDE = 64;

    private static final int UP = 1;
    private static final int LEFT = 2;
    private static final int DOWN = 4;
    private static final int RIGHT = 8;

    private final int rows;
    private final int columns;
    /** The bits of each tile's open sides, row after row. Bytes are quick to copy for each slide. */
    private final byte[] sides;
    private final Tile spare;

    /** Makes a board from its tiles, row after row. */
    public Board(int columns, List<Tile> tiles, Tile spare) {
        this.rows = tiles.size() / Math.max(columns, 1);
        this.columns = columns;
        this.sides = new byte[tiles.size()];
        this.spare = spare;
        if (rows < 1 || rows > MAX_SIDE || columns > MAX_SIDE || rows * columns != tiles.size()) {
            throw new IllegalArgumentException(
                tiles.size() + " tiles in " + columns + " columns are no rectangle of 1 to 64 a side");
        }
        int index = 0;
        for (Tile tile : tiles) {
            sides[index++] = (byte) tile.sides;
        }
    }

    private Board(Board before, byte[] sides, Tile spare) {
        this.rows = before.rows;
        this.columns = before.columns;
        this.sides = sides;
        this.spare = spare;
    }

    /** Makes a board for your own tests, from rows of connectors such as a board prints. */
    public static Board parse(List<String> rows, char spare) {
        int columns = rows.isEmpty() ? 0 : rows.get(0).length();
        List<Tile> tiles = new ArrayList<>();
        for (String row : rows) {
            if (row.length() != columns) {
                throw new IllegalArgumentException("all the rows of a board need the same length");
            }
            for (char connector : row.toCharArray()) {
                tiles.add(Tile.fromChar(connector));
            }
        }
        return new Board(columns, tiles, Tile.fromChar(spare));
    }

    /** How many rows it has. */
    public int rows() {
        return rows;
    }

    /** How many columns it has. */
    public int columns() {
        return columns;
    }

    /** The tile that the next slide pushes in. */
    public Tile spare() {
        return spare;
    }

    /** Whether this place is on it. */
    public boolean contains(Coordinate place) {
        return place.row() >= 0 && place.row() < rows && place.column() >= 0 && place.column() < columns;
    }

    /** The tile at a place, or null off the board. */
    public Tile tile(Coordinate place) {
        return contains(place) ? Tile.fromBits(sides[index(place)]) : null;
    }

    /** A new list of all its tiles, row after row. */
    public List<Tile> tiles() {
        List<Tile> tiles = new ArrayList<>(sides.length);
        for (byte bits : sides) {
            tiles.add(Tile.fromBits(bits));
        }
        return tiles;
    }

    /** A new list of its slides: each even row left and right, then each even column up and down. */
    public List<Slide> slides() {
        List<Slide> slides = new ArrayList<>(rows + columns + 2);
        for (int row = 0; row < rows; row += 2) {
            slides.add(new Slide(row, Direction.LEFT));
            slides.add(new Slide(row, Direction.RIGHT));
        }
        for (int column = 0; column < columns; column += 2) {
            slides.add(new Slide(column, Direction.UP));
            slides.add(new Slide(column, Direction.DOWN));
        }
        return slides;
    }

    /** Whether this is one of its {@link #slides}. */
    public boolean canSlide(Slide slide) {
        int lines = slide.direction().isHorizontal() ? rows : columns;
        return slide.index() >= 0 && slide.index() < lines && slide.index() % 2 == 0;
    }

    /** Where a slide pushes the spare in. */
    public Coordinate entrance(Slide slide) {
        Direction direction = slide.direction();
        if (direction.isHorizontal()) {
            return new Coordinate(slide.index(), direction == Direction.LEFT ? columns - 1 : 0);
        }
        return new Coordinate(direction == Direction.UP ? rows - 1 : 0, slide.index());
    }

    /** Where a slide carries someone who stands at {@code place}. Who falls off lands on the new tile. */
    public Coordinate carried(Coordinate place, Slide slide) {
        Direction direction = slide.direction();
        if (slide.index() != (direction.isHorizontal() ? place.row() : place.column())) {
            return place;
        }
        Coordinate moved =
            new Coordinate(place.row() + direction.rowStep, place.column() + direction.columnStep);
        return contains(moved) ? moved : entrance(slide);
    }

    /** The board after a slide pushes the spare in, turned. A slide that it lacks changes nothing. */
    public Board after(Slide slide, Rotation rotation) {
        if (!canSlide(slide)) {
            return this;
        }
        Direction direction = slide.direction();
        int step = direction.rowStep * columns + direction.columnStep;
        int index = index(entrance(slide));
        byte[] slid = sides.clone();
        byte pushed = (byte) spare.rotated(rotation).sides;
        for (int remaining = direction.isHorizontal() ? columns : rows; remaining > 0; remaining--) {
            slid[index] = pushed;
            pushed = sides[index];
            index += step;
        }
        return new Board(this, slid, Tile.fromBits(pushed));
    }

    /** All the places that can be walked to from this one, itself included. Off the board it has none. */
    public Places reachable(Coordinate from) {
        return new Places(columns, flood(from));
    }

    /** The reachable places without {@code from}, since a player must move. */
    Places destinations(Coordinate from) {
        BitSet reached = flood(from);
        if (contains(from)) {
            reached.clear(index(from));
        }
        return new Places(columns, reached);
    }

    private BitSet flood(Coordinate from) {
        Search search = new Search();
        if (contains(from)) {
            search.reach(index(from));
        }
        while (search.waitingCount > 0) {
            int here = search.waiting[--search.waitingCount];
            int column = here % columns;
            if (here >= columns && isLinked(here, UP, here - columns, DOWN)) {
                search.reach(here - columns);
            }
            if (column > 0 && isLinked(here, LEFT, here - 1, RIGHT)) {
                search.reach(here - 1);
            }
            if (here + columns < sides.length && isLinked(here, DOWN, here + columns, UP)) {
                search.reach(here + columns);
            }
            if (column + 1 < columns && isLinked(here, RIGHT, here + 1, LEFT)) {
                search.reach(here + 1);
            }
        }
        return search.reached;
    }

    private boolean isLinked(int here, int wayOut, int next, int wayIn) {
        return (sides[here] & wayOut) != 0 && (sides[next] & wayIn) != 0;
    }

    private int index(Coordinate place) {
        return place.row() * columns + place.column();
    }

    @Override
    public boolean equals(Object other) {
        if (!(other instanceof Board)) {
            return false;
        }
        Board board = (Board) other;
        return columns == board.columns && spare.equals(board.spare) && Arrays.equals(sides, board.sides);
    }

    @Override
    public int hashCode() {
        return 31 * Arrays.hashCode(sides) + spare.hashCode();
    }

    @Override
    public String toString() {
        StringBuilder text = new StringBuilder("Board[");
        for (int index = 0; index < sides.length; index++) {
            text.append(Tile.fromBits(sides[index])).append((index + 1) % columns == 0 ? ", " : "");
        }
        return text.append("spare=").append(spare).append(']').toString();
    }

    /** The places that a flood has reached, and a stack of those whose neighbours it has yet to try. */
    private static final class Search {
        private final BitSet reached = new BitSet();
        // Most floods are small, even on a large board.
        private int[] waiting = new int[8];
        private int waitingCount;

        void reach(int index) {
            if (reached.get(index)) {
                return;
            }
            reached.set(index);
            if (waitingCount == waiting.length) {
                waiting = Arrays.copyOf(waiting, 2 * waitingCount);
            }
            waiting[waitingCount++] = index;
        }
    }
}
