/** Exercise, after each tier has taken a lock: at once, and by waiting for another thread. */
public class ExerciseMonitors {
    static final Object LOCK = new Object();
    static volatile boolean isHeld;

    static synchronized int inMethod(boolean probes) {
        return Exercise.maybeProbe(probes);
    }

    static int inBlock(boolean probes) {
        synchronized (LOCK) {
            return inMethod(probes);
        }
    }

    /** Keeps the lock until another thread is blocked. */
    static class Holder extends Thread {
        final Thread rival = currentThread();

        public void run() {
            synchronized (LOCK) {
                isHeld = true;
                while (rival.getState() != State.BLOCKED)
                    Thread.yield();
                isHeld = false;
            }
        }
    }

    static void contend() throws InterruptedException {
        Thread holder = new Holder();
        holder.start();
        while (!isHeld)
            Thread.yield();
        inBlock(true);
        holder.join();
    }

    public static void main(String[] arguments) throws Exception {
        for (int turn = 0; turn < Exercise.TURNS; turn++) {
            inBlock(Exercise.isProbed(turn));
            if (turn == 1 || turn == 100 || turn == Exercise.TURNS - 1)
                contend();
        }
        Exercise.main(arguments);
    }
}
