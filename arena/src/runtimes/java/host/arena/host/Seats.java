package arena.host;

import java.nio.ByteBuffer;
import java.util.function.Supplier;

/** Holds a strategy's object for each seat that it has, and asks those a batch's questions. */
public abstract class Seats {
    private static Supplier<Object> registered;

    private final Supplier<Object> maker = registered;

    /** For a game's own seats. The entry must be loaded by now. */
    protected Seats() {
    }

    /** The entry's own copy of {@link Maker} calls this. */
    public static void register(Supplier<Object> maker) {
        registered = maker;
    }

    /** A new object of the entry's class. */
    protected final Object newStrategy() {
        return maker.get();
    }

    /**
     * Answers so many questions of one call, in order. Before each, its index goes into the progress. A
     * question has its slot, its seat and its generator's state, and then the game's view.
     */
    public abstract void answer(
            int call, int count, ByteBuffer questions, ByteBuffer answers, ByteBuffer progress);
}
