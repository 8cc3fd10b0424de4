package arena.host;

import arena.maze.Board;
import arena.maze.Choice;
import arena.maze.Coordinate;
import arena.maze.Direction;
import arena.maze.MazePlayer;
import arena.maze.MazeState;
import arena.maze.Player;
import arena.maze.Slide;
import arena.maze.Tile;
import java.nio.ByteBuffer;
import java.util.Arrays;

/** Plays a {@link MazePlayer}. The layouts are those of {@code plugin-api/src/abi/maze.rs}. */
public final class MazeAdapter implements Adapter {
    private static final int START = 0;
    private static final int TAKE_TURN = 1;
    private static final int NEXT_GOAL = 2;

    // These are the offsets in a view.
    private static final int ROWS = 0;
    private static final int COLUMNS = 4;
    private static final int SPARE = 8;
    private static final int LAST_INDEX = 12;
    private static final int LAST_DIRECTION = 16;
    private static final int PLAYER_COUNT = 20;
    private static final int GOAL = 24;
    private static final int WON = 32;
    private static final int PLAYERS = 64;
    private static final int TILES = 224;

    // These are the offsets in an answer.
    private static final int INDEX = 0;
    private static final int DIRECTION = 4;
    private static final int DEGREES = 8;
    private static final int DESTINATION = 12;
    private static final int DREW = 20;

    private static final int PLAYER_SIZE = 20;
    private static final int NO_SLIDE = -1;

    @Override
    public void answer(int call, int seat, Object strategy, ByteBuffer view, ByteBuffer answer) {
        MazePlayer player = (MazePlayer) strategy;
        if (call == START) {
            player.setup(state(view), place(view, GOAL));
        } else if (call == TAKE_TURN) {
            write(player.takeTurn(state(view)), answer);
        } else if (call == NEXT_GOAL) {
            player.setup(null, place(view, GOAL));
        } else {
            player.win(view.getInt(WON) != 0);
        }
    }

    private static MazeState state(ByteBuffer view) {
        Tile[] tiles = new Tile[view.getInt(ROWS) * view.getInt(COLUMNS)];
        for (int index = 0; index < tiles.length; index++) {
            tiles[index] = Tile.fromBits(view.get(TILES + index));
        }
        Tile spare = Tile.fromBits(view.getInt(SPARE));
        Board board = new Board(view.getInt(COLUMNS), Arrays.asList(tiles), spare);
        Player[] players = new Player[view.getInt(PLAYER_COUNT)];
        for (int index = 0; index < players.length; index++) {
            int start = PLAYERS + index * PLAYER_SIZE;
            players[index] = new Player(view.getInt(start), place(view, start + 4), place(view, start + 12));
        }
        return new MazeState(board, Arrays.asList(players), lastSlide(view));
    }

    private static Slide lastSlide(ByteBuffer view) {
        int direction = view.getInt(LAST_DIRECTION);
        int index = view.getInt(LAST_INDEX);
        return direction == NO_SLIDE ? null : new Slide(index, Direction.values()[direction]);
    }

    private static Coordinate place(ByteBuffer view, int offset) {
        return new Coordinate(view.getInt(offset), view.getInt(offset + 4));
    }

    private static void write(Choice choice, ByteBuffer answer) {
        if (choice == null) {
            throw new BadAnswer("returned null; return Choice.PASS to pass");
        }
        if (choice.isPass()) {
            answer.putInt(DIRECTION, NO_SLIDE);
        } else {
            answer.putInt(INDEX, choice.slide().index());
            answer.putInt(DIRECTION, choice.slide().direction().ordinal());
            answer.putInt(DEGREES, choice.rotation().degrees());
            answer.putInt(DESTINATION, choice.destination().row());
            answer.putInt(DESTINATION + 4, choice.destination().column());
        }
        answer.putInt(DREW, Luck.hasDrawn() ? 1 : 0);
    }
}
