import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.concurrent.ThreadLocalRandom;

/** Each kind of luck that a seed promises to repeat goes into its aim. It has the interface's other spelling. */
public class Dice implements Trueler {
    private final Random random = new Random();

    @Override
    public void enterGame(int number, TruelStatus status) {
    }

    @Override
    public int shoot() {
        List<Integer> cards = new ArrayList<>(List.of(0, 1, 2, 3));
        Collections.shuffle(cards);
        Mixer mixer = new Mixer().add(random.nextBoolean());
        cards.forEach(card -> mixer.add(card));
        mixer.add(random.nextInt(7), random.nextInt(), (long) (random.nextDouble() * 1000));
        return mixer.add(ThreadLocalRandom.current().nextInt(7), new Random(42).nextInt(7)).below(3);
    }
}
