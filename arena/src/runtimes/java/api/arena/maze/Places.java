package arena.maze;

import java.util.AbstractSet;
import java.util.BitSet;
import java.util.Iterator;
import java.util.NoSuchElementException;

/** Some of a board's places, in the order of rows, and then of columns. The set can't be changed. */
public final class Places extends AbstractSet<Coordinate> {
    private final int columns;
    /** A bit for each place, row after row. */
    private final BitSet bits;

    Places(int columns, BitSet bits) {
        this.columns = columns;
        this.bits = bits;
    }

    /** The places that are in this set or in {@code other}, which is of a board of the same size. */
    public Places union(Places other) {
        BitSet both = (BitSet) bits.clone();
        both.or(other.bits);
        return new Places(columns, both);
    }

    @Override
    public boolean contains(Object other) {
        if (!(other instanceof Coordinate)) {
            return false;
        }
        int row = ((Coordinate) other).row();
        int column = ((Coordinate) other).column();
        return row >= 0 && row < Board.MAX_SIDE && column >= 0 && column < columns
            && bits.get(row * columns + column);
    }

    @Override
    public int size() {
        return bits.cardinality();
    }

    @Override
    public Iterator<Coordinate> iterator() {
        return new InOrder();
    }

    private final class InOrder implements Iterator<Coordinate> {
        private int index = bits.nextSetBit(0);

        @Override
        public boolean hasNext() {
            return index >= 0;
        }

        @Override
        public Coordinate next() {
            if (!hasNext()) {
                throw new NoSuchElementException("there are no more places");
            }
            Coordinate place = new Coordinate(index / columns, index % columns);
            index = bits.nextSetBit(index + 1);
            return place;
        }
    }
}
