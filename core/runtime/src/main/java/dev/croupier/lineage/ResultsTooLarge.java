package dev.croupier.lineage;

/** The limit on what one action brings to the driver. A task checks its own share, and the driver the sum. */
public final class ResultsTooLarge {
    /** A task's result is one array. */
    private static final long MOST_BYTES = 1L << 30;

    private ResultsTooLarge() {}

    /** In serialized bytes. As objects, results take several times as much. */
    public static long limit(long driverEngineMemory) {
        return Math.min(driverEngineMemory / 2, MOST_BYTES);
    }

    public static String message(long limit) {
        return "the result is larger than " + (limit >> 20) + " MiB, the most that this driver takes. Write it to a"
                + " file or take less" + (limit < MOST_BYTES ? ", or raise driver.memory" : "");
    }
}
