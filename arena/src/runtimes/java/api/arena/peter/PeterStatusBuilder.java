package arena.peter;

import java.util.ArrayList;
import java.util.List;

/**
 * Makes a {@link PeterStatus} for a unit test. At first it is your turn to draw, from one other player who
 * has one card.
 *
 * <pre>{@code
 * PeterStatus game = PeterStatus.builder(Card.heart(7), Card.PETER).others(0, 3).drew(2, 0, 1, 3).build();
 * }</pre>
 */
public final class PeterStatusBuilder {
    private final List<Card> hand;
    private final List<Draw> draws = new ArrayList<>();
    private int[] handSizes;
    private int drawer;
    private int laidDown;

    PeterStatusBuilder(List<Card> hand) {
        this.hand = hand;
        handSizes = new int[] {hand.size(), 1};
    }

    /** Sets the sizes of the hands in seats 1 and up. You draw from the last that has cards. */
    public PeterStatusBuilder others(int... sizes) {
        if (sizes.length < 1 || sizes.length > 3) {
            throw new IllegalArgumentException("there are 1 to 3 others, but this has " + sizes.length);
        }
        handSizes = new int[1 + sizes.length];
        handSizes[0] = hand.size();
        System.arraycopy(sizes, 0, handSizes, 1, sizes.length);
        return this;
    }

    /** Makes you the giver, and this seat the drawer. */
    public PeterStatusBuilder givingTo(int seat) {
        drawer = seat;
        return this;
    }

    /** Adds a past draw. */
    public PeterStatusBuilder drew(int drawer, int giver, int position, int handSize) {
        draws.add(new Draw(drawer, giver, position, handSize, false));
        return this;
    }

    /** Lays the pair of this rank on the table. */
    public PeterStatusBuilder laidDown(int rank) {
        laidDown |= 1 << rank;
        return this;
    }

    /** The finished status. */
    public PeterStatus build() {
        int giver = drawer == 0 ? lastWithCards() : 0;
        return new PeterStatus(0, hand, handSizes, drawer, giver, laidDown, draws, new int[handSizes.length]);
    }

    private int lastWithCards() {
        int seat = handSizes.length - 1;
        while (seat > 0 && handSizes[seat] == 0) {
            seat--;
        }
        return seat;
    }
}
