package dev.croupier.tables.iceberg;

import dev.croupier.files.parquet.ColumnMetrics;
import dev.croupier.tables.model.WrittenFile;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.apache.iceberg.Metrics;
import org.apache.iceberg.MetricsConfig;
import org.apache.iceberg.MetricsModes;
import org.apache.iceberg.Table;
import org.apache.iceberg.types.Conversions;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.util.UnicodeUtil;
import org.jspecify.annotations.Nullable;

/** The statistics of a new file, as far as its table's properties want them. */
final class IcebergMetrics {
    /** DuckDB cuts longer bounds itself, and not between characters. */
    private static final int LONGEST_TEXT = 60;

    private IcebergMetrics() {}

    static Metrics of(Table table, WrittenFile file) {
        MetricsConfig config = MetricsConfig.forTable(table);
        Map<Integer, Long> sizes = new HashMap<>();
        Map<Integer, Long> values = new HashMap<>();
        Map<Integer, Long> nulls = new HashMap<>();
        Map<Integer, ByteBuffer> lower = new HashMap<>();
        Map<Integer, ByteBuffer> upper = new HashMap<>();
        for (Types.NestedField column : table.schema().columns()) {
            ColumnMetrics known = file.metrics().get(column.name());
            MetricsModes.MetricsMode mode = config.columnMode(column.name());
            if (known == null || mode instanceof MetricsModes.None) {
                continue;
            }
            int id = column.fieldId();
            sizes.put(id, known.bytes());
            values.put(id, file.rows());
            nulls.put(id, known.nulls());
            if (!(mode instanceof MetricsModes.Counts)) {
                int length =
                        mode instanceof MetricsModes.Truncate cut ? Math.min(cut.length(), LONGEST_TEXT) : LONGEST_TEXT;
                bound(column.type(), known.least(), text -> UnicodeUtil.truncateStringMin(text, length))
                        .ifPresent(bound -> lower.put(id, bound));
                bound(column.type(), known.greatest(), text -> UnicodeUtil.truncateStringMax(text, length))
                        .ifPresent(bound -> upper.put(id, bound));
            }
        }
        return new Metrics(file.rows(), sizes, values, nulls, null, lower, upper);
    }

    private static Optional<ByteBuffer> bound(Type type, @Nullable Object stored, UnaryOperator<String> cut) {
        return Optional.ofNullable(stored)
                .map(value -> value instanceof String text
                        ? cut.apply(text)
                        : type instanceof Types.DecimalType decimal
                                ? BigDecimal.valueOf((Long) value, decimal.scale())
                                : IcebergValues.parse(type, value.toString()))
                .map(value -> Conversions.toByteBuffer(type, value));
    }
}
