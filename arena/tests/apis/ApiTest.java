import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import arena.duel.DuelStatus;
import arena.maze.Board;
import arena.maze.Choice;
import arena.maze.Coordinate;
import arena.maze.Direction;
import arena.maze.MazeState;
import arena.maze.Move;
import arena.maze.Rotation;
import arena.maze.Slide;
import arena.maze.Tile;
import arena.peter.Card;
import arena.peter.Draw;
import arena.peter.DropOut;
import arena.peter.PeterStatus;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.Random;
import java.util.Set;
import java.util.TreeSet;
import org.junit.jupiter.api.Test;

/** Tests the Java API. The examples and their expected values are those of the Rust API's documentation. */
class ApiTest {
    private static final String CONNECTORS =
        "\u2502\u2500\u2510\u2514\u250c\u2518\u252c\u251c\u2534\u2524\u253c";
    private static final Board SMALL =
        Board.parse(List.of("\u250c\u2500\u2510", "\u2502\u253c\u2518"), '\u2514');

    @Test
    void aTruelIsAsItWasBuilt() {
        TruelStatus game =
            TruelStatus.builder().marksmanship(0.3, 1.0, 0.5).bullets(3).shotAt(1, 2).dead(2).build();
        assertTrue(game.hasShotAt(1, 2) && !game.hasShotAt(2, 1) && game.isFixedSequential());
        assertArrayEquals(new int[] {1}, game.opponents(0));
        assertEquals(0.3, game.marksmanship(0));
        assertEquals(3, game.bulletsLeft(1));
        assertEquals(-1, TruelStatus.builder().build().bulletsLeft(1));
        assertThrows(IllegalArgumentException.class, () -> TruelStatus.builder().dead(3));
    }

    @Test
    void aSeatThatDoesNotExistIsHarmless() {
        TruelStatus game = TruelStatus.builder().shotAt(1, 0).build();
        for (int seat : new int[] {-1, 3, 4, 64, Integer.MIN_VALUE}) {
            assertFalse(game.isAlive(seat) || game.hasShotAt(seat, 0) || game.hasShotAt(0, seat));
            assertEquals(0.0, game.marksmanship(seat));
            assertEquals(0, game.bulletsLeft(seat));
            assertArrayEquals(new int[] {0, 1, 2}, game.opponents(seat));
        }
    }

    @Test
    void aDuelCountsEveryLeafRead() {
        DuelStatus root = DuelStatus.of(3, 19, 22, 9, 2, 26, 16, 16, 27, 16);
        DuelStatus game = root.after(1);
        assertTrue(game.depth() == 2 && !game.isAttackersTurn());
        assertTrue(game.leastDamage() == 2 && game.greatestDamage() == 27);
        assertEquals(2, game.leaf(game.child(game.node(), 0)));
        assertEquals(0, game.leaf(-1) + game.leaf(9));
        assertEquals(3, root.leavesRead());
        assertThrows(IllegalArgumentException.class, () -> DuelStatus.of(2, 1, 2, 3));
    }

    @Test
    void peterIsAsItWasBuilt() {
        PeterStatus game =
            PeterStatus.builder(Card.heart(7), Card.PETER).others(0, 3).drew(2, 0, 1, 3).build();
        assertTrue(game.isOut(1) && game.isOut(-1) && game.handSize(game.giver()) == 3);
        assertEquals(List.of(new Draw(2, 0, 1, 3, false)), game.draws());
        assertEquals(List.of(new DropOut(1, 0)), game.dropOuts());
        assertEquals("[7\u2665, J\u2660]", game.hand().toString());
        assertEquals(17, Card.deck().size());
    }

    @Test
    void aSlidePushesTheTurnedSpareIn() {
        Board after = SMALL.after(new Slide(0, Direction.RIGHT), Rotation.QUARTER);
        assertEquals(Board.parse(List.of("\u2518\u250c\u2500", "\u2502\u253c\u2518"), '\u2510'), after);
        assertEquals(4, after.reachable(new Coordinate(1, 1)).size());
        assertEquals("[row 0 left, row 0 right, column 0 up, column 0 down, column 2 up, column 2 down]",
            SMALL.slides().toString());
    }

    @Test
    void exactlyTheListedMovesAreLegal() {
        MazeState start = MazeState.of(SMALL, new Coordinate(0, 2), new Coordinate(1, 1));
        MazeState state = new MazeState(SMALL, start.players(), new Slide(0, Direction.UP));
        assertFalse(state.legalSlides().contains(new Slide(0, Direction.DOWN)));
        assertEquals(5 * 4, state.moves().size());
        for (Move move : state.moves()) {
            for (int index = 0; index < 20; index++) {
                Coordinate place = new Coordinate(index / 5 - 1, index % 5 - 1);
                if (move.destinations().contains(place)) {
                    assertEquals(place, state.after(move.to(place)).players().get(1).position());
                } else {
                    assertThrows(IllegalArgumentException.class, () -> state.after(move.to(place)));
                }
            }
        }
        assertEquals(state, state.after(Choice.PASS).after(Choice.PASS));
    }

    @Test
    void reachableAgreesWithAPlainSearch() {
        Random random = new Random(1);
        for (int round = 0; round < 500; round++) {
            int longestSide = round % 25 == 0 ? Board.MAX_SIDE : 9;
            int rows = 1 + random.nextInt(longestSide);
            int columns = 1 + random.nextInt(longestSide);
            List<Tile> tiles = new ArrayList<>();
            while (tiles.size() < rows * columns) {
                tiles.add(Tile.fromChar(CONNECTORS.charAt(random.nextInt(CONNECTORS.length()))));
            }
            Board board = new Board(columns, tiles, tiles.get(0));
            Coordinate start = new Coordinate(random.nextInt(rows), random.nextInt(columns));
            assertEquals(new ArrayList<>(search(board, start)), new ArrayList<>(board.reachable(start)));
        }
    }

    private static Set<Coordinate> search(Board board, Coordinate start) {
        int[][] steps = {{-1, 0}, {0, -1}, {1, 0}, {0, 1}};
        Set<Coordinate> reached = new TreeSet<>(Set.of(start));
        Queue<Coordinate> waiting = new ArrayDeque<>(reached);
        while (!waiting.isEmpty()) {
            Coordinate here = waiting.remove();
            for (Direction side : Direction.values()) {
                int[] step = steps[side.ordinal()];
                Coordinate next = new Coordinate(here.row() + step[0], here.column() + step[1]);
                if (board.contains(next) && board.tile(here).isOpen(side)
                        && board.tile(next).isOpen(side.opposite()) && reached.add(next)) {
                    waiting.add(next);
                }
            }
        }
        return reached;
    }
}
