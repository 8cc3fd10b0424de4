package arena.host;

/** Puts what an entry threw into one line, with its author's own file and line. */
public final class Faults {
    /** Where a full stack ends is chance, so this many of its frames are passed over. */
    private static final int LAST_FRAMES = 100;

    private Faults() {
    }

    /** Java also throws this error for a thread that can't start. */
    public static boolean isForWantOfMemory(Throwable thrown) {
        if (thrown.getClass() != OutOfMemoryError.class) {
            return false;
        }
        return thrown.getMessage() == null || !thrown.getMessage().contains("native thread");
    }

    /** The place is empty, or begins with a space. */
    public static String describe(Throwable thrown, String place) {
        try {
            return describeInFull(thrown, place);
        } catch (Throwable another) {
            // An entry's own exception may fail to give its message.
            return "threw " + thrown.getClass().getName() + place;
        }
    }

    private static String describeInFull(Throwable thrown, String place) {
        if (thrown instanceof BadAnswer) {
            return thrown.getMessage();
        }
        if (thrown instanceof ExceptionInInitializerError && thrown.getCause() != null) {
            return describeInFull(thrown.getCause(), place);
        }
        String start = "threw " + thrown.getClass().getSimpleName() + where(thrown) + place;
        if (thrown instanceof StackOverflowError) {
            return start + ", as endless recursion does";
        }
        if (thrown instanceof OutOfMemoryError) {
            return start;
        }
        String text = thrown.getMessage() == null ? start : start + ": " + thrown.getMessage();
        if (thrown instanceof NoClassDefFoundError && thrown.getCause() instanceof ClassNotFoundException) {
            return text + "; that class must come with it, from the same student, as arena submit sees to";
        }
        return text;
    }

    private static String where(Throwable thrown) {
        StackTraceElement[] frames = thrown.getStackTrace();
        boolean isFull = thrown instanceof StackOverflowError && frames.length > LAST_FRAMES;
        String found = "";
        for (int index = isFull ? LAST_FRAMES : 0; index < frames.length; index++) {
            StackTraceElement frame = frames[index];
            boolean isOwn = EntryLoader.NAME.equals(frame.getClassLoaderName());
            if (!isOwn || frame.getClassName().endsWith("$ArenaMaker")) {
                continue;
            }
            String here = frame.getLineNumber() > 0 && frame.getFileName() != null
                    ? " at " + frame.getFileName() + ":" + frame.getLineNumber()
                    : " in " + frame.getClassName() + "." + frame.getMethodName();
            if (!isFull) {
                return here;
            }
            // Of the lines that call each other, it is always the same one that is named.
            found = here.compareTo(found) > 0 ? here : found;
        }
        return found;
    }
}
