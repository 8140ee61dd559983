package dev.croupier.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.croupier.benchmarks.Job.Program;
import dev.croupier.benchmarks.Job.Query;
import io.trino.tpch.TpchTable;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Every job that is timed on this machine. */
final class Jobs {
    static final List<Job> BASICS = List.of(
            new Query(
                    "wordcount",
                    "Word count",
                    Output.CSV,
                    "SELECT word, count(*) AS total FROM (SELECT explode(split(value, ' ')) AS word FROM words)"
                            + " GROUP BY word",
                    "SELECT word, count(*) AS total FROM (SELECT unnest(string_split(line, ' ')) AS word FROM words)"
                            + " GROUP BY word"),
            new Query("group", "Group", Output.PARQUET, """
                    SELECT l_orderkey, count(*) AS items, sum(l_quantity) AS quantity, sum(l_extendedprice) AS price
                    FROM lineitem GROUP BY l_orderkey"""),
            new Query("join", "Join", Output.PARQUET, """
                    SELECT o_orderdate, count(*) AS items, sum(l_extendedprice * (1 - l_discount)) AS revenue
                    FROM lineitem JOIN orders ON l_orderkey = o_orderkey GROUP BY o_orderdate"""),
            new Query(
                    "sort",
                    "Sort",
                    Output.SORTED_PARQUET,
                    "SELECT * FROM lineitem ORDER BY l_shipdate, l_orderkey, l_linenumber"));

    static final List<Job> TPCH =
            IntStream.rangeClosed(1, 22).mapToObj(Jobs::tpch).toList();

    static final Job EVEN_JOIN = salesJoin("even", "Even join");
    static final Job SKEWED_JOIN = salesJoin("skewed", "Skewed join");

    static final List<Job> PROGRAMS = List.of(
            new Program("rdd-wordcount", "Java word count", Output.LINES, List.of("words"), RddWordCount.OnSpark::run),
            new Program("rdd-sort", "Java sortByKey", Output.SORTED_LINES, List.of("records"), RddSort.OnSpark::run));

    private Jobs() {}

    static Job named(String name) {
        return Stream.of(BASICS, TPCH, List.of(EVEN_JOIN, SKEWED_JOIN), PROGRAMS)
                .flatMap(List::stream)
                .filter(job -> job.name().equals(name))
                .findFirst()
                .orElseThrow();
    }

    private static Job salesJoin(String kind, String title) {
        return new Query(kind + "-join", title, Output.PARQUET, """
                SELECT country, count(*) AS sales, sum(amount * (1 - discount)) AS revenue
                FROM %s_sales JOIN buyers USING (buyer_id) GROUP BY country""".formatted(kind));
    }

    /** The generator's SQL, with Trino's decimal constants and query 15's view put so that both peers take them. */
    private static Job tpch(int number) {
        try (InputStream in = requireNonNull(TpchTable.class.getResourceAsStream("queries/q" + number + ".sql"))) {
            String sql = new String(in.readAllBytes(), UTF_8)
                    .replaceAll("--.*\n", "")
                    .replaceAll("decimal '([\\d.]+)'", "$1")
                    .replaceFirst("CREATE OR REPLACE VIEW (\\w+) AS([^;]+);", "WITH $1 AS ($2)")
                    .replace(";", "");
            return new Query("tpch/q%02d".formatted(number), "Query " + number, Output.FEW_ROWS, sql);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
