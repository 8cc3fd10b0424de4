package arena.host;

import arena.peter.Card;
import arena.peter.Draw;
import arena.peter.PeterPlayer;
import arena.peter.PeterStatus;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;

/** Plays a {@link PeterPlayer}. The layouts are those of {@code plugin-api/src/abi/peter.rs}. */
public final class PeterAdapter implements Adapter {
    private static final int ENTER_GAME = 0;
    private static final int ARRANGE = 1;

    // These are the offsets in a view. It starts with the hand, and so does an answer.
    private static final int HAND_SIZES = 12;
    private static final int PLAYERS = 16;
    private static final int ME = 17;
    private static final int DRAWER = 18;
    private static final int GIVER = 19;
    private static final int LAID_DOWN = 20;
    private static final int DRAW_COUNT = 22;
    private static final int OUT_AFTER = 24;
    private static final int DRAWS = 48;

    // These are the offsets in an answer.
    private static final int POSITION = 12;
    private static final int DREW = 16;

    @Override
    public void answer(int call, int seat, Object strategy, ByteBuffer view, ByteBuffer answer) {
        PeterPlayer player = (PeterPlayer) strategy;
        PeterStatus game = status(view);
        if (call == ENTER_GAME) {
            player.enterGame(seat, game);
            return;
        }
        if (call == ARRANGE) {
            List<Card> hand = new ArrayList<>(game.hand());
            player.arrange(hand, game);
            write(hand, game.hand().size(), answer);
        } else {
            answer.putInt(POSITION, player.draw(game));
        }
        answer.putInt(DREW, Luck.hasDrawn() ? 1 : 0);
    }

    private static PeterStatus status(ByteBuffer view) {
        int me = view.get(ME);
        int[] handSizes = new int[view.get(PLAYERS)];
        int[] outAfter = new int[handSizes.length];
        for (int seat = 0; seat < handSizes.length; seat++) {
            handSizes[seat] = view.get(HAND_SIZES + seat);
            outAfter[seat] = view.getShort(OUT_AFTER + 2 * seat);
        }
        Card[] hand = new Card[handSizes[me]];
        for (int position = 0; position < hand.length; position++) {
            int code = view.get(position);
            hand[position] = code % 2 == 1 ? Card.heart(code / 2) : Card.spade(code / 2);
        }
        return new PeterStatus(me, List.of(hand), handSizes, view.get(DRAWER), view.get(GIVER),
            view.getShort(LAID_DOWN), draws(view), outAfter);
    }

    private static List<Draw> draws(ByteBuffer view) {
        Draw[] draws = new Draw[view.getShort(DRAW_COUNT)];
        for (int index = 0; index < draws.length; index++) {
            int bits = view.getShort(DRAWS + 2 * index);
            boolean paired = (bits >> 12 & 1) == 1;
            draws[index] = new Draw(bits & 3, bits >> 2 & 3, bits >> 4 & 15, bits >> 8 & 15, paired);
        }
        return List.of(draws);
    }

    private static void write(List<Card> hand, int size, ByteBuffer answer) {
        if (hand.size() != size) {
            throw new BadAnswer("changed the size of its hand from " + size + " to " + hand.size()
                + "; only reorder the cards");
        }
        for (int position = 0; position < size; position++) {
            Card card = hand.get(position);
            if (card == null) {
                throw new BadAnswer("put null in its hand; only reorder the cards");
            }
            answer.put(position, (byte) (2 * card.rank() + (card.isHeart() ? 1 : 0)));
        }
    }
}
