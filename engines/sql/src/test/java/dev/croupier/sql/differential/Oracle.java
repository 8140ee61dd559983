package dev.croupier.sql.differential;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.croupier.crd.DriverSpec;
import dev.croupier.duckdb.Database;
import dev.croupier.duckdb.Session;
import dev.croupier.duckdb.Sql;
import dev.croupier.duckdb.SqlFailure;
import dev.croupier.lineage.InlineRuntime;
import dev.croupier.planner.exchange.Choice;
import dev.croupier.planner.exchange.Policy;
import dev.croupier.sql.ForcedPolicy;
import dev.croupier.sql.JobSpecs;
import dev.croupier.sql.StepsProgram;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Holds queries over a folder of Parquet tables to what one DuckDB gives for the same files. */
final class Oracle implements AutoCloseable {
    /** Each takes two of a job's steps. Sharing a job saves opening its tables for every query. */
    private static final int QUERIES_IN_A_JOB = 50;

    /** Without its optimizer, DuckDB can spend hours on the cross product of a rare query. */
    private static final int MOST_SECONDS = 60;

    private static final int MOST_ROWS = 10_000;
    private static final Pattern TABLE_END = Pattern.compile("(?<=\\+\n)(?=\\+)");
    private static final Pattern FRACTION = Pattern.compile("-?\\d+\\.\\d+(e[-+]\\d+)?");
    private static final ObjectMapper JSON = new ObjectMapper();

    /** A query, and whether the order of its rows is defined. */
    record Query(String name, String sql, boolean ordered) {}

    private final Path folder;
    private final Path data;
    private final Database database;
    private final Session session;
    private final List<Map<String, Object>> tables = new ArrayList<>();
    private int runs;
    private int compared;
    private int withRows;

    Oracle(Path folder) throws IOException {
        this(folder, "");
    }

    /** For tiny tables. A fault of the optimizer, which tasks do use, then cannot hide by being on both sides. */
    static Oracle withoutOptimizer(Path folder) throws IOException {
        return new Oracle(folder, "SET GLOBAL enable_optimizer = false;");
    }

    private Oracle(Path folder, String settings) throws IOException {
        this.folder = folder;
        data = Files.createDirectories(folder.resolve("data"));
        database = new Database(2L << 30, folder, List.of(), settings);
        session = database.connect();
    }

    /** In turn: as jobs run, every choice forced on, every choice forced off, and twice a random mix. */
    static Policy policy(long seed) {
        if (seed % 5 == 0) {
            return Policy.STANDARD;
        }
        SplittableRandom random = new SplittableRandom(seed);
        Map<Choice, Boolean> forced = new EnumMap<>(Choice.class);
        for (Choice choice : Choice.values()) {
            forced.put(choice, seed % 5 == 1 || (seed % 5 > 2 && random.nextBoolean()));
        }
        return new ForcedPolicy(1, forced);
    }

    Session session() {
        return session;
    }

    /** Makes a table of the session one of the jobs too, in so many files and partitions. */
    void share(String table, int files) throws IOException {
        Path target = Files.createDirectory(data.resolve(table));
        for (int file = 0; file < files; file++) {
            session.execute("COPY (FROM %1$s WHERE rowid * %2$d // (SELECT count(*) FROM %1$s) = %3$d) TO %4$s"
                    .formatted(
                            table,
                            files,
                            file,
                            Sql.literal(target.resolve(file + ".parquet").toString())));
        }
        tables.add(Map.of("name", table, "path", "data/" + table, "minPartitions", files));
    }

    /** How many queries have been compared. Those that DuckDB refuses, or does not finish, are not. */
    int compared() {
        return compared;
    }

    /** How many of those gave a row. */
    int withRows() {
        return withRows;
    }

    /** Says what is wrong with each query that fails or differs. */
    List<String> differences(List<Query> queries, Policy policy, int slots) {
        Map<Query, List<List<String>>> expected = new LinkedHashMap<>();
        for (Query given : queries) {
            Optional<List<List<String>>> rows = expected(given);
            Query query = rows.filter(all -> all.size() == MOST_ROWS).isPresent() ? summed(given) : given;
            (query.equals(given) ? rows : expected(query)).ifPresent(all -> expected.put(query, all));
        }
        compared += expected.size();
        withRows +=
                (int) expected.values().stream().filter(rows -> !rows.isEmpty()).count();
        List<Query> valid = List.copyOf(expected.keySet());
        List<String> differences = new ArrayList<>();
        for (int first = 0; first < valid.size(); first += QUERIES_IN_A_JOB) {
            compare(
                    valid.subList(first, Math.min(valid.size(), first + QUERIES_IN_A_JOB)),
                    expected,
                    policy,
                    slots,
                    differences);
        }
        return differences;
    }

    @Override
    public void close() {
        session.close();
        database.close();
    }

    /** For more rows than can be shown. */
    private static Query summed(Query query) {
        return new Query(
                query.name(), "SELECT count(*), sum(hash(whole::VARCHAR)) FROM (" + query.sql() + "\n) whole", true);
    }

    private Optional<List<List<String>>> expected(Query query) {
        CompletableFuture<Void> limit = CompletableFuture.runAsync(
                session::cancel, CompletableFuture.delayedExecutor(MOST_SECONDS, TimeUnit.SECONDS));
        try {
            List<List<String>> rows = session.query(
                    "SELECT coalesce(CAST(COLUMNS(*) AS VARCHAR), 'NULL') FROM (" + query.sql() + "\n) LIMIT "
                            + MOST_ROWS,
                    row -> {
                        List<String> values = new ArrayList<>();
                        for (int i = 1; i <= row.getMetaData().getColumnCount(); i++) {
                            String value = row.getString(i);
                            values.add((value.length() > 200 ? value.substring(0, 200) + "..." : value).strip());
                        }
                        return values;
                    });
            return Optional.of(rows);
        } catch (SqlFailure refused) {
            return Optional.empty();
        } finally {
            limit.cancel(false);
        }
    }

    private void compare(
            List<Query> queries,
            Map<Query, List<List<String>>> expected,
            Policy policy,
            int slots,
            List<String> differences) {
        List<String> printed;
        try {
            printed = List.of(TABLE_END.split(run(queries, policy, slots)));
        } catch (RuntimeException | StackOverflowError e) {
            if (queries.size() == 1) {
                differences.add(queries.get(0) + "\n" + policy + "\n" + e + " at "
                        + List.of(e.getStackTrace()).subList(0, 3));
            } else {
                queries.forEach(query -> compare(List.of(query), expected, policy, slots, differences));
            }
            return;
        }
        for (int i = 0; i < queries.size(); i++) {
            Query query = queries.get(i);
            List<List<String>> got = arranged(
                    query,
                    printed.get(i)
                            .lines()
                            .filter(line -> line.startsWith("|"))
                            .skip(1)
                            .map(line -> Stream.of(
                                            line.substring(2, line.length() - 2).split(" \\| ", -1))
                                    .map(String::strip)
                                    .toList())
                            .toList());
            List<List<String>> wanted = arranged(query, expected.get(query));
            int row = 0;
            while (row < Math.min(got.size(), wanted.size()) && agree(got.get(row), wanted.get(row))) {
                row++;
            }
            if (row < Math.max(got.size(), wanted.size())) {
                differences.add("%s\n%s\n%d rows for %d, and from row %d %s for %s"
                        .formatted(
                                query,
                                policy,
                                got.size(),
                                wanted.size(),
                                row,
                                got.stream().skip(row).limit(2).toList(),
                                wanted.stream().skip(row).limit(2).toList()));
            }
        }
    }

    private String run(List<Query> queries, Policy policy, int slots) {
        List<Map<String, Object>> steps = queries.stream()
                .<Map<String, Object>>flatMap(query -> Stream.of(Map.of("sql", query.sql()), Map.of("show", MOST_ROWS)))
                .toList();
        DriverSpec spec = JobSpecs.of(
                JSON.valueToTree(Map.of("tables", tables, "steps", steps)).toString(), Map.of());
        ByteArrayOutputStream printed = new ByteArrayOutputStream();
        try (InlineRuntime runtime =
                new InlineRuntime(folder.resolve("run" + runs++), Map.of("data", data)).withTaskSlots(slots)) {
            StepsProgram.run(spec, runtime.environment(), runtime, new PrintStream(printed, true, UTF_8), policy);
        }
        return printed.toString(UTF_8);
    }

    private static List<List<String>> arranged(Query query, List<List<String>> rows) {
        return query.ordered()
                ? rows
                : rows.stream()
                        .map(row -> Map.entry(sortKey(row), row))
                        .sorted(Map.Entry.comparingByKey())
                        .map(Map.Entry::getValue)
                        .toList();
    }

    private static String sortKey(List<String> row) {
        return row.stream()
                .map(value -> isFraction(value) ? "%.5e".formatted(Double.parseDouble(value) + 0.0) : value)
                .toList()
                .toString();
    }

    /** Sums of doubles differ in their last digits with the order of their terms. */
    private static boolean agree(List<String> got, List<String> wanted) {
        return got.size() == wanted.size()
                && IntStream.range(0, got.size())
                        .allMatch(i -> got.get(i).equals(wanted.get(i))
                                || (isFraction(got.get(i))
                                        && isFraction(wanted.get(i))
                                        && Math.abs(Double.parseDouble(got.get(i)) - Double.parseDouble(wanted.get(i)))
                                                <= 1e-12 * Math.max(1, Math.abs(Double.parseDouble(wanted.get(i))))));
    }

    private static boolean isFraction(String value) {
        return FRACTION.matcher(value).matches();
    }
}
