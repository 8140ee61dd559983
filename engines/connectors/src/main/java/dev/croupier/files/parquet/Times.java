package dev.croupier.files.parquet;

import dev.croupier.files.parquet.Writer.Calendar;
import java.time.LocalDate;
import java.util.function.UnaryOperator;
import org.apache.parquet.format.ConvertedType;
import org.apache.parquet.format.LogicalType;
import org.apache.parquet.format.Type;

/**
 * SQL that gives the dates and timestamps of one column the values that their writer meant. An instant is read as
 * TIMESTAMPTZ if that holds it, since DuckDB has next to no functions for TIMESTAMPTZ_NS.
 *
 * @param wanted the type that the column is read as, or the empty string if that is yet to be found
 * @param refusal gives SQL that fails with this complaint about the column
 */
record Times(Footer footer, Writer writer, String wanted, UnaryOperator<String> refusal) {
    private static final long MICROS_IN_A_DAY = 86_400_000_000L;
    private static final long FIRST_GREGORIAN_DAY = LocalDate.of(1582, 10, 15).toEpochDay();

    /** Zones have had the offsets that every JDK gives them since this day. */
    private static final long FIRST_SURE_DAY = LocalDate.of(1900, 1, 1).toEpochDay();

    /** 1 March of the Julian year 0, from which its centuries are all of one length, and end in a leap day. */
    private static final long JULIAN_ORIGIN = -719_470;

    private static final long DAYS_IN_A_JULIAN_CENTURY = 36_525;

    /** INT96 counts days from this one. DuckDB takes a count below 0 for a large one, and lands outside these two. */
    private static final long FIRST_INT96_DAY = -2_440_588;

    private static final long LAST_INT96_DAY = LocalDate.of(20_000, 1, 1).toEpochDay();

    /** How DuckDB is to hand over INT96. Only the struct has both all the years and all the digits. */
    static String int96Option(Writer writer) {
        return "int96_as = " + (writer.isSpark() ? "'timestamp'" : "'struct'");
    }

    /** The SQL of a leaf, given that of what DuckDB reads. It is the same for a leaf that needs nothing. */
    String read(SchemaField leaf, String value) {
        LogicalType logical = leaf.logicalType();
        ConvertedType converted = leaf.element().getConverted_type();
        if (leaf.element().getType() == Type.INT96) {
            return writer.isSpark() ? sparkInt96(value) : int96(value);
        }
        if (converted == ConvertedType.DATE && writer.dates() != Calendar.GREGORIAN) {
            return "(%s + CAST(%s AS INTEGER))".formatted(value, daysToAdd("(" + value + " - DATE '1970-01-01')"));
        }
        if (!logical.isSetTIMESTAMP()) {
            // The format defines the older annotations as instants.
            boolean instant =
                    converted == ConvertedType.TIMESTAMP_MILLIS || converted == ConvertedType.TIMESTAMP_MICROS;
            return instant ? int64(value) : value;
        }
        if (!logical.getTIMESTAMP().isIsAdjustedToUTC()) {
            return value;
        }
        if (logical.getTIMESTAMP().getUnit().isSetNANOS()) {
            return nanoseconds(leaf, value);
        }
        return writer.int64() == Calendar.GREGORIAN ? value : int64(value);
    }

    private String int64(String value) {
        String micros = "epoch_us(" + value + ")";
        return orInfinity(value, micros, timestamp(gregorian(micros, writer.int64()), true));
    }

    private String nanoseconds(SchemaField leaf, String value) {
        if (wantsNanoseconds() || wanted.equals("VARCHAR") || StatisticsBounds.showNanoseconds(footer, leaf)) {
            return value;
        }
        String nanos = "epoch_ns(" + value + ")";
        return orInfinity(value, nanos, whole(nanos + " % 1000", timestamp(nanos + " // 1000", true), true));
    }

    private String sparkInt96(String value) {
        String micros = "epoch_us(" + value + ")";
        return "CASE WHEN %s NOT BETWEEN %s AND %s THEN %s ELSE %s END"
                .formatted(
                        micros,
                        FIRST_INT96_DAY * MICROS_IN_A_DAY,
                        LAST_INT96_DAY * MICROS_IN_A_DAY,
                        refusal.apply("has an INT96 time before 4713 BC or after the year 20000, which cannot be read"
                                + " exactly. Write it again with spark.sql.parquet.outputTimestampType ="
                                + " TIMESTAMP_MICROS"),
                        timestamp(gregorian(micros, writer.int96()), true));
    }

    private String int96(String value) {
        String micros = gregorian("(epoch_us(%1$s['date']) + epoch_us(%1$s['time']))".formatted(value), writer.int96());
        String nanos = "epoch_ns(" + value + "['time']) % 1000";
        boolean zone = writer.int96HasZone();
        if (wanted.equals("VARCHAR")) {
            return "CASE WHEN %1$s = 0 THEN CAST(%2$s AS VARCHAR) ELSE strftime(make_timestamp(%3$s), '%%Y-%%m-%%d %%H:%%M:%%S.%%f')"
                            .formatted(nanos, timestamp(micros, zone), micros)
                    + " || lpad(CAST(%s AS VARCHAR), 3, '0') || '%s' END".formatted(nanos, zone ? "+00" : "");
        }
        if (!wantsNanoseconds()) {
            return whole(nanos, timestamp(micros, zone), zone);
        }
        return "CASE WHEN abs(%1$s) >= %2$s THEN %3$s ELSE CAST(make_timestamp_ns(%1$s * 1000 + %4$s) AS %5$s) END"
                .formatted(
                        micros,
                        Long.MAX_VALUE / 1000,
                        refusal.apply("has a time outside the years 1678 to 2261, which " + wanted
                                + " cannot hold. Declare it as TIMESTAMPTZ or VARCHAR in columns"),
                        nanos,
                        nanosecondType(zone));
    }

    private String whole(String nanos, String timestamp, boolean zone) {
        return "CASE WHEN %s <> 0 THEN %s ELSE %s END"
                .formatted(
                        nanos,
                        refusal.apply("has a time with nanoseconds. Declare it in columns with "
                                + (zone ? "TIMESTAMPTZ_NS" : "TIMESTAMP_NS") + ", or as VARCHAR"),
                        timestamp);
    }

    /** An infinite timestamp has no {@code count} since 1970. */
    private String orInfinity(String value, String count, String finite) {
        return "CASE WHEN %4$s IS NULL THEN CAST(%1$s AS %3$s) ELSE %2$s END"
                .formatted(value, finite, wanted.equals("TIMESTAMP") ? "TIMESTAMP" : "TIMESTAMPTZ", count);
    }

    /** A cast that adds or drops the zone is slow, so this gives at once what is wanted. */
    private String timestamp(String micros, boolean zone) {
        return (zone && !wanted.equals("TIMESTAMP") ? "make_timestamptz(" : "make_timestamp(") + micros + ")";
    }

    private String nanosecondType(boolean zone) {
        return zone && !wanted.equals("TIMESTAMP_NS") ? "TIMESTAMPTZ_NS" : "TIMESTAMP_NS";
    }

    private boolean wantsNanoseconds() {
        return wanted.contains("TIMESTAMP_NS") || wanted.contains("TIMESTAMPTZ_NS");
    }

    /** The microseconds of the Gregorian time that is written as this one was in its own calendar. */
    private String gregorian(String micros, Calendar calendar) {
        return switch (calendar) {
            case GREGORIAN -> micros;
            case HYBRID ->
                "(%s + %s * %s)".formatted(micros, MICROS_IN_A_DAY, daysToAdd(floorDivide(micros, MICROS_IN_A_DAY)));
            case HYBRID_IN_A_ZONE ->
                "CASE WHEN %1$s < %2$s THEN %3$s ELSE %1$s END"
                        .formatted(
                                micros,
                                FIRST_SURE_DAY * MICROS_IN_A_DAY,
                                refusal.apply("has a time before 1900 in the legacy hybrid (Julian) calendar of Spark"
                                        + " and Hive, whose value depends on the writer's time zone. Write the file"
                                        + " again with Spark 3.1 or later, and spark.sql.parquet."
                                        + "datetimeRebaseModeInWrite and int96RebaseModeInWrite set to CORRECTED"));
        };
    }

    /** The calendars agree in the third century, and part by a day in three centuries of every four. */
    private static String daysToAdd(String day) {
        String century = floorDivide("(%s - (%s))".formatted(day, JULIAN_ORIGIN), DAYS_IN_A_JULIAN_CENTURY);
        return "CASE WHEN %s < %s THEN 2 - %s + (%3$s >> 2) ELSE 0 END".formatted(day, FIRST_GREGORIAN_DAY, century);
    }

    /** SQL's own division rounds towards zero. */
    private static String floorDivide(String dividend, long divisor) {
        return "((%1$s - CASE WHEN %1$s < 0 THEN %2$s - 1 ELSE 0 END) // %2$s)".formatted(dividend, divisor);
    }
}
