package arena.host;

import java.nio.ByteBuffer;

/** One game's part of the host: it decodes a question, asks the strategy, and encodes the answer. */
public interface Adapter {
    /**
     * Answers one question. Both buffers are little-endian, start at index 0, and are valid only during the
     * call, so whatever a strategy could keep is copied.
     *
     * @param call the index in the game's table of calls. At 0 the strategy has just been constructed.
     * @param view the question without its ticket
     * @param answer zeroed room for the answer
     * @throws BadAnswer if the strategy's answer can't be encoded
     */
    void answer(int call, int seat, Object strategy, ByteBuffer view, ByteBuffer answer);
}
