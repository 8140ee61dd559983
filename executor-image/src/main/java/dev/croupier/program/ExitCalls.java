package dev.croupier.program;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.nio.ByteBuffer;
import java.util.Optional;

/**
 * Points a class's calls of {@link System#exit} at {@link Exit#exit}, since the JVM no longer has a way to refuse one.
 * Only the constant pool changes (JVM specification, section 4.4).
 */
final class ExitCalls {
    private static final int MAGIC = 0xCAFEBABE;
    private static final int COUNT_OFFSET = 8;
    private static final int MOST_CONSTANTS = 0xFFFF;
    private static final byte TEXT = 1;
    private static final byte LONG = 5;
    private static final byte DOUBLE = 6;
    private static final byte CLASS = 7;
    private static final byte METHOD = 10;
    private static final byte[] TARGET = Exit.class.getName().replace('.', '/').getBytes(US_ASCII);

    private final ByteBuffer file;

    /** Where each constant starts. Index 0 and the one after a long or a double are unused. */
    private final int[] starts;

    private final int end;

    private ExitCalls(ByteBuffer file) {
        this.file = file;
        starts = new int[file.getChar(COUNT_OFFSET)];
        int next = COUNT_OFFSET + 2;
        int index = 1;
        while (index < starts.length) {
            starts[index] = next;
            byte tag = file.get(next);
            index += tag == LONG || tag == DOUBLE ? 2 : 1;
            next += switch (tag) {
                case TEXT -> 3 + file.getChar(next + 1);
                case LONG, DOUBLE -> 9;
                case CLASS, 8, 16, 19, 20 -> 3;
                case 15 -> 4;
                default -> 5;
            };
        }
        end = next;
    }

    /** Bytes that are no class file come back as they are, for the JVM to say what is wrong with them. */
    static byte[] redirect(byte[] classFile) {
        try {
            ByteBuffer file = ByteBuffer.wrap(classFile);
            return file.getInt(0) == MAGIC ? new ExitCalls(file).redirected().orElse(classFile) : classFile;
        } catch (IndexOutOfBoundsException e) {
            return classFile;
        }
    }

    private Optional<byte[]> redirected() {
        for (int start : starts) {
            if (start > 0
                    && file.get(start) == METHOD
                    && isNamed(file.getChar(start + 1), "java/lang/System")
                    && isNamed(file.getChar(start + 3), "exit")
                    && starts.length + 2 <= MOST_CONSTANTS) {
                return Optional.of(withOurClassAt(start + 1));
            }
        }
        return Optional.empty();
    }

    /** Both a class and a name with its type begin with the index of their text. */
    private boolean isNamed(int index, String name) {
        int text = starts[file.getChar(starts[index] + 1)];
        return file.slice(text + 3, file.getChar(text + 1)).equals(US_ASCII.encode(name));
    }

    private byte[] withOurClassAt(int reference) {
        int count = starts.length;
        return ByteBuffer.allocate(file.limit() + TARGET.length + 6)
                .put(file.slice(0, end))
                .put(TEXT)
                .putChar((char) TARGET.length)
                .put(TARGET)
                .put(CLASS)
                .putChar((char) count)
                .put(file.slice(end, file.limit() - end))
                .putChar(COUNT_OFFSET, (char) (count + 2))
                .putChar(reference, (char) (count + 1))
                .array();
    }
}
