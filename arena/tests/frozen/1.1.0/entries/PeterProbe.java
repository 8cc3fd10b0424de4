import arena.peter.Card;
import arena.peter.Draw;
import arena.peter.DropOut;
import arena.peter.PeterPlayer;
import arena.peter.PeterStatus;
import java.util.Collections;
import java.util.List;

/** Each answer of the API goes into its moves. PeterProbe.py plays the same. */
public class PeterProbe implements PeterPlayer {
    static final String AUTHOR = "A Student";
    private static final long MADE = seen(PeterStatus.builder(Card.heart(7), Card.spade(9), Card.PETER, Card.deck().get(0))
            .others(2, 3).givingTo(1).drew(2, 0, 1, 3).laidDown(8).build());

    private final Mixer mixer = new Mixer();

    private static long seen(PeterStatus game) {
        Mixer seen = new Mixer().add(game.players(), game.me(), game.drawer(), game.giver());
        for (Card card : game.hand()) {
            seen.add(card.rank()).add(card.isHeart(), card.isPeter());
        }
        for (int seat = 0; seat < game.players(); seat++) {
            seen.add(game.handSize(seat)).add(game.isOut(seat));
        }
        for (int rank = 6; rank <= 14; rank++) {
            seen.add(game.isLaidDown(rank));
        }
        for (Draw draw : game.draws()) {
            Mixer.require(draw.equals(new Draw(draw.drawer(), draw.giver(), draw.position(), draw.handSize(), draw.paired())));
            seen.add(draw.drawer(), draw.giver(), draw.position(), draw.handSize()).add(draw.paired());
        }
        for (DropOut out : game.dropOuts()) {
            Mixer.require(out.equals(new DropOut(out.seat(), out.afterDraws())));
            seen.add(out.seat(), out.afterDraws());
        }
        return seen.state();
    }

    @Override
    public void enterGame(int number, PeterStatus game) {
        mixer.add(MADE, number, seen(game));
    }

    @Override
    public void arrange(List<Card> hand, PeterStatus game) {
        mixer.add(seen(game), (long) (Math.random() * 1000));
        Collections.sort(hand);
        hand.add(hand.remove(mixer.below(hand.size())));
    }

    @Override
    public int draw(PeterStatus game) {
        return mixer.add(seen(game), (long) (Math.random() * 1000)).below(game.handSize(game.giver()));
    }
}
