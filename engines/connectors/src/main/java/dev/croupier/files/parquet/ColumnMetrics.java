package dev.croupier.files.parquet;

import java.io.Serializable;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.ConvertedType;
import org.apache.parquet.format.Statistics;
import org.apache.parquet.format.Type;
import org.jspecify.annotations.Nullable;

/**
 * What the footer of a file that DuckDB wrote says of one column that is not nested.
 *
 * @param least no value is less: a Long as it is stored, or a String. Null for other types, and if it is not known
 * @param greatest likewise
 */
public record ColumnMetrics(
        long bytes,
        long nulls,
        @Nullable Serializable least,
        @Nullable Serializable greatest) implements Serializable {

    /** By the index of each such column. */
    public static Map<Integer, ColumnMetrics> of(Footer footer) {
        Map<Integer, ColumnMetrics> metrics = new HashMap<>();
        for (int index = 0; index < footer.columns().size(); index++) {
            SchemaField column = footer.columns().get(index);
            List<ColumnMetaData> chunks = footer.chunks(column).stream()
                    .map(ColumnChunk::getMeta_data)
                    .toList();
            if (column.kind() == SchemaField.Kind.LEAF
                    && chunks.stream()
                            .allMatch(chunk -> chunk.isSetStatistics()
                                    && chunk.getStatistics().isSetNull_count())) {
                metrics.put(index, of(column, chunks));
            }
        }
        return metrics;
    }

    private static ColumnMetrics of(SchemaField column, List<ColumnMetaData> chunks) {
        long bytes = chunks.stream()
                .mapToLong(ColumnMetaData::getTotal_compressed_size)
                .sum();
        long nulls = chunks.stream()
                .mapToLong(chunk -> chunk.getStatistics().getNull_count())
                .sum();
        List<Statistics> filled = chunks.stream()
                .filter(chunk -> chunk.getStatistics().getNull_count() < chunk.getNum_values())
                .map(ColumnMetaData::getStatistics)
                .toList();
        Type type = column.element().getType();
        boolean isText = column.element().getConverted_type() == ConvertedType.UTF8;
        if (filled.isEmpty()
                || !filled.stream().allMatch(chunk -> chunk.isSetMin_value() && chunk.isSetMax_value())
                || !(isText || type == Type.INT32 || type == Type.INT64)) {
            return new ColumnMetrics(bytes, nulls, null, null);
        }
        Comparator<byte[]> order = isText ? Arrays::compareUnsigned : Comparator.comparingLong(ColumnMetrics::number);
        Function<byte[], Serializable> value =
                bound -> isText ? new String(bound, StandardCharsets.UTF_8) : number(bound);
        return new ColumnMetrics(
                bytes,
                nulls,
                filled.stream()
                        .map(Statistics::getMin_value)
                        .min(order)
                        .map(value)
                        .orElseThrow(),
                filled.stream()
                        .map(Statistics::getMax_value)
                        .max(order)
                        .map(value)
                        .orElseThrow());
    }

    private static long number(byte[] bound) {
        ByteBuffer bytes = ByteBuffer.wrap(bound).order(ByteOrder.LITTLE_ENDIAN);
        return bound.length == Integer.BYTES ? bytes.getInt() : bytes.getLong();
    }
}
