package arena.peter;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * All that one player knows. Each call brings a new status, and its lists can't be changed. No call fails: a
 * seat that doesn't exist has no cards.
 */
public final class PeterStatus {
    private final int me;
    private final List<Card> hand;
    private final int[] handSizes;
    private final int drawer;
    private final int giver;
    private final int laidDown;
    private final List<Draw> draws;
    private final int[] outAfter;

    /**
     * The arena's way to make a status. For your own tests, {@link #builder} is easier. Both arrays have a
     * number for each seat, and {@code laidDown} has a bit for each rank.
     */
    public PeterStatus(int me, List<Card> hand, int[] handSizes, int drawer, int giver, int laidDown,
            List<Draw> draws, int[] outAfter) {
        this.me = me;
        this.hand = List.copyOf(hand);
        this.handSizes = handSizes.clone();
        this.drawer = drawer;
        this.giver = giver;
        this.laidDown = laidDown;
        this.draws = List.copyOf(draws);
        this.outAfter = outAfter.clone();
    }

    /** Makes a status for your own tests, for seat 0 with these cards. */
    public static PeterStatusBuilder builder(Card... hand) {
        return new PeterStatusBuilder(List.of(hand));
    }

    /** How many seats there are: 2 to 4. */
    public int players() {
        return handSizes.length;
    }

    /** Your own seat. */
    public int me() {
        return me;
    }

    /** Your cards, in their order. A drawn card that makes no pair joins the end. */
    public List<Card> hand() {
        return hand;
    }

    /** How many cards a seat holds. */
    public int handSize(int seat) {
        return seat >= 0 && seat < handSizes.length ? handSizes[seat] : 0;
    }

    /** Whether a seat has no cards left. */
    public boolean isOut(int seat) {
        return handSize(seat) == 0;
    }

    /** Whose turn it is to draw. */
    public int drawer() {
        return drawer;
    }

    /** From whom the drawer draws. */
    public int giver() {
        return giver;
    }

    /** Whether the pair of this rank lies on the table. */
    public boolean isLaidDown(int rank) {
        return rank >= 0 && rank < 16 && (laidDown >> rank & 1) == 1;
    }

    /** Every draw so far, from the first. */
    public List<Draw> draws() {
        return draws;
    }

    /** Everyone who has dropped out, in seat order. */
    public List<DropOut> dropOuts() {
        List<DropOut> dropOuts = new ArrayList<>();
        for (int seat = 0; seat < players(); seat++) {
            if (isOut(seat)) {
                dropOuts.add(new DropOut(seat, outAfter[seat]));
            }
        }
        return List.copyOf(dropOuts);
    }

    @Override
    public String toString() {
        return "PeterStatus[me=" + me + ", hand=" + hand + ", handSizes=" + Arrays.toString(handSizes)
            + ", drawer=" + drawer + ", giver=" + giver + ", draws=" + draws.size() + "]";
    }
}
