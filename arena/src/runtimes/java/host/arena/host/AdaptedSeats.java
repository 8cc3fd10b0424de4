package arena.host;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;

/** Plays any game that has an {@link Adapter}. */
public final class AdaptedSeats extends Seats {
    private static final int TICKET_BYTES = 16;

    private final Adapter adapter;
    private Object[] strategies = new Object[64];

    /** Plays the adapter's game. */
    public AdaptedSeats(Adapter adapter) {
        this.adapter = adapter;
    }

    @Override
    public void answer(int call, int count, ByteBuffer questions, ByteBuffer answers, ByteBuffer progress) {
        int questionSize = questions.capacity() / count;
        int answerSize = answers.capacity() / count;
        for (int index = 0; index < count; index++) {
            progress.putInt(0, index);
            int at = index * questionSize;
            int slot = questions.getInt(at);
            if (slot >= strategies.length) {
                strategies = Arrays.copyOf(strategies, 2 * slot);
            }
            Luck.begin(questions.getLong(at + 8));
            if (call == 0) {
                strategies[slot] = newStrategy();
            }
            ByteBuffer view = part(questions, at + TICKET_BYTES, questionSize - TICKET_BYTES);
            ByteBuffer answer = part(answers, index * answerSize, answerSize);
            for (int word = 0; word < answerSize; word += 8) {
                answer.putLong(word, 0);
            }
            adapter.answer(call, questions.getInt(at + 4), strategies[slot], view, answer);
        }
    }

    private static ByteBuffer part(ByteBuffer whole, int start, int length) {
        return whole.duplicate().position(start).limit(start + length).slice().order(ByteOrder.LITTLE_ENDIAN);
    }
}
