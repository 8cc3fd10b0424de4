package arena.maze;

import java.util.Objects;

/** What everyone knows about a player. Its goal is its secret. */
public final class Player {
    private final int seat;
    private final Coordinate position;
    private final Coordinate home;

    /** Makes a player for a state of your own. */
    public Player(int seat, Coordinate position, Coordinate home) {
        this.seat = seat;
        this.position = position;
        this.home = home;
    }

    /** Its place in the first round, from 0. It never changes. */
    public int seat() {
        return seat;
    }

    /** Where it stands. */
    public Coordinate position() {
        return position;
    }

    /** Where it must end. */
    public Coordinate home() {
        return home;
    }

    @Override
    public boolean equals(Object other) {
        if (!(other instanceof Player)) {
            return false;
        }
        Player player = (Player) other;
        return seat == player.seat && position.equals(player.position) && home.equals(player.home);
    }

    @Override
    public int hashCode() {
        return Objects.hash(seat, position, home);
    }

    @Override
    public String toString() {
        return "Player[seat=" + seat + ", position=" + position + ", home=" + home + "]";
    }
}
