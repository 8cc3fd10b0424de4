package arena.maze;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;

/** All that a player sees, but its own goal. A state never changes: {@link #after} gives a new one. */
public final class MazeState {
    private final Board board;
    private final List<Player> players;
    private final Slide last;

    /** Makes any state. {@code last} is null before the first slide. */
    public MazeState(Board board, List<Player> players, Slide last) {
        if (players.isEmpty()) {
            throw new IllegalArgumentException("a state needs at least one player");
        }
        this.board = board;
        this.players = List.copyOf(players);
        this.last = last;
    }

    /** For your own tests: the start of a game, with a player at each home. */
    public static MazeState of(Board board, Coordinate... homes) {
        List<Player> players = new ArrayList<>();
        for (Coordinate home : homes) {
            players.add(new Player(players.size(), home, home));
        }
        return new MazeState(board, players, null);
    }

    /** The tiles and the spare. */
    public Board board() {
        return board;
    }

    /** Those still in the game, in the order of their turns. You are the first. It can't be changed. */
    public List<Player> players() {
        return players;
    }

    /** The latest slide by anyone, or null before the first. */
    public Slide last() {
        return last;
    }

    /** The player whose turn it is. */
    public Player me() {
        return players.get(0);
    }

    /** A new list of the board's slides, without the one that undoes the last. */
    public List<Slide> legalSlides() {
        List<Slide> slides = board.slides();
        if (last != null) {
            slides.remove(last.opposite());
        }
        return slides;
    }

    /** A new list of each legal slide, with each rotation that gives another tile, and where it leads. */
    public List<Move> moves() {
        List<Move> moves = new ArrayList<>();
        List<Rotation> rotations = board.spare().rotations();
        for (Slide slide : legalSlides()) {
            Coordinate start = board.carried(me().position(), slide);
            for (Rotation rotation : rotations) {
                moves.add(new Move(slide, rotation, board.after(slide, rotation).destinations(start)));
            }
        }
        return moves;
    }

    /** The state after a slide, which carries everyone on its line, and before you walk. */
    public MazeState afterSlide(Slide slide, Rotation rotation) {
        if (!board.canSlide(slide)) {
            return this;
        }
        List<Player> carried = new ArrayList<>();
        for (Player player : players) {
            carried.add(new Player(player.seat(), board.carried(player.position(), slide), player.home()));
        }
        return new MazeState(board.after(slide, rotation), carried, slide);
    }

    /**
     * The state after your whole turn, with you as the last player.
     *
     * @throws IllegalArgumentException with the reason, if the choice is illegal
     */
    public MazeState after(Choice choice) {
        if (choice.isPass()) {
            return endTurnAt(me().position());
        }
        Slide slide = choice.slide();
        Coordinate destination = choice.destination();
        if (!board.canSlide(slide)) {
            throw new IllegalArgumentException(
                "can't slide " + slide + ": only even indices on the board move");
        }
        if (slide.opposite().equals(last)) {
            throw new IllegalArgumentException("sliding " + slide + " undoes the last slide");
        }
        MazeState slid = afterSlide(slide, choice.rotation());
        Coordinate start = slid.me().position();
        if (destination.equals(start)) {
            throw new IllegalArgumentException(
                "it must move, but the slide leaves it at " + start + " already");
        }
        if (!slid.board.reachable(start).contains(destination)) {
            throw new IllegalArgumentException("no path leads to " + destination + " after the slide");
        }
        return slid.endTurnAt(destination);
    }

    private MazeState endTurnAt(Coordinate position) {
        List<Player> next = new ArrayList<>(players);
        next.set(0, new Player(me().seat(), position, me().home()));
        Collections.rotate(next, -1);
        return new MazeState(board, next, last);
    }

    @Override
    public boolean equals(Object other) {
        if (!(other instanceof MazeState)) {
            return false;
        }
        MazeState state = (MazeState) other;
        return board.equals(state.board) && players.equals(state.players) && Objects.equals(last, state.last);
    }

    @Override
    public int hashCode() {
        return Objects.hash(board, players, last);
    }

    @Override
    public String toString() {
        return "MazeState[board=" + board + ", players=" + players + ", last=" + last + "]";
    }
}
