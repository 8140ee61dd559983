package dev.croupier.sql;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.time.LocalDate;
import java.util.Calendar;
import java.util.GregorianCalendar;
import java.util.List;
import java.util.TimeZone;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class ParquetTimesTest extends ParquetFiles {
    private static final String INT96 = ", WRITE_TIMESTAMP_AS_INT96 true";
    private static final String VERSION = "org.apache.spark.version";
    private static final String ZONE = "org.apache.spark.timeZone";

    @Test
    void int96KeepsItsNanosecondsOrFails() throws IOException {
        sample("int96-nanoseconds");
        assertThat(rows(readAs("t TIMESTAMP_NS") + "\n- distinct: {}"))
                .containsExactlyInAnyOrder("2023-11-14 22:13:20.123456701", "2023-11-14 22:13:20.123456702");
        for (String type : List.of("TIMESTAMPTZ_NS", "VARCHAR")) {
            assertThat(rows(copied(readAs("t " + type))))
                    .containsExactlyInAnyOrder("2023-11-14 22:13:20.123456701+00", "2023-11-14 22:13:20.123456702+00");
        }
        assertThat(failure(READ + "\n- show: 1"))
                .hasMessageContainingAll("data/a.parquet, row 1: column 't' has a time with nanos", "TIMESTAMPTZ_NS");
    }

    @Test
    void int96IsAnInstantAtAnyDepthUnlessImpalaWroteIt() throws IOException {
        write(
                "SELECT t, [t, NULL] AS l, {'n': 1, 'i''s': t} AS s, MAP {1: t} AS m, NULL::STRUCT(t TIMESTAMP) AS none"
                        + " FROM (SELECT TIMESTAMP '9999-12-31 01:02:03.5' AS t)",
                INT96);
        String parts = "\n- select: [t, 'l[1]', 'l[2]', 's.n', 's.\"i''s\"', 'm[1]', none]";
        String instants = "T,T,NULL,1,T,T,NULL".replace("T", "9999-12-31 01:02:03.5+00");
        assertThat(rows(copied(READ) + parts)).containsExactly(instants);
        assertThat(rows(readAs("t TIMESTAMP"))).containsExactly("9999-12-31 01:02:03.5");
        assertThat(failure(readAs("t TIMESTAMP_NS") + "\n- show: 1")).hasMessageContaining("column 't' has a time out");
        note(VERSION, "3.5.0");
        assertThat(rows(READ + parts)).containsExactly(instants);
        note();
        changeFooter(footer -> footer.setCreated_by("impala version 4.0.0"));
        assertThat(rows(READ + parts)).containsExactly(instants.replace("+00", ""));
    }

    @Test
    void anInt96ThatSparkOverflowedIsRefused() throws IOException {
        write("SELECT TIMESTAMP '290000-01-01' AS t", INT96);
        note(VERSION, "3.5.0");
        assertThat(failure(READ + "\n- show: 1")).hasMessageContaining("column 't' has an INT96 time");
    }

    @Test
    void theOlderAnnotationMeansAnInstant() throws IOException {
        write(
                "SELECT unnest([TIMESTAMP '2024-01-05 10:00:00', 'infinity', NULL]) AS t",
                footer -> element(footer, "t").unsetLogicalType());
        assertThat(rows(READ)).containsExactly("2024-01-05 10:00:00+00", "infinity", "NULL");
    }

    @Test
    void pandasInstantsWorkLikeAnyOthers() throws IOException {
        sample("utc-nanoseconds-functions");
        assertThat(rows(READ + """

                        - filter: t < now()
                        - aggregate: {by: ["date_trunc('day', t) AS day"], compute: [count(*) AS c]}""")).containsExactlyInAnyOrder("2023-11-14 00:00:00+00,1", "2023-11-15 00:00:00+00,1");
        table("b", "SELECT TIMESTAMPTZ '2023-11-14 22:13:20+00' AS t");
        assertThat(rows("- {name: b, read: {path: data/b}}\n" + READ + """

                        - join: {with: b, using: [t]}
                        - select: [year(t), t + INTERVAL 1 HOUR]"""))
                .containsExactly("2023,2023-11-14 23:13:20+00");
    }

    @Test
    void realNanosecondsAreNeverRounded() throws IOException {
        String instants = "SELECT unnest(['1960-01-01 00:00:0%s+00', '1960-01-01 00:00:01.000000999+00',"
                + " '1960-01-01 00:00:02+00'])::TIMESTAMPTZ_NS AS t";
        write(instants.formatted("0.000000001"), "");
        assertThat(rows(copied(READ))).contains("1960-01-01 00:00:01.000000999+00");
        assertThat(failure(READ + "\n- select: [year(t)]\n- show: 9")).hasMessageContaining("Write t::TIMESTAMPTZ");
        write(instants.formatted("0"), "");
        assertThat(failure(READ + "\n- show: 9")).hasMessageContaining("row 2: column 't' has a time with nanoseconds");
        assertThat(rows(readAs("t TIMESTAMPTZ_NS"))).contains("1960-01-01 00:00:01.000000999+00");

        write(
                "SELECT '10:00:00.000000001'::TIME_NS AS t",
                footer -> element(footer, "t").getLogicalType().getTIME().setIsAdjustedToUTC(true));
        assertThat(rows(READ)).containsExactly("10:00:00.000000001");

        table(
                "mixed",
                "SELECT TIMESTAMPTZ '2024-01-05' AS t",
                "SELECT '2024-01-05 00:00:00.000000001'::TIMESTAMP_NS t");
        assertThat(rows("- read: {path: data/mixed}"))
                .containsExactly("2024-01-05 00:00:00+00", "2024-01-05 00:00:00.000000001+00");
    }

    @Test
    void sparksLegacyCalendarIsRebased() throws IOException {
        sample("spark-legacy-calendar");
        assertThat(rows(copied(READ))).containsExactly("0001-01-01,1500-06-15,0001-01-01 00:00:00+00");
        assertThat(rows(READ + "\n- filter: e = DATE '1500-06-15'")).hasSize(1);
    }

    @Test
    void everyHybridDayIsTheOneThatTheJdkNames() throws IOException {
        write("SELECT range AS n, DATE '1970-01-01' + range::INTEGER AS d FROM range(-800000, -140000)", "");
        note(VERSION, "2.4.8");
        GregorianCalendar hybrid = new GregorianCalendar(TimeZone.getTimeZone("UTC"));
        long sum = LongStream.range(-800_000, -140_000)
                .map(day -> {
                    hybrid.setTimeInMillis(day * 86_400_000);
                    int year = hybrid.get(Calendar.YEAR);
                    LocalDate month = LocalDate.of(
                            hybrid.get(Calendar.ERA) == GregorianCalendar.BC ? 1 - year : year,
                            hybrid.get(Calendar.MONTH) + 1,
                            1);
                    return day * (month.toEpochDay() + hybrid.get(Calendar.DAY_OF_MONTH) - 1);
                })
                .sum();
        assertThat(rows(READ + "\n- aggregate: {compute: [sum(n * (d - DATE '1970-01-01'))]}"))
                .containsExactly("" + sum);
    }

    @Test
    void theFooterSaysWhichCalendarEachKindOfValueIsIn() throws IOException {
        String old = "SELECT DATE '1500-06-25' AS d, TIMESTAMPTZ '1500-06-25 12:00:00+00' AS t";
        write(old, "");
        note(VERSION, "3.0.1", ZONE, "UTC");
        assertThat(rows(READ)).containsExactly("1500-06-25,1500-06-25 12:00:00+00");
        note(VERSION, "3.5.0", ZONE, "UTC", "org.apache.spark.legacyDateTime", "");
        assertThat(rows(READ)).containsExactly("1500-06-15,1500-06-15 12:00:00+00");
        note("writer.date.proleptic", "false");
        assertThat(rows(READ)).containsExactly("1500-06-15,1500-06-25 12:00:00+00");
        note("org.apache.spark.sql.parquet.row.metadata", "{}");
        assertThat(rows(READ + "\n- select: [d]")).containsExactly("1500-06-15");
        assertThat(failure(READ + "\n- show: 1")).hasMessageContainingAll("a.parquet", "column 't'", "calendar");

        write(old, INT96);
        note(VERSION, "3.0.1", ZONE, "UTC");
        assertThat(rows(READ)).containsExactly("1500-06-25,1500-06-15 12:00:00+00");
        write("SELECT TIMESTAMP '1900-01-01' AS t", INT96);
        note(VERSION, "2.4.8");
        assertThat(rows(READ)).containsExactly("1900-01-01 00:00:00+00");
    }
}
