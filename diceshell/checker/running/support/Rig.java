package diceshell;

import java.io.DataInputStream;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Random;
import java.util.stream.IntStream;

/**
 * The rig for Java. It stands in for Math.random, Random, SecureRandom, ThreadLocalRandom and
 * Thread.sleep. While DICESHELL_DICE names the checker's pipe, each draw is read from it, and short
 * pauses are skipped.
 */
public class Rig extends Random {
    private static final String PIPE = System.getenv("DICESHELL_DICE");
    private static final long LONGEST_SKIPPED_PAUSE = 3000;
    private static final Rig SHARED = new Rig();
    private static DataInputStream dice;

    public Rig() {}

    public Rig(long seed) { super(seed); }

    public static Rig current() { return SHARED; }

    public static double random() { return SHARED.nextDouble(); }

    public static void sleep(long milliseconds) throws InterruptedException {
        if (PIPE == null || milliseconds > LONGEST_SKIPPED_PAUSE) Thread.sleep(milliseconds);
    }

    /** Returns the next draw, from 0 to 2^31 - 1. */
    private static synchronized int draw() {
        try {
            if (dice == null) dice = new DataInputStream(new FileInputStream(PIPE));
            return dice.readInt();
        } catch (IOException error) {
            throw new UncheckedIOException(error);
        }
    }

    public int nextInt() { return PIPE == null ? super.nextInt() : draw(); }

    public long nextLong() { return PIPE == null ? super.nextLong() : draw(); }

    public double nextDouble() { return PIPE == null ? super.nextDouble() : draw() / 2147483648.0; }

    public float nextFloat() { return PIPE == null ? super.nextFloat() : (float) nextDouble(); }

    public boolean nextBoolean() { return PIPE == null ? super.nextBoolean() : nextDouble() >= 0.5; }

    public int nextInt(int bound) {
        // Random itself refuses a bound that is not positive.
        return PIPE == null || bound <= 0 ? super.nextInt(bound) : (int) (nextDouble() * bound);
    }

    public int nextInt(int origin, int bound) { return origin + nextInt(bound - origin); }

    public IntStream ints(int origin, int bound) {
        return IntStream.generate(() -> nextInt(origin, bound));
    }

    public IntStream ints(long count, int origin, int bound) {
        return ints(origin, bound).limit(count);
    }
}
