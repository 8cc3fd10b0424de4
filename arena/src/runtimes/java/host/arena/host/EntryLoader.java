package arena.host;

import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.Map;

/** Loads an entry's classes from memory. They come before any of the arena's with the same name. */
public final class EntryLoader extends ClassLoader {
    /** A stack trace tells the entry's own frames by this name. */
    static final String NAME = "entry";

    private final Map<String, byte[]> classes = new HashMap<>();
    private final String maker;

    /** Takes the rest of a message: the name and the bytes of each class, the maker's first. */
    public EntryLoader(ByteBuffer message) {
        super(NAME, getPlatformClassLoader());
        maker = addNext(message);
        while (message.hasRemaining()) {
            addNext(message);
        }
    }

    /** The next part of a message, which has its length before it. */
    public static byte[] next(ByteBuffer message) {
        byte[] bytes = new byte[message.getInt()];
        message.get(bytes);
        return bytes;
    }

    private String addNext(ByteBuffer message) {
        String name = new String(next(message), StandardCharsets.UTF_8).replace('/', '.');
        classes.putIfAbsent(name, next(message));
        return name;
    }

    /** Sets the strategy's static fields now, so that their time and any fault count as loading. */
    public Class<?> loadStrategy() throws ClassNotFoundException {
        Class<?> strategy = Class.forName(maker.substring(0, maker.lastIndexOf('$')), true, this);
        Class.forName(maker, true, this);
        return strategy;
    }

    @Override
    protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
        byte[] bytes = classes.get(name);
        if (bytes == null) {
            return super.loadClass(name, resolve);
        }
        Class<?> loaded = findLoadedClass(name);
        return loaded != null ? loaded : defineClass(name, bytes, 0, bytes.length);
    }
}
