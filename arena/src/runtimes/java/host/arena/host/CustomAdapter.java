package arena.host;

import arena.custom.GameStrategy;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;

/** Plays a {@link GameStrategy}. The layouts are those of {@code plugin-api/src/abi/custom.rs}. */
public final class CustomAdapter implements Adapter {
    private static final int ENTER_GAME = 0;

    // These are the offsets in a question, after its ticket.
    private static final int LEGAL_COUNT = 0;
    private static final int LEGAL_START = 4;
    private static final int VIEW = 8;

    // These are the offsets in an answer.
    private static final int CHOSEN = 0;
    private static final int DREW = 4;

    private final Constructor<?> constructor;
    private final List<Field> fields = new ArrayList<>();
    private final List<Integer> offsets = new ArrayList<>();

    /** The layout has the view's size, and then each field as name:kind:offset:most. */
    public CustomAdapter(Class<?> strategy, String layout) {
        Class<?> view = viewOf(strategy);
        try {
            constructor = view.getDeclaredConstructor();
        } catch (NoSuchMethodException missing) {
            throw new BadAnswer("has a View that can't be made with new View(); declare it as static class "
                + "View, without a constructor, as in the project that arena new makes");
        }
        constructor.setAccessible(true);
        String[] words = layout.split(" ");
        for (int index = 1; index < words.length; index++) {
            String[] parts = words[index].split(":");
            String type = parts[1].equals("bool") ? "boolean" : parts[1];
            fields.add(fieldOf(view, parts[0], type + (parts[3].equals("0") ? "" : "[]")));
            offsets.add(VIEW + Integer.parseInt(parts[2]));
        }
    }

    private static Class<?> viewOf(Class<?> strategy) {
        Class<?> view = Object.class;
        // The compiler adds a method of this name that takes any object, and calls the author's.
        for (Method method : strategy.getMethods()) {
            Class<?>[] types = method.getParameterTypes();
            boolean isChoose = method.getName().equals("choose") && types.length == 2;
            if (isChoose && types[1] == int[].class && types[0] != Object.class) {
                view = types[0];
            }
        }
        return view;
    }

    private static Field fieldOf(Class<?> view, String name, String type) {
        for (Field field : view.getDeclaredFields()) {
            // A name that is a keyword of Java has an underscore after it.
            boolean isMeant = field.getName().equals(name) || field.getName().equals(name + "_");
            if (isMeant && field.getType().getSimpleName().equals(type)) {
                field.setAccessible(true);
                return field;
            }
        }
        throw new BadAnswer("written for another game, or for an older view: its View lacks the field " + type
            + " " + name + "; copy the View from a new project, which arena new NAME --class DIR makes");
    }

    @Override
    public void answer(int call, int seat, Object strategy, ByteBuffer question, ByteBuffer answer) {
        @SuppressWarnings("unchecked")
        GameStrategy<Object> player = (GameStrategy<Object>) strategy;
        if (call == ENTER_GAME) {
            player.enterGame(seat);
            return;
        }
        int[] legal = ints(question, VIEW + question.getInt(LEGAL_START), question.getInt(LEGAL_COUNT));
        answer.putInt(CHOSEN, player.choose(view(question), legal));
        answer.putInt(DREW, Luck.hasDrawn() ? 1 : 0);
    }

    private Object view(ByteBuffer question) {
        try {
            Object view = constructor.newInstance();
            for (int index = 0; index < fields.size(); index++) {
                Field field = fields.get(index);
                field.set(view, value(question, field.getType(), offsets.get(index)));
            }
            return view;
        } catch (ReflectiveOperationException failure) {
            throw new BadAnswer("has a View that can't be filled in; give it only its plain fields");
        }
    }

    private static Object value(ByteBuffer question, Class<?> type, int at) {
        if (type == int.class) {
            return question.getInt(at);
        } else if (type == double.class) {
            return question.getDouble(at);
        } else if (type == boolean.class) {
            return question.get(at) != 0;
        }
        int length = question.getInt(at);
        if (type == int[].class) {
            return ints(question, at + Integer.BYTES, length);
        } else if (type == double[].class) {
            double[] items = new double[length];
            for (int index = 0; index < length; index++) {
                items[index] = question.getDouble(at + Double.BYTES * (1 + index));
            }
            return items;
        }
        boolean[] items = new boolean[length];
        for (int index = 0; index < length; index++) {
            items[index] = question.get(at + Integer.BYTES + index) != 0;
        }
        return items;
    }

    private static int[] ints(ByteBuffer question, int start, int length) {
        int[] items = new int[length];
        for (int index = 0; index < length; index++) {
            items[index] = question.getInt(start + Integer.BYTES * index);
        }
        return items;
    }
}
