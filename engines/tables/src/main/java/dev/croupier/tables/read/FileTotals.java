package dev.croupier.tables.read;

import dev.croupier.files.parquet.Spread;
import dev.croupier.files.read.ColumnStatistics;
import dev.croupier.files.read.TableStatistics;
import dev.croupier.tables.model.LiveFile;
import dev.croupier.tables.model.TableField;
import dev.croupier.tables.model.TableVersion;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/** Adds up what a log says of its files, for the planner. */
final class FileTotals {
    /** To cut a file more finely than its row groups would only make tasks with no rows. */
    static final long SMALLEST_ROW_GROUP = 122_880;

    private static final long GUESSED_BYTES_IN_A_ROW = 50;
    private static final double GUESSED_COMPRESSION = 3;
    private static final long MICROS_IN_A_DAY = 86_400_000_000L;
    private static final Spread UNKNOWN = new Spread(Double.NaN, Double.NaN, Double.NaN, Double.NaN, false, false);

    private final List<TableField> columns;
    private final List<TableField> counted;
    private final Map<String, Spread> spreads = new HashMap<>();
    private double rows;
    private double bytes;

    FileTotals(List<TableField> columns) {
        this.columns = columns;
        counted = columns.stream().filter(TableField::isCounted).toList();
    }

    /** A guess if the log does not say, and then at least 1. */
    static long rows(LiveFile file) {
        return file.rows() >= 0 ? file.rows() : 1 + file.bytes() / GUESSED_BYTES_IN_A_ROW;
    }

    void add(LiveFile file, Function<TableField, Optional<TableVersion.Bounds>> bounds) {
        rows += (double) rows(file);
        bytes += (double) file.bytes();
        for (TableField column : counted) {
            bounds.apply(column).ifPresent(known -> {
                long unit = column.isTimestamp() ? MICROS_IN_A_DAY : 1;
                double least = (double) Math.floorDiv(known.least(), unit);
                double greatest = (double) Math.floorDiv(known.greatest(), unit);
                spreads.merge(
                        column.name(),
                        new Spread(least, greatest, Double.NaN, greatest - least, unit == 1, true),
                        Spread::and);
            });
        }
    }

    /** What the narrow columns leave of a row's bytes is shared among the others. */
    TableStatistics statistics(Set<String> partitionedBy, Set<Map<String, String>> partitions) {
        long narrow =
                columns.stream().filter(column -> guess(column) == Long.BYTES).count();
        double share = (GUESSED_COMPRESSION * bytes / Math.max(1, rows) - (double) (Long.BYTES * narrow))
                / (double) Math.max(1, columns.size() - narrow);
        Map<String, ColumnStatistics> statistics = new HashMap<>();
        Set<String> pruning = new HashSet<>(partitionedBy);
        for (TableField column : columns) {
            Spread spread = spreads.getOrDefault(column.name(), UNKNOWN);
            long values = partitions.stream()
                    .flatMap(partition -> Stream.ofNullable(partition.get(column.name())))
                    .distinct()
                    .count();
            statistics.put(
                    column.name(),
                    new ColumnStatistics(
                            guess(column) == Long.BYTES ? Long.BYTES : Math.max(guess(column), share),
                            values > 0 ? (double) values : spread.values(rows),
                            spread.least(),
                            spread.greatest()));
            if (spread.isClustered()) {
                pruning.add(column.name());
            }
        }
        return new TableStatistics(rows, statistics, pruning, true);
    }

    private static double guess(TableField column) {
        return ColumnStatistics.unknown(column.type().sql()).width();
    }
}
