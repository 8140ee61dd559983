package dev.croupier.files.parquet;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ConvertedType;
import org.apache.parquet.format.Statistics;
import org.apache.parquet.format.Type;

/** What the least and the greatest value of each chunk can be trusted for. */
final class StatisticsBounds {
    private StatisticsBounds() {}

    /** Whether DuckDB would skip rows that a filter wants, if it went by the leaf's statistics and Bloom filters. */
    static boolean mislead(Footer footer, SchemaField leaf) {
        Type type = leaf.element().getType();
        ConvertedType converted = leaf.element().getConverted_type();
        Optional<Boolean> knownOrder = footer.hasKnownOrder(leaf);
        if (type == Type.INT96 || leaf.logicalType().isSetFLOAT16() || !knownOrder.orElse(true)) {
            return true;
        }
        boolean bytes = type == Type.BYTE_ARRAY || type == Type.FIXED_LEN_BYTE_ARRAY;
        if (bytes && converted == ConvertedType.DECIMAL && footer.createdBy().startsWith("parquet-cpp version")) {
            // Until Arrow 4, which has another name, it put these in the wrong order.
            return true;
        }
        // Older writers compared every byte and integer as signed. Their pages may have bounds where a chunk has none.
        boolean unsigned = bytes || converted == ConvertedType.UINT_32 || converted == ConvertedType.UINT_64;
        return unsigned
                && of(footer.chunks(leaf))
                        .anyMatch(bounds -> !(bounds.isSetMin_value() && bounds.isSetMax_value())
                                && (bounds.isSetMin() || bounds.isSetMax() || knownOrder.isEmpty()));
    }

    /** Whether a leaf of nanoseconds is seen to hold a value that is not a whole microsecond. */
    static boolean showNanoseconds(Footer footer, SchemaField leaf) {
        return of(footer.chunks(leaf))
                .flatMap(bounds -> Stream.concat(
                        Stream.ofNullable(bounds.getMin_value()), Stream.ofNullable(bounds.getMax_value())))
                .anyMatch(bound -> bound.length == Long.BYTES
                        && ByteBuffer.wrap(bound).order(ByteOrder.LITTLE_ENDIAN).getLong() % 1000 != 0);
    }

    static Stream<Statistics> of(List<ColumnChunk> chunks) {
        return chunks.stream()
                .map(chunk -> chunk.isSetMeta_data() && chunk.getMeta_data().isSetStatistics()
                        ? chunk.getMeta_data().getStatistics()
                        : new Statistics());
    }
}
