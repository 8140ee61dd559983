package dev.croupier.sql;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Equal keys meet, and values cross a shuffle unchanged. */
class KeysTest extends StepsTestBase {
    @ParameterizedTest
    @ValueSource(strings = {"k", "{'inner': k}"})
    void signedZerosNansAndNullsGroupTogether(String key) throws IOException {
        table(
                "both",
                "SELECT unnest(['0.0', 'nan', NULL]::DOUBLE[]) k",
                "SELECT unnest(['-0.0', '-nan', NULL]::DOUBLE[]) k");

        assertThat(rows("""
                - read: {path: data/both, minPartitions: 2}
                - aggregate: {by: ["%s AS key"], compute: [count(*) AS total], partitions: 7}
                - select: [total]""".formatted(key))).containsExactly("2", "2", "2");
    }

    @Test
    void signedZerosAndNansJoinButNullsDoNot() throws IOException {
        table("a", "SELECT unnest(['0.0', 'nan', NULL]::DOUBLE[]) k");
        table("b", "SELECT unnest(['-0.0', '-nan', NULL]::DOUBLE[]) k");

        assertThat(rows("""
                - {name: b, read: {path: data/b}}
                - read: {path: data/a}
                - join: {with: b, using: [k], partitions: 7}""")).containsExactlyInAnyOrder("0.0", "nan");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            BIGINT        | inner | 1
            BIGINT        | full  | 7
            BIGINT        | inner | 129
            DECIMAL(14,2) | inner | 7
            DECIMAL(14,2) | full  | 257
            DOUBLE        | inner | 7
            VARCHAR       | full  | 7
            """)
    void keysOfDifferentTypesMeet(String type, String join, int partitions) throws IOException {
        String keys = " k FROM (FROM range(-500, 499) UNION ALL SELECT -2147483648) keys(i)";
        table("narrow", "SELECT i::INTEGER" + keys);
        table("wide", "SELECT i::" + type + keys);

        assertThat(rows("""
                - {name: wide, read: {path: data/wide}}
                - {name: narrow, read: {path: data/narrow}}
                - join: {with: wide, match: narrow.k = wide.k, type: %s, select: [narrow.k], partitions: %d}
                - aggregate: {compute: [count(*), count(k)]}""".formatted(join, partitions))).containsExactly("1000,1000");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "170141183460469231731687303715884105727::HUGEINT",
                "340282366920938463463374607431768211455::UHUGEINT",
                "-to_microseconds(1234567) + INTERVAL 1 MONTH",
                "'12:00:00+05:30'::TIMETZ",
                "'HUGEINT'::ENUM('INTERVAL)', 'HUGEINT')",
                "'0101'::BIT",
                "[1, 2]::INTEGER[2]",
                "'2024-01-01 00:00:01'::TIMESTAMP_S",
                "union_value(span := to_microseconds(1))::UNION(number INTEGER, span INTERVAL)",
                "{'HUGEINT': [9007199254740993::HUGEINT], 'm': MAP {to_microseconds(1): (1, 'a')}}",
                "NULL"
            })
    void aValueCrossesAShuffleUnchanged(String value) throws IOException {
        table("one", "SELECT 1 AS id");

        assertThat(rows("""
                - read: {path: data/one}
                - select: ["%s AS v"]
                - repartition: {partitions: 2}
                - select: [v, typeof(v)]""".formatted(value)))
                .isEqualTo(query(
                        "SELECT coalesce(v::VARCHAR, 'NULL') || ',' || typeof(v) FROM (SELECT " + value + " AS v)"));
    }
}
