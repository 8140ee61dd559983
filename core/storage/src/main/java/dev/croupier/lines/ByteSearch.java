package dev.croupier.lines;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/** Looks through UTF-8 eight bytes at a time. */
public final class ByteSearch {
    /** How many bytes {@link #inBlock} looks at. */
    public static final int BLOCK = Long.SIZE;

    /** Multiplying by this gathers the lowest bit of each byte in the highest byte. */
    private static final long GATHER = 0x0102040810204080L;

    private static final VarHandle WORDS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
    private static final long ONES = 0x0101010101010101L;
    private static final long LOW_SEVEN = 0x7F * ONES;

    private ByteSearch() {}

    /** A bit for each byte of a block that has this value, with the first as the lowest. */
    public static long inBlock(byte[] bytes, int from, int value) {
        long found = 0;
        for (int i = 0; i < BLOCK; i += Long.BYTES) {
            found |= (((matches(word(bytes, from + i), value) >>> 7) * GATHER) >>> 56) << i;
        }
        return found;
    }

    /** Where the first control character, or the first of two other bytes, is in a range, or else {@code to}. */
    public static int controlOr(byte[] bytes, int from, int to, int one, int other) {
        int at = from;
        for (; at < to && at <= bytes.length - Long.BYTES; at += Long.BYTES) {
            long word = word(bytes, at);
            long flags = zeros(word & (0xE0 * ONES)) | matches(word, one) | matches(word, other);
            if (flags != 0) {
                return Math.min(to, at + Long.numberOfTrailingZeros(flags) / Byte.SIZE);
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

    private static long word(byte[] bytes, int at) {
        return (long) WORDS.get(bytes, at);
    }

    /** The top bit of each byte of the word that has this value. */
    private static long matches(long word, int value) {
        return zeros(word ^ ((value & 0xFF) * ONES));
    }
}
