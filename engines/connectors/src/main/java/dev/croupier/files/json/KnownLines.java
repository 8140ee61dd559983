package dev.croupier.files.json;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.croupier.lines.ByteSearch;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.Stream;

/**
 * Recognizes a line that differs from a good one only in its scalar values, as nearly all lines of a file do. Such a line
 * has the same keys in the same places, so it is as good, and its values can be handed on with no parsing of its own.
 *
 * <p>The good lines form a tree. Each edge is the text from one scalar to the next, and each path is a line that was seen.
 */
final class KnownLines {
    static final int UNWANTED = -1;

    /** These bound the work that is lost on a file whose lines all differ. */
    private static final int MOST_LESSONS = 1000;

    private static final int MOST_BRANCHES = 32;
    private static final int LONGEST_LESSON = 64 << 10;

    private static final int END_OF_LINE = -2;
    private static final int NO_SCALAR = -1;
    private static final List<byte[]> WORDS = Stream.of("true", "false", "null")
            .map(word -> word.getBytes(US_ASCII))
            .toList();

    /** @param field that of the scalar which follows the text, or one of the two constants */
    @SuppressWarnings("ArrayRecordComponent") // Never compared.
    private record Edge(byte[] text, int field, List<Edge> next) {}

    private final List<Edge> first = new ArrayList<>();
    private final int[] starts;
    private final int[] ends;
    private int lessons;

    KnownLines(int fields) {
        starts = new int[fields];
        ends = new int[fields];
    }

    /**
     * Takes note of a valid line.
     *
     * @param fields the field of each of its object's members, in order. A wanted one must be a scalar
     */
    void learn(byte[] line, int from, int to, List<Integer> fields) {
        if (to - from > LONGEST_LESSON || lessons == MOST_LESSONS) {
            return;
        }
        lessons++;
        List<Edge> edges = first;
        int start = from;
        int depth = 0;
        int member = -1;
        for (int at = from; at < to; ) {
            byte next = line[at];
            if ("{}[],: \t".indexOf(next) >= 0) {
                depth += next == '{' || next == '[' ? 1 : next == '}' || next == ']' ? -1 : 0;
                if (depth > 1 && fields.get(member) != UNWANTED) {
                    return;
                }
                at++;
                continue;
            }
            int end = scalarEnd(line, at, to);
            if (end == NO_SCALAR) {
                return;
            }
            if (isKey(line, end, to)) {
                member += depth == 1 ? 1 : 0;
            } else {
                edges = follow(edges, Arrays.copyOfRange(line, start, at), fields.get(member));
                start = end;
            }
            at = end;
        }
        follow(edges, Arrays.copyOfRange(line, start, to), END_OF_LINE);
    }

    /** Whether a line is known. If so, {@link #start} and {@link #end} tell where its fields are. */
    boolean matches(byte[] line, int from, int to) {
        Arrays.fill(starts, NO_SCALAR);
        List<Edge> edges = first;
        int at = from;
        for (int i = 0; i < edges.size(); ) {
            Edge edge = edges.get(i++);
            int value = at + edge.text.length;
            if (value > to || !Arrays.equals(line, at, value, edge.text, 0, edge.text.length)) {
                continue;
            }
            if (edge.field == END_OF_LINE && value == to) {
                return true;
            }
            int end = edge.field == END_OF_LINE ? NO_SCALAR : scalarEnd(line, value, to);
            if (end != NO_SCALAR) {
                if (edge.field != UNWANTED) {
                    starts[edge.field] = value;
                    ends[edge.field] = end;
                }
                edges = edge.next;
                at = end;
                i = 0;
            }
        }
        return false;
    }

    /** Where a field's value starts, with its quote, or a negative number if the line lacks it. */
    int start(int field) {
        return starts[field];
    }

    int end(int field) {
        return ends[field];
    }

    private static List<Edge> follow(List<Edge> edges, byte[] text, int field) {
        for (Edge edge : edges) {
            if (Arrays.equals(edge.text, text)) {
                return edge.next;
            }
        }
        Edge edge = new Edge(text, field, new ArrayList<>(1));
        if (edges.size() < MOST_BRANCHES) {
            edges.add(edge);
        }
        return edge.next;
    }

    private static boolean isKey(byte[] line, int end, int to) {
        int at = end;
        while (at < to && (line[at] == ' ' || line[at] == '\t')) {
            at++;
        }
        return at < to && line[at] == ':';
    }

    /** Where the scalar of RFC 8259 that starts here ends, if one does. */
    private static int scalarEnd(byte[] line, int at, int to) {
        if (at == to) {
            return NO_SCALAR;
        }
        if (line[at] == '"') {
            return stringEnd(line, at + 1, to);
        }
        if (line[at] <= '9') {
            return numberEnd(line, at, to);
        }
        for (byte[] word : WORDS) {
            if (Arrays.equals(line, at, Math.min(to, at + word.length), word, 0, word.length)) {
                return at + word.length;
            }
        }
        return NO_SCALAR;
    }

    private static int stringEnd(byte[] line, int from, int to) {
        int at = ByteSearch.controlOr(line, from, to, '"', '\\');
        while (at + 1 < to && line[at] == '\\') {
            int length =
                    line[at + 1] == 'u' ? unicodeLength(line, at, to) : "\"\\/bfnrt".indexOf(line[at + 1]) >= 0 ? 2 : 0;
            if (length == 0) {
                return NO_SCALAR;
            }
            at = ByteSearch.controlOr(line, at + length, to, '"', '\\');
        }
        return at < to && line[at] == '"' ? at + 1 : NO_SCALAR;
    }

    /** The bytes of the escape, or of the two, that make one whole character, or else 0. */
    private static int unicodeLength(byte[] line, int at, int to) {
        int unit = codeUnit(line, at, to);
        if (unit >= 0 && !Character.isSurrogate((char) unit)) {
            return 6;
        }
        return Character.isSurrogatePair((char) unit, (char) codeUnit(line, at + 6, to)) ? 12 : 0;
    }

    /** What a Unicode escape stands for, or a negative number if none is here. */
    private static int codeUnit(byte[] line, int at, int to) {
        if (at + 6 > to || line[at] != '\\' || line[at + 1] != 'u') {
            return -1;
        }
        int unit = 0;
        for (int i = at + 2; i < at + 6; i++) {
            if (!HexFormat.isHexDigit(line[i] & 0xFF)) {
                return -1;
            }
            unit = 16 * unit + HexFormat.fromHexDigit(line[i]);
        }
        return unit;
    }

    private static int numberEnd(byte[] line, int from, int to) {
        int at = line[from] == '-' ? from + 1 : from;
        at = at < to && line[at] == '0' ? at + 1 : digitsEnd(line, at, to);
        if (at != NO_SCALAR && at < to && line[at] == '.') {
            at = digitsEnd(line, at + 1, to);
        }
        if (at != NO_SCALAR && at + 1 < to && (line[at] == 'e' || line[at] == 'E')) {
            at = digitsEnd(line, line[at + 1] == '+' || line[at + 1] == '-' ? at + 2 : at + 1, to);
        }
        return at;
    }

    private static int digitsEnd(byte[] line, int from, int to) {
        int at = from;
        while (at < to && line[at] >= '0' && line[at] <= '9') {
            at++;
        }
        return at > from ? at : NO_SCALAR;
    }
}
