/** Always fires in the air, exactly as the built-in does. */
public class Pacifist implements Trueller {
    @Override
    public void enterGame(int number, TruelStatus status) {
    }

    @Override
    public int shoot() {
        return -1;
    }
}
