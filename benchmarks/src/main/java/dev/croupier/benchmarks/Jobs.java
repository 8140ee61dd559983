package dev.croupier.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.croupier.benchmarks.BenchmarkJob.Program;
import dev.croupier.benchmarks.BenchmarkJob.Query;
import io.trino.tpch.TpchTable;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Every job that is timed on this machine. */
final class Jobs {
    static final List<BenchmarkJob> BASICS = List.of(
            new Query(
                    "wordcount",
                    "Word count",
                    OutputKind.CSV,
                    "SELECT word, count(*) AS total FROM (SELECT explode(split(value, ' ')) AS word FROM words)"
                            + " GROUP BY word",
                    "SELECT word, count(*) AS total FROM (SELECT unnest(string_split(line, ' ')) AS word FROM words)"
                            + " GROUP BY word"),
            new Query("group", "Group", OutputKind.PARQUET, """
                    SELECT l_orderkey, count(*) AS items, sum(l_quantity) AS quantity, sum(l_extendedprice) AS price
                    FROM lineitem GROUP BY l_orderkey"""),
            new Query("join", "Join", OutputKind.PARQUET, """
                    SELECT o_orderdate, count(*) AS items, sum(l_extendedprice * (1 - l_discount)) AS revenue
                    FROM lineitem JOIN orders ON l_orderkey = o_orderkey GROUP BY o_orderdate"""),
            new Query(
                    "sort",
                    "Sort",
                    OutputKind.SORTED_PARQUET,
                    "SELECT * FROM lineitem ORDER BY l_shipdate, l_orderkey, l_linenumber"));

    static final List<BenchmarkJob> TPCH =
            IntStream.rangeClosed(1, 22).mapToObj(Jobs::tpch).toList();

    static final List<BenchmarkJob> TPCDS = IntStream.rangeClosed(1, 99)
            .boxed()
            .flatMap(number -> (List.of(14, 23, 24, 39).contains(number) ? Stream.of("a", "b") : Stream.of(""))
                    .map(part -> tpcds(number + part)))
            .toList();

    static final List<BenchmarkJob> SCANS =
            Stream.concat(scans("csv", "CSV"), scans("json", "JSON Lines")).toList();

    static final BenchmarkJob EVEN_JOIN = salesJoin("even", "Even join");
    static final BenchmarkJob SKEWED_JOIN = salesJoin("skewed", "Skewed join");

    static final List<BenchmarkJob> PROGRAMS = List.of(
            new Program(
                    "rdd-wordcount", "Java word count", OutputKind.LINES, List.of("words"), RddWordCount.OnSpark::run),
            new Program(
                    "rdd-sort", "Java sortByKey", OutputKind.SORTED_LINES, List.of("records"), RddSort.OnSpark::run));

    private Jobs() {}

    static BenchmarkJob named(String name) {
        return Stream.of(BASICS, TPCH, TPCDS, List.of(EVEN_JOIN, SKEWED_JOIN), PROGRAMS)
                .flatMap(List::stream)
                .filter(job -> job.name().equals(name))
                .findFirst()
                .orElseThrow();
    }

    private static Stream<BenchmarkJob> scans(String format, String title) {
        return Stream.of(
                new Query(
                        "scan/" + format + "-some",
                        "700 MB of " + title + ", 6 of 16 columns",
                        OutputKind.FEW_ROWS,
                        """
        SELECT l_shipmode, max(l_orderkey) AS last_order, sum(l_quantity) AS quantity,
               sum(l_extendedprice * (1 - l_discount)) AS revenue, max(l_shipdate) AS last_day
        FROM lineitem_%s GROUP BY l_shipmode ORDER BY l_shipmode""".formatted(format)),
                new Query(
                        "scan/" + format + "-all",
                        "700 MB of " + title + ", every column",
                        OutputKind.FEW_ROWS,
                        "SELECT max(COLUMNS(*)) FROM lineitem_" + format));
    }

    private static BenchmarkJob salesJoin(String kind, String title) {
        return new Query(kind + "-join", title, OutputKind.PARQUET, """
                SELECT country, count(*) AS sales, sum(amount * (1 - discount)) AS revenue
                FROM %s_sales JOIN buyers USING (buyer_id) GROUP BY country""".formatted(kind));
    }

    /** The generator's SQL, with Trino's decimal constants and query 15's view put so that all peers take them. */
    private static BenchmarkJob tpch(int number) {
        String sql = text(TpchTable.class, "queries/q" + number + ".sql")
                .replaceAll("--.*\n", "")
                .replaceAll("decimal '([\\d.]+)'", "$1")
                .replaceFirst("CREATE OR REPLACE VIEW (\\w+) AS([^;]+);", "WITH $1 AS ($2)")
                .replace(";", "");
        return new Query("tpch/q%02d".formatted(number), "Query " + number, OutputKind.FEW_ROWS, sql);
    }

    /** Spark's text, with the generator's name for one column, and for DuckDB in its own quotes. */
    private static BenchmarkJob tpcds(String number) {
        String sql = text(Jobs.class, "/tpcds/q" + number + ".sql")
                .replaceAll("--.*\n", "")
                .replaceAll("\\bc_last_review_date\\b", "c_last_review_date_sk")
                .replace(") at,", ") `at`,");
        return new Query("tpcds/q" + number, "TPC-DS " + number, OutputKind.TOP_ROWS, sql, sql.replace('`', '"'));
    }

    private static String text(Class<?> beside, String resource) {
        try (InputStream in = requireNonNull(beside.getResourceAsStream(resource))) {
            return new String(in.readAllBytes(), UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
