import arena.maze.Board;
import arena.maze.Choice;
import arena.maze.Coordinate;
import arena.maze.MazePlayer;
import arena.maze.MazeState;
import arena.maze.Move;
import arena.maze.Places;
import arena.maze.Player;
import arena.maze.Slide;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;

/** Looks one turn ahead, and makes exactly the moves of the built-in, which takes the last of equals. */
public class Scout implements MazePlayer {
    /** It thinks through this many moves on the usual board, and fewer on a larger one. */
    private static final int THOUGHT = 16;

    private Coordinate goal;

    @Override
    public void setup(MazeState state, Coordinate newGoal) {
        goal = newGoal;
    }

    @Override
    public Choice takeTurn(MazeState state) {
        List<Move> moves = state.moves();
        moves.removeIf(move -> move.destinations().isEmpty());
        Collections.shuffle(moves);
        int thought = Math.max(THOUGHT * 49 / (state.board().rows() * state.board().columns()), 1);

        List<Move> atOnce = new ArrayList<>(moves);
        atOnce.removeIf(move -> !move.destinations().contains(goal));
        if (!atOnce.isEmpty()) {
            return greatestLead(state, atOnce.subList(0, Math.min(thought, atOnce.size())));
        }
        moves.sort(Comparator.comparingInt(this::leastDistance));
        return bestProspect(state.board(), moves.subList(0, Math.min(thought, moves.size())));
    }

    private int leastDistance(Move move) {
        return move.destinations().stream().mapToInt(goal::distanceSquared).min().orElseThrow();
    }

    /** The way to the goal after which it could reach the most places, less those of the next player. */
    private Choice greatestLead(MazeState state, List<Move> moves) {
        Choice best = Choice.PASS;
        int bestLead = Integer.MIN_VALUE;
        for (Move move : moves) {
            MazeState theirs = state.after(move.to(goal));
            List<Player> players = new ArrayList<>(theirs.players());
            Collections.rotate(players, 1);
            int lead = reach(new MazeState(theirs.board(), players, theirs.last())) - reach(theirs);
            if (lead >= bestLead) {
                best = move.to(goal);
                bestLead = lead;
            }
        }
        return best;
    }

    private static int reach(MazeState state) {
        return state.moves().stream().map(Move::destinations).reduce(Places::union).orElseThrow().size();
    }

    /** The choice after which the most slides would reach the goal, and of those the nearest to it. */
    private Choice bestProspect(Board board, List<Move> moves) {
        Choice best = Choice.PASS;
        int bestWays = -1;
        int bestDistance = 0;
        for (Move move : moves) {
            int[][] waysFrom = waysToGoal(board.after(move.slide(), move.rotation()));
            for (Coordinate place : move.destinations()) {
                int ways = waysFrom[place.row()][place.column()];
                int distance = place.distanceSquared(goal);
                if (ways > bestWays || (ways == bestWays && distance <= bestDistance)) {
                    best = move.to(place);
                    bestWays = ways;
                    bestDistance = distance;
                }
            }
        }
        return best;
    }

    /** For each place: how many slides would let someone there walk to the goal. */
    private int[][] waysToGoal(Board board) {
        int[][] ways = new int[board.rows()][board.columns()];
        for (Slide slide : board.slides()) {
            Places linked = board.spare().rotations().stream()
                .map(rotation -> board.after(slide, rotation).reachable(goal))
                .reduce(Places::union)
                .orElseThrow();
            for (Coordinate place : linked) {
                // Whoever is carried onto the goal has not walked there.
                if (!place.equals(goal)) {
                    Coordinate start = board.carried(place, slide.opposite());
                    ways[start.row()][start.column()]++;
                }
            }
        }
        return ways;
    }
}
