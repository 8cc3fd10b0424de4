import java.util.Arrays;

/**
 * All that a player knows about a truel. Seats are 0, 1 and 2.
 *
 * <p>No call fails. A seat that doesn't exist is not alive, has marksmanship 0 and no bullets, and has shot
 * at nobody.
 */
public interface TruelStatus {
    /** Makes a status for your own tests. */
    static TruelStatusBuilder builder() {
        return new TruelStatusBuilder();
    }

    /** Whether the player in this seat is still in the game. */
    boolean isAlive(int number);

    /** The chance, from 0 to 1, that the player in this seat hits an opponent that it aims at. */
    double marksmanship(int number);

    /** Whether the living fire in seat order, from seat 0. */
    boolean isFixedSequential();

    /** Whether each shooter is drawn by lot, so that one may fire twice in a row. */
    boolean isRandomSequential();

    /** Whether all the living choose first, and then all their shots land. */
    boolean isSimultaneous();

    /** Whether {@code shooter} has aimed at the living {@code target} in this game, hit or miss. */
    boolean hasShotAt(int shooter, int target);

    /** The bullets that the player in this seat has, counting the one about to be fired. -1 is unlimited. */
    default int bulletsLeft(int number) {
        return -1;
    }

    /** The living players other than {@code seat}, in seat order. */
    default int[] opponents(int seat) {
        int[] found = new int[3];
        int count = 0;
        for (int other = 0; other < 3; other++) {
            if (other != seat && isAlive(other)) {
                found[count++] = other;
            }
        }
        return Arrays.copyOf(found, count);
    }
}
