// Your strategy for Maze. Slide a row or a column, walk to your treasures, and get home first.
//
//     arena test      where would it stand in the class?
//     arena play .    watch it play one game
//     make test       run the tests in StrategyTest.java
//     arena submit    hand it in

import arena.maze.Choice;
import arena.maze.Coordinate;
import arena.maze.MazePlayer;
import arena.maze.MazeState;
import arena.maze.Move;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;

/** Each game starts with a new object, so the fields hold what you remember during one game. */
public class Strategy implements MazePlayer {
    static final String AUTHOR = "Your Name";

    private final Random random = new Random();
    private Coordinate goal;

    /** Called at the start, and with no state each time that you reach your goal. The last is your home. */
    @Override
    public void setup(MazeState state, Coordinate newGoal) {
        goal = newGoal;
    }

    // Called on each of your turns. An illegal move ejects you. You can ask:
    //
    //     state.moves()                       each legal slide and rotation, with its destinations()
    //     state.me(), state.players()         where everyone stands, and their homes
    //     state.afterSlide(slide, rotation)   the state as it would be
    //     state.board().reachable(place)      where one could walk from there
    //     place.distanceSquared(other)
    @Override
    public Choice takeTurn(MazeState state) {
        List<Choice> choices = new ArrayList<>();
        for (Move move : state.moves()) {
            for (Coordinate place : move.destinations()) {
                if (place.equals(goal)) {
                    return move.to(place);
                }
                choices.add(move.to(place));
            }
        }
        if (choices.isEmpty()) {
            choices.add(Choice.PASS);
        }
        // The goal is out of reach, so this goes anywhere. You can do better!
        return choices.get(random.nextInt(choices.size()));
    }
}
