/**
 * A strategy for the truel: three players shoot at each other, and all who are alive at the end win.
 *
 * <p>Each seat of each game gets a new object, made without arguments. For luck, use {@code Math.random()}
 * or {@code new Random()}. The arena seeds both, so that a game can be replayed.
 */
public interface Trueller {
    /** A deliberate miss. */
    int AIR = -1;

    /**
     * Called once, before the first shot.
     *
     * @param number your seat: 0, 1 or 2
     * @param game keep it for {@link #shoot}, since it is always current
     */
    void enterGame(int number, TruelStatus game);

    /**
     * Called on each of your turns. Whatever you answer uses a bullet. Your own seat always kills you, and
     * a dead player is as harmless as the air.
     *
     * @return the seat to aim at: 0, 1 or 2. Anything else, such as {@link #AIR}, is the air.
     */
    int shoot();
}
