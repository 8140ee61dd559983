package dev.croupier.planner.batch;

import dev.croupier.duckdb.Vector;
import java.io.IOException;

/** Arrays of one length. One that is NULL has as many elements, all NULL. */
final class ArrayColumn extends ColumnBuffer {
    private final ColumnBuffer elements;
    private final int length;

    ArrayColumn(ColumnBuffer elements, int length) {
        this.elements = elements;
        this.length = length;
    }

    @Override
    void openValues(Vector vector, int count) {
        elements.open(vector.arrayElements(), Math.multiplyExact(count, length));
    }

    @Override
    long valueBytes(int from, int to) {
        return elements.bytes(from * length, to * length);
    }

    @Override
    long nullBytes() {
        return elements.nullBytes() * length;
    }

    @Override
    void appendValues(int from, int to) {
        elements.append(from * length, to * length);
    }

    @Override
    void appendBlanks(int count) {
        elements.appendNulls(count * length);
    }

    @Override
    void moveValues(int[] places) {
        int[] elementPlaces = new int[elements.rows()];
        for (int element = 0; element < elementPlaces.length; element++) {
            elementPlaces[element] = places[element / length] * length + element % length;
        }
        elements.move(elementPlaces);
    }

    @Override
    void writeValues(int from, int to, BlockOutput out) throws IOException {
        elements.write(from * length, to * length, out);
    }

    @Override
    void clearValues() {
        elements.clear();
    }
}
