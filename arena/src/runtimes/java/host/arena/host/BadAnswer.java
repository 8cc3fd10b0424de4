package arena.host;

/** An answer that can't be put to the referee. Its text follows the entry's name, and gives the fix. */
public final class BadAnswer extends RuntimeException {
    private static final long serialVersionUID = 1;

    BadAnswer(String message) {
        super(message);
    }
}
