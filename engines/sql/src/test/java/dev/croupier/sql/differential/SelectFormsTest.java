package dev.croupier.sql.differential;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Each form of SELECT that random queries do not have gives what one DuckDB does. */
class SelectFormsTest {
    private static final String UNORDERED = """
            SELECT 1 AS one, NULL AS nothing, 'it''s' AS text
            SELECT * FROM (VALUES (1, 'a'), (2, NULL)) v(a, name) JOIN t3 USING (a)
            SELECT * FROM t1 JOIN t2 ON t1.a = t2.a
            SELECT range, count(a) FROM range(5) LEFT JOIN t3 ON a = range GROUP BY 1
            SELECT a, u FROM t3, unnest([a, b, NULL]) AS x(u) WHERE u > 0
            SELECT a, u, n FROM t3 LEFT JOIN unnest(range(a)) WITH ORDINALITY AS x(u, n) ON true
            SELECT a, key, value FROM t1, json_each(to_json({'b': b, 's': s}))
            SELECT a, n FROM t3, range(b) AS r(n)
            SELECT unnest([a, b]), unnest(['x']), unnest([[c]], recursive := true), unnest({'p': a, 'q': s}) FROM t2
            SELECT list_transform([a, b], lambda x: x + c), [y FOR y IN [a, b] IF y > 0], {'k': s}.k, s[1:1] FROM t3
            SELECT * FROM t3 ASOF JOIN (SELECT DISTINCT a, b FROM t4) r ON t3.a = r.a AND t3.b >= r.b
            SELECT * FROM t3 ASOF LEFT JOIN (SELECT DISTINCT b FROM t4) r ON t3.b > r.b WHERE r.b IS DISTINCT FROM 1
            SELECT t3.a, r.* FROM (SELECT DISTINCT a FROM t3) t3 ASOF FULL JOIN (SELECT DISTINCT b FROM t4) r ON t3.a <= r.b
            SELECT * FROM t2 FULL JOIN t1 ON t1.a < t2.b - 3
            SELECT * FROM t1 POSITIONAL JOIN t3
            SELECT DISTINCT ON (a) a, b, c, s FROM t3 ORDER BY a, b, c, s
            SELECT a, list(b ORDER BY b), string_agg(DISTINCT s, '' ORDER BY s), median(c), histogram(b), entropy(b) FROM t4 GROUP BY a
            SELECT count(DISTINCT a), count(DISTINCT s), sum(DISTINCT b), avg(c), count(*), count(DISTINCT a + b) FILTER (c > 0) FROM t3
            SELECT count(DISTINCT a), count(*) FROM t0
            SELECT count(DISTINCT 1) FROM t3 WHERE a + b > 99
            SELECT count(*) OVER (PARTITION BY a), row_number() OVER (), * FROM (FROM t3 ORDER BY ALL)
            SELECT a, count(*), median(b) FROM t3 GROUP BY GROUPING SETS ((a), (a), ())
            SELECT a AS x, a AS y, sum(a), grouping(a) FROM t3 GROUP BY ROLLUP (a, a + 0, s)
            SELECT list(b), first(s), last(c) FROM (FROM t3 ORDER BY a, b, c, s)
            SELECT a, list(b) FROM (FROM t4 ORDER BY b DESC) GROUP BY a
            SELECT row_number() OVER (), a, b FROM t3
            SELECT a, dense_rank() OVER (), rank_dense() OVER (PARTITION BY s), percent_rank() OVER (), cume_dist() OVER () FROM t3
            SELECT a, rank(ORDER BY a) OVER (), cume_dist(ORDER BY a) OVER (), dense_rank() OVER (ORDER BY 1) FROM t3
            SELECT rank() OVER (), sum(b) OVER (ROWS UNBOUNDED PRECEDING), count(*) OVER (), a FROM t3
            SELECT a, sum(b) OVER (ORDER BY a RANGE BETWEEN 1 PRECEDING AND 2 FOLLOWING EXCLUDE GROUP) FROM t3
            SELECT a, last_value(b IGNORE NULLS) OVER (PARTITION BY s ORDER BY a, b, c), list(b ORDER BY b) OVER (PARTITION BY a) FROM t3
            SELECT a, (SELECT max(b) FROM t1), (SELECT DISTINCT a FROM t4 WHERE t4.a = t3.a) FROM t3
            SELECT a, a IN (SELECT b FROM t4), b NOT IN (SELECT b FROM t1), a IN (SELECT a FROM t0) FROM t3
            WITH RECURSIVE up(n) AS (SELECT a FROM t1 UNION SELECT n + 1 FROM up JOIN t3 ON n = b) SELECT n, count(*) FROM up GROUP BY n
            WITH RECURSIVE r(k, n) USING KEY (k) AS (SELECT DISTINCT a, 0 FROM t1 UNION SELECT k, n + 1 FROM recurring.r WHERE n < k) FROM r
            SELECT a, (WITH RECURSIVE r(n) AS (SELECT 0 UNION ALL SELECT n + 1 FROM r WHERE n < a) SELECT sum(n) FROM r) FROM t3
            PIVOT t3 ON s IN ('x', 'y') USING sum(b), count(*) GROUP BY a
            PIVOT t3 ON s USING sum(b) GROUP BY a
            WITH w AS (FROM t3 WHERE b > 0) SELECT * FROM (PIVOT w ON s, a % 2 USING max(c) GROUP BY b)
            PIVOT t3 ON a IN (SELECT DISTINCT b FROM t1 ORDER BY b DESC) USING count(*) GROUP BY s
            PIVOT t0 ON s USING sum(b) GROUP BY a
            SELECT * FROM t3 PIVOT (sum(b) FOR s IN ('x', 'X'))
            UNPIVOT t3 ON a, b INTO NAME k VALUE v
            SELECT count(*) FROM (FROM t3 USING SAMPLE 7)
            SELECT count(*) FROM (FROM t3 USING SAMPLE reservoir(50%))
            SELECT count(*) FROM t3 TABLESAMPLE bernoulli(100%)
            SELECT lower(s), count(*) FROM (SELECT s COLLATE nocase AS s FROM t3) GROUP BY s
            SELECT t1.a, t3.b FROM t1 JOIN t3 ON t1.s COLLATE nocase = t3.s
            SELECT a::VARIANT AS v, count(*) FROM t3 GROUP BY v
            SELECT a, EXISTS (SELECT a FROM t2 UNION ALL SELECT lag(b) OVER (ORDER BY c) FROM t3) FROM t1
            SELECT a, NULL AS n FROM t1 UNION ALL BY NAME SELECT s AS n, c FROM t2
            SELECT count(*) FROM t3 WHERE EXISTS (FROM t1) AND NOT EXISTS (FROM t0)
            SELECT count(DISTINCT u), count(*) FROM (SELECT uuid() AS u FROM t3 UNION ALL SELECT uuid() FROM t3)
            DESCRIBE t1
            SELECT column_name, min, max, count FROM (SUMMARIZE t1)
            """;

    private static final String ORDERED = """
            SELECT row_number() OVER (), * FROM (FROM t3 ORDER BY a DESC, b, c, s)
            FROM t3 ORDER BY ALL OFFSET 15
            FROM t3 LIMIT 9 OFFSET 4
            FROM t3 ORDER BY ALL LIMIT 25%
            FROM t3 ORDER BY ALL LIMIT (SELECT count(*) FROM t1)
            SELECT unnest([a, b]) FROM (FROM t3 ORDER BY ALL)
            SELECT lower(s) FROM t3 ORDER BY s COLLATE nocase DESC
            WITH top AS MATERIALIZED (FROM t3 ORDER BY ALL LIMIT 9) (FROM top LIMIT 2) UNION ALL (FROM top OFFSET 7)
            """;

    private static Oracle oracle;

    @BeforeAll
    static void createTables(@TempDir Path folder) throws IOException {
        oracle = new Oracle(folder);
        RandomQuery.createTables(oracle);
    }

    @AfterAll
    static void close() {
        oracle.close();
    }

    @ParameterizedTest
    @ValueSource(longs = {0, 1, 2})
    void allAgreeWithOneProcess(long policy) {
        List<Oracle.Query> queries = Stream.concat(
                        UNORDERED.lines().map(sql -> new Oracle.Query("", sql, false)),
                        ORDERED.lines().map(sql -> new Oracle.Query("", sql, true)))
                .toList();
        int before = oracle.compared();

        assertThat(oracle.differences(queries, Oracle.policy(policy), 3)).isEmpty();
        assertThat(oracle.compared() - before).isEqualTo(queries.size());
    }
}
