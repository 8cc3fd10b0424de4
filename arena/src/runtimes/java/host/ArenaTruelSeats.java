import arena.host.Luck;
import arena.host.Seats;
import java.nio.ByteBuffer;
import java.nio.LongBuffer;
import java.util.Arrays;

/** Plays the truel. Its calls take nanoseconds, so nothing is allocated for a question. */
final class ArenaTruelSeats extends Seats {
    /** A question is eight words: the slot and the seat, the generator, and then the status. */
    private static final int WORDS = 8;
    /** So many questions are copied out of the shared memory at a time. */
    private static final int CHUNK = 64;

    private final Status status = new Status();
    private final long[] targets = new long[CHUNK];
    private Trueller[] strategies = new Trueller[64];

    @Override
    public void answer(int call, int count, ByteBuffer questions, ByteBuffer answers, ByteBuffer progress) {
        LongBuffer questionWords = questions.asLongBuffer();
        LongBuffer answerWords = answers.asLongBuffer();
        for (int first = 0; first < count; first += CHUNK) {
            int length = Math.min(CHUNK, count - first);
            questionWords.get(status.words, 0, length * WORDS);
            if (call == 0) {
                enter(first, length, progress);
            } else {
                shoot(first, length, progress, answerWords);
            }
        }
    }

    private void enter(int first, int length, ByteBuffer progress) {
        for (int index = 0; index < length; index++) {
            long ticket = turnTo(first, index, progress);
            int slot = (int) ticket;
            if (slot >= strategies.length) {
                strategies = Arrays.copyOf(strategies, 2 * slot);
            }
            Trueller strategy = (Trueller) newStrategy();
            strategy.enterGame((int) (ticket >>> 32), status);
            strategies[slot] = strategy;
        }
    }

    private void shoot(int first, int length, ByteBuffer progress, LongBuffer answers) {
        int index = 0;
        try {
            for (; index < length; index++) {
                int target = strategies[(int) turnTo(first, index, progress)].shoot();
                // The assignment lets any other number stand for the air, so none of them is a slip.
                targets[index] = target >= 0 && target < 3 ? target : 0xffffffffL;
            }
        } finally {
            answers.put(targets, 0, index);
        }
    }

    /** Makes a question the current one, and gives its slot and its seat. */
    private long turnTo(int first, int index, ByteBuffer progress) {
        progress.putInt(0, first + index);
        int at = index * WORDS;
        status.at = at;
        status.flags = (int) (status.words[at + 6] >>> 32);
        Luck.begin(status.words[at + 1]);
        return status.words[at];
    }

    /** Every strategy keeps this one object, which always shows the game that is being asked about. */
    private static final class Status implements TruelStatus {
        private final long[] words = new long[CHUNK * WORDS];
        private int at;
        /** From the lowest bit: 8 bits for who is alive, 8 for the rule, and 16 for who has shot at whom. */
        private int flags;

        /** This class avoids && and its branches, which the processor can't predict here. */
        private static boolean isSeat(int number) {
            return number >= 0 & number < 3;
        }

        private int rule() {
            return flags >>> 8 & 0xff;
        }

        @Override
        public boolean isAlive(int number) {
            return isSeat(number) & (flags >>> number & 1) == 1;
        }

        @Override
        public double marksmanship(int number) {
            return isSeat(number) ? Double.longBitsToDouble(words[at + 2 + number]) : 0;
        }

        @Override
        public boolean isFixedSequential() {
            return rule() == 0;
        }

        @Override
        public boolean isRandomSequential() {
            return rule() == 1;
        }

        @Override
        public boolean isSimultaneous() {
            return rule() == 2;
        }

        @Override
        public boolean hasShotAt(int shooter, int target) {
            return isSeat(shooter) & isSeat(target) & (flags >>> (16 + 4 * shooter + target) & 1) == 1;
        }

        @Override
        public int bulletsLeft(int number) {
            return isSeat(number) ? (int) (words[at + 5 + number / 2] >>> (number % 2 * 32)) : 0;
        }

        @Override
        public String toString() {
            StringBuilder text = new StringBuilder(new String[] {"fixed", "random", "simultaneous"}[rule()]);
            for (int seat = 0; seat < 3; seat++) {
                text.append("; seat ").append(seat).append(isAlive(seat) ? ": alive" : ": dead");
                text.append(", marksmanship ").append(marksmanship(seat));
                text.append(", bullets ").append(bulletsLeft(seat));
            }
            return text.toString();
        }
    }
}
