import arena.maze.Board;
import arena.maze.Choice;
import arena.maze.Coordinate;
import arena.maze.Direction;
import arena.maze.MazePlayer;
import arena.maze.MazeState;
import arena.maze.Move;
import arena.maze.Places;
import arena.maze.Player;
import arena.maze.Rotation;
import arena.maze.Slide;
import arena.maze.Tile;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;

/** Walks to its goal if it can. Each answer of the API goes into how. MazeProbe.py plays the same. */
public class MazeProbe implements MazePlayer {
    static final String AUTHOR = "A Student";
    private static final long MADE = made();

    private final Mixer mixer = new Mixer().add(MADE);
    private Coordinate goal;

    private static long made() {
        Board board = Board.parse(List.of("\u250c\u2500\u2510", "\u2502\u253c\u2502", "\u2514\u2500\u2518"), '\u252c');
        Coordinate home = new Coordinate(1, 1);
        Mixer.require(board.equals(new Board(3, board.tiles(), Tile.fromChar('\u252c'))) && Board.MAX_SIDE >= 64);
        Mixer.require(Tile.of(Direction.UP, Direction.RIGHT).equals(Tile.fromBits(9)));
        Mixer.require(Rotation.fromDegrees(270) == Rotation.THREE_QUARTERS && Rotation.NONE.degrees() == 0);
        Mixer.require(MazeState.of(board, home).equals(new MazeState(board, List.of(new Player(0, home, home)), null)));
        Mixer.require(Choice.PASS.isPass() && home.compareTo(new Coordinate(2, 0)) < 0);
        return seen(MazeState.of(board, home));
    }

    private static long of(Tile tile) {
        Mixer seen = new Mixer();
        for (Direction side : Direction.values()) {
            seen.add(tile.rotated(Rotation.QUARTER).isOpen(side));
        }
        tile.rotations().forEach(rotation -> seen.add(rotation.degrees()));
        return seen.state();
    }

    private static long of(Slide slide) {
        Direction way = slide.opposite().direction();
        Mixer seen = new Mixer().add(slide.index());
        return seen.add(way.opposite() == Direction.UP, way == Direction.LEFT, way.isHorizontal()).state();
    }

    private static long of(List<Coordinate> places) {
        Mixer seen = new Mixer();
        places.forEach(place -> seen.add(place.row(), place.column()));
        return seen.state();
    }

    private static long seen(MazeState state) {
        Board board = state.board();
        Coordinate here = state.me().position();
        Mixer seen = new Mixer().add(board.rows(), board.columns(), of(board.spare()), of(board.tile(here)));
        seen.add(board.contains(new Coordinate(3, 3))).add(of(board.tiles().get(1)), board.slides().size());
        seen.add(state.last() == null ? -1 : of(state.last())).add(board.canSlide(new Slide(1, Direction.DOWN)));
        for (Player player : state.players()) {
            seen.add(player.seat(), of(List.of(player.position(), player.home())));
        }
        Slide slide = state.legalSlides().get(state.legalSlides().size() - 1);
        Board after = board.after(slide, Rotation.HALF);
        Mixer.require(after.equals(state.afterSlide(slide, Rotation.HALF).board()));
        Places reached = after.reachable(here).union(board.reachable(here));
        List<Coordinate> places = new ArrayList<>(List.of(board.entrance(slide), board.carried(here, slide)));
        places.addAll(reached);
        return seen.add(of(slide), of(places)).state();
    }

    @Override
    public void setup(MazeState state, Coordinate next) {
        goal = next;
        mixer.add(state == null ? -1 : seen(state), of(List.of(goal)));
    }

    @Override
    public Choice takeTurn(MazeState state) {
        mixer.add(seen(state), (long) (Math.random() * 1000));
        List<Move> moves = new ArrayList<>(state.moves());
        moves.removeIf(move -> move.destinations().isEmpty());
        if (moves.stream().anyMatch(move -> move.destinations().contains(goal))) {
            moves.removeIf(move -> !move.destinations().contains(goal));
        }
        if (moves.isEmpty() || mixer.below(16) == 0) {
            return Choice.PASS;
        }
        Move move = moves.get(mixer.below(moves.size()));
        Choice choice = move.to(Collections.min(move.destinations(), Comparator.comparingInt(goal::distanceSquared)));
        Mixer.require(choice.equals(new Choice(move.slide(), move.rotation(), choice.destination())));
        Mixer.require(choice.slide().equals(move.slide()) && choice.rotation() == move.rotation());
        List<Player> players = state.after(choice).players();
        mixer.add(of(List.of(players.get(players.size() - 1).position())));
        return choice;
    }

    @Override
    public void win(boolean won) {
        mixer.add(won);
    }
}
