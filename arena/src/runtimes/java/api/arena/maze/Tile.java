package arena.maze;

import java.util.List;

/** A tile's open sides. It prints as its connector, which is a character for drawing boxes. */
public final class Tile {
    /** A connector's index is the bits of its open sides. */
    private static final String CONNECTORS =
        " \u2575\u2574\u2518\u2577\u2502\u2510\u2524\u2576\u2514\u2500\u2534\u250c\u251c\u252c\u253c";
    private static final List<Rotation> ROTATIONS = List.of(Rotation.values());
    private static final Tile[] BY_SIDES = new Tile[16];

    static {
        for (int sides = 0; sides < BY_SIDES.length; sides++) {
            BY_SIDES[sides] = new Tile(sides);
        }
    }

    final int sides;

    private Tile(int sides) {
        this.sides = sides;
    }

    /** The tile that is open on these sides. It needs at least two. */
    public static Tile of(Direction... openSides) {
        int sides = 0;
        for (Direction side : openSides) {
            sides |= 1 << side.ordinal();
        }
        return fromBits(sides);
    }

    /** The tile with a bit for each open side: 1 for up, 2 for left, 4 for down and 8 for right. */
    public static Tile fromBits(int sides) {
        if (!isTile(sides)) {
            throw new IllegalArgumentException("a tile is open on two, three or four sides");
        }
        return BY_SIDES[sides];
    }

    /** The tile that prints as this connector. */
    public static Tile fromChar(char connector) {
        int sides = CONNECTORS.indexOf(connector);
        if (!isTile(sides)) {
            throw new IllegalArgumentException("'" + connector + "' is no tile's connector");
        }
        return BY_SIDES[sides];
    }

    private static boolean isTile(int sides) {
        return sides >= 0 && sides < BY_SIDES.length && Integer.bitCount(sides) >= 2;
    }

    /** Whether a path leaves it on this side. */
    public boolean isOpen(Direction side) {
        return (sides >> side.ordinal() & 1) == 1;
    }

    /** This tile, turned counter-clockwise. */
    public Tile rotated(Rotation rotation) {
        int turned = sides << rotation.ordinal();
        return BY_SIDES[(turned | turned >> 4) & 15];
    }

    /** The rotations that give different tiles, each by its smallest angle. */
    public List<Rotation> rotations() {
        if (sides == 0b1111) {
            return ROTATIONS.subList(0, 1);
        }
        return sides == 0b0101 || sides == 0b1010 ? ROTATIONS.subList(0, 2) : ROTATIONS;
    }

    @Override
    public boolean equals(Object other) {
        return other instanceof Tile && sides == ((Tile) other).sides;
    }

    @Override
    public int hashCode() {
        return sides;
    }

    @Override
    public String toString() {
        return String.valueOf(CONNECTORS.charAt(sides));
    }
}
