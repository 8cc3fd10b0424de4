package arena.host;

/** An answer that can't be put to the referee. The message follows the entry's name, and says how to fix it. */
public final class BadAnswer extends RuntimeException {
    private static final long serialVersionUID = 1;

    BadAnswer(String message) {
        super(message);
    }
}
