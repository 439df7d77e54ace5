import java.lang.reflect.Method;

/** Goes to sleep under every kind of frame. The test's flags say what is compiled and inlined. */
public class Stopped {
    static class Shape {
        int sides() { return 3; }
    }

    /** Loading this class deoptimises the code that took Shape.sides() for the only one. */
    static class Square extends Shape {
        int sides() { return 4; }
    }

    static final int WARM_UP_ROUNDS = 30000;
    /** Enough for a native method to get a compiled wrapper. */
    static final int WRAPPER_ROUNDS = 400;
    static Shape shape = new Shape();
    static boolean isLastRound;

    public static int interpretedSleeper() throws Exception {
        Class.forName("Stopped$Square").getDeclaredConstructor().newInstance();
        for (int round = 0; round < WRAPPER_ROUNDS; round++)
            Thread.sleep(0);
        System.out.println("asleep");
        Thread.sleep(600_000);
        return 0;
    }

    /** Reflection's first calls go through a native method, and come back by an entry frame. */
    static int interpretedReflector() throws Exception {
        if (!isLastRound)
            return 1;
        Method method = Stopped.class.getMethod("interpretedSleeper");
        return (Integer) method.invoke(null);
    }

    static int deoptimised(int round) throws Exception {
        return shape.sides() + interpretedReflector() + round;
    }

    static int interpretedMiddle(int round) throws Exception {
        long wide = round;
        return deoptimised(round) + (int) wide;
    }

    static int inlinedInner(int round) throws Exception { return interpretedMiddle(round + 1) * 2; }

    static int inlinedOuter(int round) throws Exception { return inlinedInner(round * 3) + 5; }

    static int compiled(int round) throws Exception { return inlinedOuter(round ^ 7) - 1; }

    public static void main(String[] arguments) throws Exception {
        for (int round = 0; round < WARM_UP_ROUNDS; round++)
            compiled(round);
        isLastRound = true;
        compiled(0);
    }
}
