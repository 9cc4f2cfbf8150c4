package diceshell;

import java.io.DataInputStream;
import java.io.FileInputStream;
import java.io.FileWriter;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/**
 * The rig for Java. It stands in for Math.random, for the library's generators and for its ways to
 * sleep. While DICESHELL_DICE names the checker's pipe, each draw is read from it, and short pauses
 * are skipped. Nothing here says @Override, because an older Java lacks some of these methods.
 */
public class Rig extends Random {
    private static final String PIPE = System.getenv("DICESHELL_DICE");
    private static final long LONGEST_SKIPPED_PAUSE = 3000;
    private static final String RANGES = System.getenv("DICESHELL_RANGES");
    private static final int LARGE_RANGE = 300;
    private static final int NOTED_DRAWS = 100;
    private static final Rig SHARED = new Rig();
    private static DataInputStream dice;
    private static int noted;

    public Rig() {}

    public Rig(long seed) { super(seed); }

    public Rig(byte[] seed) {}

    // The other ways in which the library hands out a generator.

    public static Rig current() { return SHARED; }

    public static Rig getDefault() { return new Rig(); }

    public static Rig getInstanceStrong() { return new Rig(); }

    public static Rig of(String algorithm) { return new Rig(); }

    public Rig split() { return new Rig(); }

    public static double random() { return SHARED.nextDouble(); }

    // Pauses.

    public static void sleep(long milliseconds) throws InterruptedException {
        if (PIPE == null || milliseconds > LONGEST_SKIPPED_PAUSE) Thread.sleep(milliseconds);
    }

    public static void sleep(long milliseconds, int nanoseconds) throws InterruptedException {
        sleep(milliseconds);
    }

    public static void sleep(Duration length) throws InterruptedException { sleep(length.toMillis()); }

    public static void sleep(TimeUnit unit, long count) throws InterruptedException {
        sleep(unit.toMillis(count));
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

    /** Returns the next draw, scaled to the range from low to high. */
    private static synchronized long between(long low, long high) {
        if (RANGES != null && noted++ < NOTED_DRAWS) {
            try (FileWriter ranges = new FileWriter(RANGES, true)) {
                ranges.append(Long.toString(low)).append(' ').append(Long.toString(high)).append('\n');
            } catch (IOException error) {
                throw new UncheckedIOException(error);
            }
        }
        int draw = draw();
        double values = (double) high - low + 1;
        long value = low + (long) (draw / 2147483648.0 * values);
        // The program may go on with % 6, so the value gets the draw's remainder too.
        if (values >= LARGE_RANGE) value += Math.floorMod(draw - value, 6L);
        return value > high ? value - 6 : value;
    }

    // One number for each draw. A range is always scaled, as in the other languages.

    public int nextInt() { return PIPE == null ? super.nextInt() : draw(); }

    public long nextLong() { return PIPE == null ? super.nextLong() : draw(); }

    public double nextDouble() { return PIPE == null ? super.nextDouble() : draw() / 2147483648.0; }

    public float nextFloat() { return PIPE == null ? super.nextFloat() : (float) nextDouble(); }

    public boolean nextBoolean() { return PIPE == null ? super.nextBoolean() : nextDouble() >= 0.5; }

    public int nextInt(int bound) {
        // Random itself refuses a bound that is not positive.
        return PIPE == null || bound <= 0 ? super.nextInt(bound) : (int) between(0, bound - 1);
    }

    public int nextInt(int origin, int bound) {
        if (PIPE == null || bound <= origin) return origin + nextInt(bound - origin);
        return (int) between(origin, bound - 1);
    }

    public long nextLong(long bound) { return nextLong(0, bound); }

    public long nextLong(long origin, long bound) {
        if (PIPE == null || bound <= origin) return origin + (long) nextDouble(bound - origin);
        return between(origin, bound - 1);
    }

    public double nextDouble(double bound) {
        if (bound <= 0) throw new IllegalArgumentException("bound must be positive");
        return nextDouble() * bound;
    }

    public double nextDouble(double origin, double bound) { return origin + nextDouble(bound - origin); }

    public float nextFloat(float bound) { return (float) nextDouble(bound); }

    public float nextFloat(float origin, float bound) { return (float) nextDouble(origin, bound); }

    // Streams of the same.

    public IntStream ints() { return IntStream.generate(this::nextInt); }

    public IntStream ints(long count) { return ints().limit(count); }

    public IntStream ints(int origin, int bound) {
        return IntStream.generate(() -> nextInt(origin, bound));
    }

    public IntStream ints(long count, int origin, int bound) {
        return ints(origin, bound).limit(count);
    }

    public LongStream longs() { return LongStream.generate(this::nextLong); }

    public LongStream longs(long count) { return longs().limit(count); }

    public LongStream longs(long origin, long bound) {
        return LongStream.generate(() -> nextLong(origin, bound));
    }

    public LongStream longs(long count, long origin, long bound) {
        return longs(origin, bound).limit(count);
    }

    public DoubleStream doubles() { return DoubleStream.generate(this::nextDouble); }

    public DoubleStream doubles(long count) { return doubles().limit(count); }

    public DoubleStream doubles(double origin, double bound) {
        return DoubleStream.generate(() -> nextDouble(origin, bound));
    }

    public DoubleStream doubles(long count, double origin, double bound) {
        return doubles(origin, bound).limit(count);
    }
}
