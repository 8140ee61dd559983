package dev.croupier.tables.delta;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.croupier.files.parquet.ColumnMetrics;
import dev.croupier.tables.model.StorableTypes;
import dev.croupier.tables.model.TableField;
import dev.croupier.tables.model.TableVersion;
import dev.croupier.tables.model.ValueFilter;
import dev.croupier.tables.model.WrittenFile;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.time.temporal.TemporalAccessor;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import org.apache.commons.io.function.Uncheck;
import org.apache.iceberg.util.UnicodeUtil;
import org.jspecify.annotations.Nullable;

/** The statistics of one file, as JSON. Writers cut a text's bounds to a prefix, and a time's to the millisecond. */
record DeltaStatistics(JsonNode json) {
    private static final int LONGEST_TEXT = 32;
    private static final long MICROS_IN_A_DAY = 86_400_000_000L;
    private static final long FIRST_DAY = LocalDate.of(1, 1, 1).toEpochDay();
    private static final long LAST_DAY = LocalDate.of(9999, 12, 30).toEpochDay();
    private static final DateTimeFormatter MILLISECONDS =
            DateTimeFormatter.ofPattern("uuuu-MM-dd'T'HH:mm:ss.SSS", Locale.ROOT);

    static DeltaStatistics parse(Optional<String> text) {
        return new DeltaStatistics(Uncheck.get(() -> LogFiles.JSON.readTree(text.orElse("{}"))));
    }

    static String of(WrittenFile file, List<TableField> columns) {
        ObjectNode json = LogFiles.JSON.createObjectNode().put("numRecords", file.rows());
        ObjectNode least = json.putObject("minValues");
        ObjectNode greatest = json.putObject("maxValues");
        ObjectNode nulls = json.putObject("nullCount");
        for (TableField column : columns) {
            ColumnMetrics known = file.metrics().get(column.name());
            if (known != null) {
                String name = column.stored().name();
                nulls.put(name, known.nulls());
                spell(column, known.least(), text -> UnicodeUtil.truncateStringMin(text, LONGEST_TEXT))
                        .ifPresent(bound -> least.putPOJO(name, bound));
                spell(column, known.greatest(), text -> UnicodeUtil.truncateStringMax(text, LONGEST_TEXT))
                        .ifPresent(bound -> greatest.putPOJO(name, bound));
            }
        }
        return json.toString();
    }

    /** Or -1. */
    long rows() {
        return json.path("numRecords").asLong(-1);
    }

    Optional<TableVersion.Bounds> bounds(TableField column) {
        try {
            return count(column, bound("minValues", column))
                    .flatMap(least -> count(column, bound("maxValues", column))
                            .map(greatest ->
                                    new TableVersion.Bounds(least, column.isTimestamp() ? greatest + 999 : greatest)));
        } catch (DateTimeException | ArithmeticException spelledOtherwise) {
            return Optional.empty();
        }
    }

    boolean excludes(ValueFilter filter) {
        Predicate<Object> below;
        Predicate<Object> above;
        if (filter.column().isCounted()) {
            Optional<TableVersion.Bounds> bounds = bounds(filter.column());
            below = value ->
                    bounds.filter(known -> (Long) value < known.least()).isPresent();
            above = value ->
                    bounds.filter(known -> (Long) value > known.greatest()).isPresent();
        } else {
            JsonNode least = bound("minValues", filter.column());
            JsonNode greatest = bound("maxValues", filter.column());
            below = value -> least.isTextual() && compare((String) value, stem(least.asText())) < 0;
            above = value -> greatest.isTextual()
                    && compare((String) value, greatest.asText()) > 0
                    && !((String) value).startsWith(stem(greatest.asText()));
        }
        return filter.values().stream()
                .allMatch(
                        switch (filter.sense()) {
                            case AT_LEAST -> above;
                            case AT_MOST -> below;
                            case AMONG -> below.or(above);
                        });
    }

    private JsonNode bound(String kind, TableField column) {
        return json.path(kind).path(column.stored().name());
    }

    /** Without the last character of a long bound, which may be one that its writer added, or half of one. */
    private static String stem(String bound) {
        return bound.length() < LONGEST_TEXT ? bound : bound.substring(0, bound.offsetByCodePoints(bound.length(), -2));
    }

    private static int compare(String one, String other) {
        return Arrays.compareUnsigned(one.getBytes(StandardCharsets.UTF_8), other.getBytes(StandardCharsets.UTF_8));
    }

    private static Optional<Long> count(TableField column, JsonNode bound) {
        if (!column.isTimestamp() && !column.scalar().equals("DATE")) {
            return bound.isIntegralNumber() ? Optional.of(bound.asLong()) : Optional.empty();
        } else if (!bound.isTextual()) {
            return Optional.empty();
        } else if (!column.isTimestamp()) {
            return Optional.of(LocalDate.parse(bound.asText()).toEpochDay());
        }
        TemporalAccessor time = DateTimeFormatter.ISO_DATE_TIME.parseBest(
                bound.asText().replace(' ', 'T'), Instant::from, LocalDateTime::from);
        Instant instant = time instanceof LocalDateTime local ? local.toInstant(ZoneOffset.UTC) : (Instant) time;
        return Optional.of(Math.multiplyExact(instant.toEpochMilli(), 1000));
    }

    private static Optional<Object> spell(TableField column, @Nullable Object stored, UnaryOperator<String> cut) {
        if (!(stored instanceof Long count)) {
            return Optional.ofNullable((String) stored).map(cut);
        } else if (column.scalar().startsWith("DECIMAL")) {
            return Optional.of(BigDecimal.valueOf(
                    count, StorableTypes.decimal(column.scalar(), column.name()).scale()));
        } else if (!column.isTimestamp() && !column.scalar().equals("DATE")) {
            return Optional.of(count);
        }
        long day = column.isTimestamp() ? Math.floorDiv(count, MICROS_IN_A_DAY) : count;
        if (day < FIRST_DAY || day > LAST_DAY) {
            return Optional.empty();
        }
        return Optional.of(
                column.isTimestamp()
                        ? MILLISECONDS.format(Instant.EPOCH
                                        .plus(count, ChronoUnit.MICROS)
                                        .atOffset(ZoneOffset.UTC))
                                + (column.scalar().equals("TIMESTAMP") ? "" : "Z")
                        : LocalDate.ofEpochDay(day).toString());
    }
}
