import arena.custom.GameStrategy;

/** Each field of its view goes into its move. Those in Python, Rust and C play the same. */
public class LotsProbe implements GameStrategy<LotsProbe.View> {
    static final String AUTHOR = "A Student";
    static final String GAME = "lots";

    static class View {
        int money;
        double worth;
        boolean has_bought;
        int[] prices;
        double[] worths;
        boolean[] kept;
    }

    private final Mixer mixer = new Mixer();

    @Override
    public void enterGame(int number) {
        mixer.add(number);
    }

    @Override
    public int choose(View view, int[] legal) {
        mixer.add(view.money, (long) (view.worth * 4)).add(view.has_bought);
        for (int price : view.prices) {
            mixer.add(price);
        }
        for (double worth : view.worths) {
            mixer.add((long) (worth * 4));
        }
        return legal[mixer.add(view.kept).add((long) (Math.random() * 1000)).below(legal.length)];
    }
}
