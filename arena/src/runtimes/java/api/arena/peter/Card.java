package arena.peter;

import java.util.ArrayList;
import java.util.List;

/**
 * One of the 17 cards: spades and hearts from 6 to the ace, without the jack of hearts. Cards sort by rank.
 * There is only one object for each, so {@code ==} works as well as {@code equals}.
 */
public final class Card implements Comparable<Card> {
    private static final int LOWEST = 6;
    private static final int JACK = 11;
    private static final int ACE = 14;
    private static final Card[] BY_CODE = makeAll();

    /** The jack of spades, which has no partner. */
    public static final Card PETER = spade(JACK);

    /** Twice the rank, and 1 more for a heart. */
    private final int code;

    private Card(int code) {
        this.code = code;
    }

    private static Card[] makeAll() {
        Card[] cards = new Card[2 * ACE + 2];
        for (int code = 2 * LOWEST; code < cards.length; code++) {
            cards[code] = new Card(code);
        }
        return cards;
    }

    /** The ranks are 6 to 10, and then 11 to 14 for the jack, queen, king and ace. */
    public static Card spade(int rank) {
        return BY_CODE[2 * existing(rank)];
    }

    /** The ranks are those of {@link #spade}. */
    public static Card heart(int rank) {
        return BY_CODE[2 * existing(rank) + 1];
    }

    private static int existing(int rank) {
        if (rank < LOWEST || rank > ACE) {
            throw new IllegalArgumentException("the ranks go from 6 to 14, but this is " + rank);
        }
        return rank;
    }

    /** A new list of all 17, in their order. */
    public static List<Card> deck() {
        List<Card> cards = new ArrayList<>();
        for (int rank = LOWEST; rank <= ACE; rank++) {
            cards.add(spade(rank));
            if (rank != JACK) {
                cards.add(heart(rank));
            }
        }
        return cards;
    }

    /** From 6 to 14. The two cards of a rank are a pair. */
    public int rank() {
        return code / 2;
    }

    /** Otherwise it is a spade. */
    public boolean isHeart() {
        return code % 2 == 1;
    }

    /** Whether whoever is left with it loses. */
    public boolean isPeter() {
        return code == PETER.code;
    }

    @Override
    public int compareTo(Card other) {
        return Integer.compare(code, other.code);
    }

    @Override
    public boolean equals(Object other) {
        return other instanceof Card && code == ((Card) other).code;
    }

    @Override
    public int hashCode() {
        return code;
    }

    @Override
    public String toString() {
        String name = rank() < JACK ? String.valueOf(rank()) : String.valueOf("JQKA".charAt(rank() - JACK));
        return name + (isHeart() ? '\u2665' : '\u2660');
    }
}
