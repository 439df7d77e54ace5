/**
 * Takes HotSpot through each way in which it makes, changes and leaves frames. Each probe prints
 * Java's own stack trace, and then calls checkpoint().
 */
public class Exercise {
    /** With the test's thresholds, both compilers have had a method by then. */
    static final int TURNS = 700;

    interface Shape { int sides(boolean probes); }
    static abstract class Base implements Shape { abstract int area(boolean probes); }

    static class Triangle extends Base {
        public int sides(boolean probes) { return maybeProbe(probes) + 3; }
        int area(boolean probes) { return maybeProbe(probes) + 1; }
    }
    static class Square extends Base {
        public int sides(boolean probes) { return maybeProbe(probes) + 4; }
        int area(boolean probes) { return maybeProbe(probes) + 2; }
    }
    static class Circle extends Base {
        public int sides(boolean probes) { return maybeProbe(probes); }
        int area(boolean probes) { return maybeProbe(probes) + 3; }
    }

    static class Greeter { int greet() { return 1; } }
    /** Loading it makes the VM deoptimise the frames that took Greeter to have no subclass. */
    static class LateGreeter extends Greeter { int greet() { return 2; } }

    static final RuntimeException FAILURE = new RuntimeException();
    static Greeter greeter = new Greeter();
    static volatile boolean isDone;
    static volatile int spins;
    static int[] numbers = new int[64];

    static void checkpoint() {}

    static int maybeProbe(boolean probes) {
        return probes ? probe() : 0;
    }

    static int probe() {
        StringBuilder line = new StringBuilder("stack:");
        for (StackTraceElement frame : new Throwable().getStackTrace())
            line.append(' ').append(frame.getClassName()).append('.').append(frame.getMethodName());
        System.out.println(line);
        checkpoint();
        return 0;
    }

    static boolean isProbed(int turn) {
        return turn % 233 == 0;
    }

    static int dispatch(Base shape, boolean probes) {
        return shape.area(probes) + ((Shape) shape).sides(probes);
    }

    static int viaInterface(Shape shape, boolean probes) {
        return shape.sides(probes);
    }

    static int manyArguments(int a, int b, int c, int d, int e, int f, int g, int h, int i, long j,
                             boolean probes) {
        return maybeProbe(probes) + a + b + c + d + e + f + g + h + i + (int) j;
    }

    static int thrower(int depth, boolean probes) {
        if (depth > 0)
            return thrower(depth - 1, probes) + 1;
        maybeProbe(probes);
        throw FAILURE;
    }

    static int catcher(boolean probes) {
        try {
            return thrower(3, probes);
        } catch (RuntimeException e) {
            return maybeProbe(probes) + 7;
        }
    }

    static int length(int[] array, int divisor) {
        return array.length / divisor;
    }

    static int checked(int[] array, int divisor) {
        try {
            return length(array, divisor);
        } catch (NullPointerException | ArithmeticException e) {
            return probe() - 1;
        }
    }

    static int copy(int turn) {
        System.arraycopy(numbers, turn & 7, numbers, 8, 32 + (turn & 15));
        return (int) Math.pow(turn & 3, 2) + (Runtime.getRuntime().maxMemory() > 0 ? 1 : 0);
    }

    static int load(boolean loads) {
        if (loads)
            greeter = Loader.make();
        return 0;
    }

    static class Loader { static Greeter make() { return new LateGreeter(); } }

    static int greet(boolean loads) {
        return load(loads) + greeter.greet() + maybeProbe(loads);
    }

    static int recurse(int depth) {
        return recurse(depth + 1) + 1;
    }

    static long loop() {
        long sum = 0;
        for (int i = 0; i < 30 * TURNS; i++)
            sum += i ^ maybeProbe(i % 10000 == 9999);
        return sum;
    }

    static class Spinner extends Thread {
        public void run() {
            while (!isDone)
                spins++;
            probe();
        }
    }

    public static void main(String[] arguments) throws Exception {
        Base[] shapes = {new Triangle(), new Square(), new Circle()};
        long sum = 0;
        for (int turn = 0; turn < TURNS; turn++) {
            boolean probes = isProbed(turn);
            Base shape = shapes[turn < 400 ? 0 : turn % 3];
            sum += dispatch(shape, probes) + viaInterface(shapes[turn % 3], probes);
            sum += manyArguments(1, 2, 3, 4, 5, 6, 7, 8, 9, turn, probes);
            sum += catcher(probes) + checked(numbers, 2) + copy(turn) + greet(false);
        }
        sum += checked(null, 1) + checked(numbers, 0) + greet(true) + loop();
        try {
            recurse(0);
        } catch (StackOverflowError e) {
            probe();
        }
        Thread spinner = new Spinner();
        spinner.start();
        while (spins < 50 * TURNS)
            Thread.yield();
        System.gc();
        isDone = true;
        spinner.join();
        System.out.println(sum);
    }
}
