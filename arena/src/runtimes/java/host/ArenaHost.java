import arena.host.AdaptedSeats;
import arena.host.CustomAdapter;
import arena.host.DuelAdapter;
import arena.host.EntryLoader;
import arena.host.Faults;
import arena.host.MazeAdapter;
import arena.host.PeterAdapter;
import arena.host.Seats;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;

/**
 * What a worker calls, through the JNI. It is in the default package because the truel's interfaces are, and
 * no class in another package can name those.
 */
public final class ArenaHost {
    /** The kinds of failure, as machine.rs knows them. */
    private static final int THREW = 0;
    private static final int HEAP_IS_FULL = 1;
    private static final int STACK_IS_FULL = 2;

    private static Seats seats;
    private static ByteBuffer report;

    private ArenaHost() {
    }

    /** Loads an entry. The message has the game's name and view, and then each class's name and bytes. */
    static boolean load(ByteBuffer message, ByteBuffer reportMemory) {
        report = reportMemory.order(ByteOrder.LITTLE_ENDIAN);
        try {
            String game = new String(EntryLoader.next(message), StandardCharsets.UTF_8);
            String view = new String(EntryLoader.next(message), StandardCharsets.UTF_8);
            seats = seatsFor(game, view, new EntryLoader(message).loadStrategy());
            return true;
        } catch (Throwable thrown) {
            return fail(thrown, " while loading");
        }
    }

    private static Seats seatsFor(String game, String view, Class<?> strategy) {
        switch (game) {
            case "truel":
                return new ArenaTruelSeats();
            case "duel":
                return new AdaptedSeats(new DuelAdapter());
            case "maze":
                return new AdaptedSeats(new MazeAdapter());
            case "peter":
                return new AdaptedSeats(new PeterAdapter());
            case "custom":
                return new AdaptedSeats(new CustomAdapter(strategy, view));
            default:
                throw new UnsupportedOperationException("Java can't play " + game);
        }
    }

    /** Answers one lane of a batch. If that fails, the progress says on which question. */
    static boolean answer(
            int call, int count, ByteBuffer questions, ByteBuffer answers, ByteBuffer progress) {
        try {
            ByteOrder order = ByteOrder.LITTLE_ENDIAN;
            seats.answer(call, count, questions.order(order), answers.order(order), progress.order(order));
            return true;
        } catch (Throwable thrown) {
            return fail(thrown, "");
        }
    }

    private static boolean fail(Throwable thrown, String place) {
        int kind = thrown instanceof StackOverflowError ? STACK_IS_FULL : THREW;
        if (Faults.isForWantOfMemory(thrown)) {
            // Nothing more is allocated, since there may be no room for it.
            report.putInt(0, HEAP_IS_FULL).putInt(4, 0);
            return false;
        }
        byte[] text = Faults.describe(thrown, place).getBytes(StandardCharsets.UTF_8);
        int length = Math.min(text.length, report.capacity() - 8);
        report.clear().putInt(kind).putInt(length).put(text, 0, length);
        return false;
    }
}
