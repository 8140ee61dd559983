package dev.croupier.sql.differential;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.croupier.duckdb.Session;
import dev.croupier.duckdb.Sql;
import io.trino.tpcds.Results;
import io.trino.tpcds.column.ColumnType;
import io.trino.tpch.TpchTable;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;

/** The tables and the query texts of TPC-H and TPC-DS, from their packages. */
public final class TpcTables {
    private static final Set<Integer> TPCDS_IN_TWO_PARTS = Set.of(14, 23, 24, 39);

    private TpcTables() {}

    /** Creates the tables in a session that may use the folder, and returns their names. */
    public static List<String> createTpcds(double scale, Session session, Path folder) throws IOException {
        List<String> names = new ArrayList<>();
        for (io.trino.tpcds.Table table : io.trino.tpcds.Table.getBaseTables()) {
            Results results = Results.constructResults(
                    table,
                    io.trino.tpcds.Session.getDefaultSession().withScale(scale).withTable(table));
            Stream<String> lines = StreamSupport.stream(results.spliterator(), false)
                    .filter(rows -> !rows.isEmpty())
                    .map(rows -> rows.get(0).stream()
                            .map(value -> requireNonNullElse(value, ""))
                            .collect(joining("|")));
            create(
                    table.getName(),
                    Sql.list(
                            List.of(table.getColumns()),
                            column -> column.getName() + ": '" + type(column.getType()) + "'"),
                    lines,
                    session,
                    folder);
            names.add(table.getName());
        }
        return names;
    }

    static List<String> createTpch(double scale, Session session, Path folder) throws IOException {
        for (TpchTable<?> table : TpchTable.getTables()) {
            Stream<String> lines = StreamSupport.stream(
                            table.createGenerator(scale, 1, 1).spliterator(), false)
                    .map(entity -> entity.toLine().replaceFirst("\\|$", ""));
            String columns = Sql.list(
                    table.getColumns(),
                    column -> column.getColumnName() + ": '"
                            + column.getType()
                                    .getBase()
                                    .name()
                                    .replace("IDENTIFIER", "BIGINT")
                                    .replace("DOUBLE", "DECIMAL(15,2)")
                            + "'");
            create(table.getTableName(), columns, lines, session, folder);
        }
        return TpchTable.getTables().stream().map(TpchTable::getTableName).toList();
    }

    static List<String> tpcdsNames() {
        return IntStream.rangeClosed(1, 99)
                .boxed()
                .flatMap(number -> (TPCDS_IN_TWO_PARTS.contains(number) ? Stream.of("a", "b") : Stream.of(""))
                        .map(part -> "tpcds/q" + number + part))
                .toList();
    }

    /** The text of a query such as {@code tpcds/q14a}, in DuckDB's quotes and with the generator's names. */
    public static String text(String name) {
        try (InputStream in = TpcTables.class.getResourceAsStream("/" + name + ".sql")) {
            return new String(in.readAllBytes(), UTF_8)
                    .replace('`', '"')
                    .replaceAll("\\bc_last_review_date\\b", "c_last_review_date_sk")
                    .replaceAll("\\) at,", ") \"at\",")
                    .replace(";", "");
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static void create(String name, String columns, Stream<String> lines, Session session, Path folder)
            throws IOException {
        Path file = Files.write(folder.resolve("lines"), lines.toList());
        session.execute(
                "CREATE TABLE %s AS FROM read_csv(%s, delim = '|', quote = '', header = false, auto_detect = false, columns = {%s})"
                        .formatted(name, Sql.literal(file.toString()), columns));
    }

    private static String type(ColumnType type) {
        return switch (type.getBase()) {
            case IDENTIFIER -> "BIGINT";
            case CHAR -> "VARCHAR";
            case DECIMAL ->
                "DECIMAL(" + type.getPrecision().orElseThrow() + ", "
                        + type.getScale().orElseThrow() + ")";
            default -> type.getBase().name();
        };
    }
}
