package dev.croupier.lines;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/** Looks through UTF-8 eight bytes at a time. */
public final class ByteSearch {
    private static final VarHandle WORDS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
    private static final long ONES = 0x0101010101010101L;
    private static final long LOW_SEVEN = 0x7F * ONES;

    private ByteSearch() {}

    /** The eight bytes from {@code at}, with the first as the lowest. */
    public static long word(byte[] bytes, int at) {
        return (long) WORDS.get(bytes, at);
    }

    /** The top bit of each byte of the word that has this value. */
    public static long matches(long word, int value) {
        return zeros(word ^ ((value & 0xFF) * ONES));
    }

    /** The index within its word of the first byte that is flagged. */
    public static int first(long flags) {
        return Long.numberOfTrailingZeros(flags) >>> 3;
    }

    /** Where the first control character, or the first of two other bytes, is in a range, or else {@code to}. */
    public static int controlOr(byte[] bytes, int from, int to, int one, int other) {
        int at = from;
        for (; at < to && at <= bytes.length - Long.BYTES; at += Long.BYTES) {
            long word = word(bytes, at);
            long flags = zeros(word & (0xE0 * ONES)) | matches(word, one) | matches(word, other);
            if (flags != 0) {
                return Math.min(to, at + first(flags));
            }
        }
        while (at < to && (bytes[at] & 0xE0) != 0 && bytes[at] != one && bytes[at] != other) {
            at++;
        }
        return Math.min(to, at);
    }

    private static long zeros(long word) {
        return ~(((word & LOW_SEVEN) + LOW_SEVEN) | word | LOW_SEVEN);
    }
}
