package dev.croupier.planner.batch;

import dev.croupier.duckdb.Vector;
import java.io.IOException;
import java.nio.LongBuffer;

/** Lists, whose elements are held in the order of the rows. */
final class ListColumn extends ColumnBuffer {
    private final ColumnBuffer elements;
    private final Longs lengths = new Longs();
    private final Longs ends = new Longs();
    private final Longs spare;
    private LongBuffer entries = LongBuffer.allocate(0);

    ListColumn(ColumnBuffer elements, Longs spare) {
        this.elements = elements;
        this.spare = spare;
    }

    @Override
    void openValues(Vector vector, int count) {
        entries = vector.data(count, 2 * Long.BYTES).asLongBuffer();
        elements.open(vector.listElements(), vector.listSize());
    }

    @Override
    long valueBytes(int from, int to) {
        long bytes = nullBytes() * (to - from);
        for (int row = from; row < to; row++) {
            bytes += elements.bytes(start(row), start(row) + length(row));
        }
        return bytes;
    }

    @Override
    long nullBytes() {
        return 2 * Long.BYTES;
    }

    @Override
    void appendValues(int from, int to) {
        int shift = lengths.grow(to - from) - from;
        ends.grow(to - from);
        for (int row = from; row < to; row++) {
            elements.append(start(row), start(row) + length(row));
            lengths.values[row + shift] = length(row);
            ends.values[row + shift] = elements.rows();
        }
    }

    @Override
    void appendBlanks(int count) {
        lengths.addZeros(count);
        for (int row = ends.grow(count); row < ends.size; row++) {
            ends.values[row] = elements.rows();
        }
    }

    @Override
    void moveValues(int[] places) {
        lengths.move(places, spare);
        for (int row = 0, end = 0; row < lengths.size; row++) {
            end += (int) lengths.values[row];
            ends.values[row] = end;
        }
        int[] elementPlaces = new int[elements.rows()];
        for (int row = 0, element = 0; row < lengths.size; row++) {
            int end = (int) ends.values[places[row]];
            for (int place = end - (int) lengths.values[places[row]]; place < end; place++) {
                elementPlaces[element++] = place;
            }
        }
        elements.move(elementPlaces);
    }

    @Override
    void writeValues(int from, int to, BlockOutput out) throws IOException {
        out.putNumbers(lengths.values, from, to);
        elements.write((int) (ends.values[from] - lengths.values[from]), (int) ends.values[to - 1], out);
    }

    @Override
    void clearValues() {
        lengths.size = 0;
        ends.size = 0;
        elements.clear();
    }

    private int start(int row) {
        return (int) entries.get(2 * row);
    }

    private int length(int row) {
        return (int) entries.get(2 * row + 1);
    }
}
