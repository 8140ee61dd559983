package dev.croupier.benchmarks;

import io.trino.tpch.TpchTable;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.stream.Stream;

/** Generates the tables that jobs read, each once: a table's folder appears only when it is whole. */
record Datasets(Settings settings) {
    static final int COPIES = 10;
    static final List<String> TABLES = Stream.concat(
                    TpchTable.getTables().stream().map(TpchTable::getTableName),
                    Stream.of(
                            "words",
                            "records",
                            "buyers",
                            "even_sales",
                            "skewed_sales",
                            "lineitem_csv",
                            "lineitem_json"))
            .toList();

    private static final long WORD_BYTES = 300_000_000;
    private static final long RECORD_BYTES = 1_000_000_000;
    private static final long BUYERS = 8_000_000;
    private static final long SALES = 16_000_000;

    /** The rows of lineitem that take 700 MB in each format. */
    private static final long CSV_ROWS = 5_440_000;

    private static final long JSON_ROWS = 1_920_000;

    private interface Generator {
        void write(DuckDb duckDb, String table, Path folder) throws IOException, SQLException;
    }

    static boolean isText(String table) {
        return table.equals("words") || table.equals("records");
    }

    /** How DuckDB reads a table, with its own defaults. */
    static String inDuckDb(Path folder) {
        String table = String.valueOf(folder.getFileName());
        return isText(table)
                ? DuckDb.lines(folder)
                : table.startsWith("lineitem_")
                        ? DuckDb.literal(folder.resolve(table.endsWith("csv") ? "*.csv" : "*.jsonl"))
                        : DuckDb.parquet(folder);
    }

    /** A folder that holds the tables of these jobs. */
    Path tables(List<BenchmarkJob> jobs) throws IOException, SQLException {
        return provide(folder(""), jobs, this::generate);
    }

    /** As {@link #tables}, for TPC-DS, some of whose tables have the names of others. */
    Path tpcds(List<BenchmarkJob> jobs) throws IOException, SQLException {
        return provide(folder("-tpcds"), jobs, (duckDb, table, folder) -> {
            Path text = folder.resolve("generated");
            writePart(duckDb, TpcdsData.load(table, settings.scale(), text), folder, 0);
            Files.delete(text);
        });
    }

    /** As {@link #tables}, with ten copies of each. Each copy of an order has a key of its own. */
    Path tenfold(List<BenchmarkJob> jobs) throws IOException, SQLException {
        Path originals = tables(jobs);
        return provide(folder("-tenfold"), jobs, (duckDb, table, folder) -> {
            for (int copy = 0; copy < COPIES; copy++) {
                if (isText(table)) {
                    Files.copy(originals.resolve(table).resolve("part-0.txt"), folder.resolve("part-" + copy + ".txt"));
                } else {
                    String query = "SELECT * REPLACE (%1$s + %2$s * (SELECT max(%1$s) FROM %3$s) AS %1$s) FROM %3$s"
                            .formatted(table.charAt(0) + "_orderkey", copy, DuckDb.parquet(originals.resolve(table)));
                    writePart(duckDb, query, folder, copy);
                }
            }
        });
    }

    private Path folder(String suffix) {
        String scale = BigDecimal.valueOf(settings.scale()).stripTrailingZeros().toPlainString();
        return settings.data().resolve("scale-" + scale + suffix);
    }

    private static Path provide(Path tables, List<BenchmarkJob> jobs, Generator generator)
            throws IOException, SQLException {
        for (String table :
                jobs.stream().flatMap(job -> job.tables().stream()).distinct().toList()) {
            if (!Files.exists(tables.resolve(table))) {
                System.err.println("Generating " + tables.resolve(table));
                Path unfinished = Folders.empty(tables.resolve("_unfinished"));
                try (DuckDb duckDb = new DuckDb()) {
                    generator.write(duckDb, table, unfinished);
                }
                Files.move(unfinished, tables.resolve(table));
            }
            Folders.readThrough(tables.resolve(table));
        }
        return tables;
    }

    private void generate(DuckDb duckDb, String table, Path folder) throws IOException, SQLException {
        switch (table) {
            case "words" -> SeededText.writeWords(folder.resolve("part-0.txt"), scaled(WORD_BYTES));
            case "records" -> SeededText.writeRecords(folder.resolve("part-0.txt"), scaled(RECORD_BYTES));
            case "lineitem_csv" -> writeLineItems(duckDb, CSV_ROWS, folder.resolve("lineitem.csv"));
            case "lineitem_json" -> writeLineItems(duckDb, JSON_ROWS, folder.resolve("lineitem.jsonl"));
            case "buyers" -> writePart(duckDb, buyers(), folder, 0);
            case "even_sales" -> writePart(duckDb, sales("false"), folder, 0);
            case "skewed_sales" -> writePart(duckDb, sales("range % 2 = 0"), folder, 0);
            default -> writePart(duckDb, TpchData.load(duckDb, TpchTable.getTable(table), settings.scale()), folder, 0);
        }
    }

    private void writeLineItems(DuckDb duckDb, long rows, Path file) throws SQLException {
        String all = TpchData.load(duckDb, TpchTable.LINE_ITEM, settings.scale());
        duckDb.execute("COPY (" + all + " LIMIT " + scaled(rows) + ") TO " + DuckDb.literal(file));
    }

    /** The keys are scattered over 63 bits, so they do not compress. */
    private String buyers() {
        return """
                SELECT (hash(range) >> 1)::BIGINT AS buyer_id,
                       (hash(range || 'country') %% 200)::INTEGER AS country,
                       (hash(range || 'discount') %% 30 / 100)::DECIMAL(15,2) AS discount
                FROM range(%s)""".formatted(scaled(BUYERS));
    }

    /** Each sale has one buyer: the first if the condition holds, and otherwise any. */
    private String sales(String onHotKey) {
        return """
                SELECT (hash(if(%s, 0, hash(range || 'buyer') %% %s)::BIGINT) >> 1)::BIGINT AS buyer_id,
                       (hash(range || 'amount') %% 1000000 / 100)::DECIMAL(15,2) AS amount
                FROM range(%s)""".formatted(onHotKey, scaled(BUYERS), scaled(SALES));
    }

    private long scaled(long size) {
        return Math.round(size * settings.scale());
    }

    private static void writePart(DuckDb duckDb, String query, Path folder, int part) throws SQLException {
        duckDb.execute("COPY (" + query + ") TO " + DuckDb.literal(folder.resolve("part-" + part + ".parquet")));
    }
}
