package dev.croupier.files.parquet;

import java.util.Optional;
import java.util.Set;

/**
 * What the program that wrote a file meant by its dates, times and maps, as far as the footer tells.
 *
 * @param isSpark whether its INT96 values are all whole microseconds
 * @param hasUniqueKeys whether it allows no map to have a key twice
 * @param int96HasZone whether they are instants, and not what a clock on the wall showed
 * @param int64 the calendar of instants that are stored as INT64
 */
record Writer(
        boolean isSpark, boolean hasUniqueKeys, boolean int96HasZone, Calendar dates, Calendar int64, Calendar int96) {
    enum Calendar {
        GREGORIAN,
        /** Julian before 15 October 1582, as in {@code java.sql}. */
        HYBRID,
        /** The same, counted in a zone whose offset before 1900 depends on the writer's JDK. */
        HYBRID_IN_A_ZONE
    }

    private static final String SPARK = "org.apache.spark.";
    private static final Set<String> UTC = Set.of("UTC", "Etc/UTC", "GMT", "Etc/GMT", "Z", "+00:00");

    static Writer of(Footer footer) {
        // The oldest releases of Spark noted their schema, but no version.
        Optional<String> spark = footer.note(SPARK + "version")
                .or(() -> footer.note(SPARK + "sql.parquet.row.metadata")
                        .filter(schema -> footer.createdBy().startsWith("parquet-mr"))
                        .map(schema -> "1"));
        if (spark.isEmpty()) {
            boolean hiveDates = footer.note("writer.date.proleptic").equals(Optional.of("false"));
            boolean hiveTimes = footer.note("writer.zone.conversion.legacy").equals(Optional.of("true"));
            return new Writer(
                    false,
                    footer.createdBy().startsWith("DuckDB"),
                    !footer.createdBy().startsWith("impala"),
                    hiveDates ? Calendar.HYBRID : Calendar.GREGORIAN,
                    Calendar.GREGORIAN,
                    hiveTimes ? Calendar.HYBRID_IN_A_ZONE : Calendar.GREGORIAN);
        }
        boolean beforeSpark3 = spark.get().matches("[12](\\..*)?");
        boolean oldDates = beforeSpark3 || footer.note(SPARK + "legacyDateTime").isPresent();
        boolean oldInt96 = spark.get().matches("([12]|3\\.0)(\\..*)?")
                || footer.note(SPARK + "legacyINT96").isPresent();
        Calendar instants =
                footer.note(SPARK + "timeZone").filter(UTC::contains).isPresent()
                        ? Calendar.HYBRID
                        : Calendar.HYBRID_IN_A_ZONE;
        return new Writer(
                footer.createdBy().startsWith("parquet-mr"),
                !beforeSpark3,
                true,
                oldDates ? Calendar.HYBRID : Calendar.GREGORIAN,
                oldDates ? instants : Calendar.GREGORIAN,
                oldInt96 ? instants : Calendar.GREGORIAN);
    }
}
