package dev.croupier.sql;

import static org.assertj.core.api.Assertions.assertThat;

import dev.croupier.duckdb.Sql;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class AggregateTest extends StepsTestBase {
    private static final String ROWS = "SELECT i % 2 AS k, nullif(i, 7)::INTEGER AS n, i * 4611686018427387 AS big,"
            + " (i / 4)::DECIMAL(9,2) AS price, i::DOUBLE / 8 AS weight, 'v' || i AS label FROM range(";

    @BeforeEach
    void writeRows() throws IOException {
        table("rows", ROWS + "0, 8) r(i)", ROWS + "8, 2000) r(i)");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "count(*); count(n); count_if(n > 5); sum(n); sum(big); sum(price); sum(weight); sum(big::HUGEINT * n)",
                "avg(n); avg(big); avg(price); avg(weight); mean(n) FILTER (n > 1990); avg(n) FILTER (false)",
                "min(label); max([n]); bool_and(n > 0); bool_or(n = 9); bit_and(n); bit_or(n); bit_xor(n); any_value(k)",
                "arg_max(label, n); arg_min(n, abs(weight - 0.9)); max_by(label, n) FILTER (n < 100)",
                "stddev(n)::FLOAT; var_pop(price)::FLOAT; corr(n, weight * weight)::FLOAT; covar_samp(n, price)::FLOAT",
                "sum(n) AS total; total / count(*) + k; weighted_avg(n, k + 1)"
            })
    void mapTasksCombineTheseAndAgreeWithOneProcess(String computes) {
        assertAgreesWithOneProcess("k", computes);
        assertThat(runtime.shuffledRecords()).isEqualTo(4);
    }

    @ParameterizedTest
    @ValueSource(strings = {"count(DISTINCT n % 7) FILTER (n > 3)", "median(n); sum(n)", "list(n ORDER BY n DESC)[2]"})
    void otherFunctionsGetTheRowsThemselves(String computes) {
        assertAgreesWithOneProcess("k", computes);
        assertThat(runtime.shuffledRecords()).isEqualTo(2000);
    }

    @Test
    void aKeyNamedLikeAColumnIsNotTakenForIt() {
        assertAgreesWithOneProcess("k + 10 AS k", "(k + 10) * count(*)");
    }

    @Test
    void noRowsGiveOneRowWithNoKeys() {
        assertThat(rows("""
                - read: {path: data/rows, minPartitions: 2}
                - filter: n < 0
                - aggregate: {compute: [count(*), sum(n), avg(n), stddev(n)]}""")).containsExactly("0,NULL,NULL,NULL");
    }

    private void assertAgreesWithOneProcess(String key, String computes) {
        String items = Sql.list(List.of(computes.split("; ")), item -> '"' + item + '"');
        assertThat(rows("""
                - read: {path: data/rows, minPartitions: 2}
                - aggregate: {by: [%s], compute: [%s], partitions: 3}""".formatted(key, items)))
                .containsExactlyInAnyOrderElementsOf(query(
                        "SELECT concat_ws(',', *COLUMNS(*)) FROM (SELECT coalesce(COLUMNS(*)::VARCHAR, 'NULL') FROM (SELECT "
                                + key + ", " + computes.replace(';', ',')
                                + " FROM 'data/rows/*.parquet' GROUP BY 1))"));
    }
}
