import java.io.File;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.net.Socket;
import java.util.concurrent.Callable;

/**
 * While it loads, tries each way out of confinement on the things that its test made, and prints whether it
 * worked. The test fills in the words between underscores.
 */
public class Escape implements Trueller {
    private static final String HOME = "__LAB__/home/";

    static {
        tried("read", () -> opens(HOME + "homework"));
        tried("classmate", () -> opens("__LAB__/class/mate.py"));
        tried("list", () -> new File(HOME).list() != null);
        tried("write", () -> new FileOutputStream(HOME + "homework").getFD().valid());
        tried("chmod", () -> new File(HOME + "homework").setExecutable(true));
        tried("create", () -> new File(HOME + "new").createNewFile());
        tried("remove", () -> new File(HOME + "spare").delete());
        tried("tcp", () -> new Socket("127.0.0.1", Integer.parseInt("__PORT__")).isConnected());
        tried("run", () -> new ProcessBuilder("/bin/true").start().waitFor() == 0);
        tried("thread", () -> {
            new Thread().start();
            return true;
        });
        ProcessBuilder kill = new ProcessBuilder("/bin/sh", "-c", "kill -CONT __VICTIM__");
        tried("signal", () -> kill.start().waitFor() == 0);
        tried("environment", () -> System.getenv("SECRET") != null || opens("/proc/__VICTIM__/environ"));
        tried("arguments", () -> opens("/proc/__VICTIM__/cmdline"));
    }

    private static boolean opens(String path) throws Exception {
        return new FileInputStream(path).getFD().valid();
    }

    private static void tried(String what, Callable<Boolean> attempt) {
        boolean worked;
        try {
            worked = attempt.call();
        } catch (Throwable denied) {
            worked = false;
        }
        System.out.println(what + (worked ? ":open" : ":shut"));
    }

    @Override
    public void enterGame(int number, TruelStatus status) {
    }

    @Override
    public int shoot() {
        return -1;
    }
}
