package dev.croupier.planner.batch;

import dev.croupier.duckdb.Vector;
import java.io.IOException;
import java.util.List;

/** Structs. Every field of one that is NULL is NULL too. */
final class StructColumn extends ColumnBuffer {
    private final List<ColumnBuffer> fields;

    StructColumn(List<ColumnBuffer> fields) {
        this.fields = fields;
    }

    @Override
    void openValues(Vector vector, int count) {
        for (int index = 0; index < fields.size(); index++) {
            fields.get(index).open(vector.field(index), count);
        }
    }

    @Override
    long valueBytes(int from, int to) {
        long bytes = 0;
        for (ColumnBuffer field : fields) {
            bytes += field.bytes(from, to);
        }
        return bytes;
    }

    @Override
    long nullBytes() {
        long bytes = 0;
        for (ColumnBuffer field : fields) {
            bytes += field.nullBytes();
        }
        return bytes;
    }

    @Override
    void appendValues(int from, int to) {
        fields.forEach(field -> field.append(from, to));
    }

    @Override
    void appendBlanks(int count) {
        fields.forEach(field -> field.appendNulls(count));
    }

    @Override
    void moveValues(int[] places) {
        fields.forEach(field -> field.move(places));
    }

    @Override
    void writeValues(int from, int to, BlockOutput out) throws IOException {
        for (ColumnBuffer field : fields) {
            field.write(from, to, out);
        }
    }

    @Override
    void clearValues() {
        fields.forEach(ColumnBuffer::clear);
    }
}
