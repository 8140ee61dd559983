package dev.croupier.planner.batch;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import net.jpountz.lz4.LZ4Factory;

/** What the two ends of a bucket agree on about its blocks. */
final class Block {
    /** The most plain bytes in one. LZ4 is quickest below 64 KiB. */
    static final int BYTES = 63 * 1024;

    /** Room after those, since a value of any width is written and read as whole longs. */
    static final int SLACK = 2 * Long.BYTES;

    static final int HEADER_BYTES = Integer.BYTES;
    static final VarHandle LONG = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
    static final VarHandle INT = MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.LITTLE_ENDIAN);

    private Block() {}

    /** The first call loads a library, which a job with only small blocks is spared. */
    static LZ4Factory lz4() {
        return Loaded.LZ4;
    }

    /** The low bytes of a long, of which there may be 0 to 8. */
    static long mask(int bytes) {
        return bytes >= Long.BYTES ? -1 : (1L << (Byte.SIZE * bytes)) - 1;
    }

    private static final class Loaded {
        static final LZ4Factory LZ4 = LZ4Factory.fastestInstance();
    }
}
