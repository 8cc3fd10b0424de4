package arena.host;

import java.util.function.Supplier;

/**
 * Makes a strategy's objects. A worker loads a copy of this class into the entry's own package, with the
 * entry's class in place of {@link Placeholder}.
 */
final class Maker implements Supplier<Object> {
    static {
        Seats.register(new Maker());
    }

    @Override
    public Object get() {
        return new Placeholder();
    }
}
