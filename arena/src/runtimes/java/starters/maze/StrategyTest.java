import static org.junit.jupiter.api.Assertions.assertEquals;

import arena.maze.Board;
import arena.maze.Choice;
import arena.maze.Coordinate;
import arena.maze.Direction;
import arena.maze.MazeState;
import arena.maze.Tile;
import java.util.List;
import org.junit.jupiter.api.Test;

class StrategyTest {
    @Test
    void walksToAGoalWithinReach() {
        Tile across = Tile.of(Direction.LEFT, Direction.RIGHT);
        Tile upright = Tile.of(Direction.UP, Direction.DOWN);
        List<Tile> tiles = List.of(
            upright, upright, upright, upright,
            upright, across, across, across);
        MazeState state = MazeState.of(new Board(4, tiles, upright), new Coordinate(1, 1));
        Coordinate goal = new Coordinate(1, 3);
        Strategy strategy = new Strategy();
        strategy.setup(state, goal);
        Choice choice = strategy.takeTurn(state);
        assertEquals(goal, state.after(choice).me().position());
    }
}
