// Your strategy for the truel. Three players shoot at each other, and all who survive win.
//
//     arena test      where would it stand in the class?
//     arena play .    watch it play one game
//     make test       run the tests in StrategyTest.java
//     arena submit    hand it in

/** Each game starts with a new object, so the fields hold what you remember during one game. */
public class Strategy implements Trueller {
    static final String AUTHOR = "Your Name";

    private int me;
    private TruelStatus game;

    /** Called once, before the first shot. Your seat is 0, 1 or 2, and the status is always current. */
    @Override
    public void enterGame(int number, TruelStatus status) {
        me = number;
        game = status;
    }

    // Called on each of your turns. Return a seat, or AIR. You can ask:
    //
    //     game.opponents(me)       the other seats that are still alive
    //     game.marksmanship(n)     seat n's chance to hit, from 0.0 to 1.0
    //     game.bulletsLeft(n)      a number, or -1 for unlimited
    //     game.hasShotAt(a, b)     has a aimed at b in this game?
    //     game.isAlive(n)
    //     game.isFixedSequential(), game.isRandomSequential(), game.isSimultaneous()
    //     Math.random() < 0.25     true one time in four
    @Override
    public int shoot() {
        // This aims at a random opponent. You can do better!
        int[] opponents = game.opponents(me);
        if (opponents.length == 0) {
            return AIR;
        }
        return opponents[(int) (Math.random() * opponents.length)];
    }
}
