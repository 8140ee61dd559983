package dev.croupier.rdd.records;

import java.util.Arrays;

/** A view of one encoded key and value. Whoever gives it out reuses it for the next. */
public final class Entry {
    private static final int LONGEST_HEADER = 10;

    byte[] bytes = new byte[0];
    int keyStart;
    int valueStart;
    int end;

    /** What a sorter orders it by, as an unsigned number. */
    private long prefix;

    public long prefix() {
        return prefix;
    }

    public Entry withPrefix(long newPrefix) {
        prefix = newPrefix;
        return this;
    }

    /** No fewer bytes than {@link #write} needs. */
    public int size() {
        return LONGEST_HEADER + end - keyStart;
    }

    public byte[] keyBytes() {
        return Arrays.copyOfRange(bytes, keyStart, valueStart);
    }

    public boolean hasKeyBytes(byte[] key) {
        return Arrays.equals(bytes, keyStart, valueStart, key, 0, key.length);
    }

    public int valueLength() {
        return end - valueStart;
    }

    /** Copies some of the value, from {@code skipped} bytes into it, and returns how much. */
    public int copyValue(int skipped, byte[] target, int offset, int most) {
        int count = Math.min(most, valueLength() - skipped);
        System.arraycopy(bytes, valueStart + skipped, target, offset, count);
        return count;
    }

    /** Writes the two lengths, the key and the value, and returns where they end. */
    public int write(byte[] target, int position) {
        int start = writeLength(target, writeLength(target, position, valueStart - keyStart), end - valueStart);
        System.arraycopy(bytes, keyStart, target, start, end - keyStart);
        return start + end - keyStart;
    }

    /** Becomes a view of what {@link #write} left there, and returns where that ends. */
    public int read(byte[] source, int position) {
        bytes = source;
        keyStart = position;
        int keyLength = readLength();
        int valueLength = readLength();
        valueStart = keyStart + keyLength;
        end = valueStart + valueLength;
        return end;
    }

    private static int writeLength(byte[] target, int position, int length) {
        int next = position;
        int rest = length;
        for (; rest >= 0x80; rest >>>= 7) {
            target[next++] = (byte) (rest | 0x80);
        }
        target[next] = (byte) rest;
        return next + 1;
    }

    private int readLength() {
        int length = 0;
        for (int shift = 0; ; shift += 7) {
            byte next = bytes[keyStart++];
            length |= (next & 0x7f) << shift;
            if (next >= 0) {
                return length;
            }
        }
    }
}
