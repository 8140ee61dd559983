package dev.croupier.benchmarks;

import java.nio.file.Path;
import java.sql.SQLException;

/** What a job writes, and so how its answer is read. A large one is read as a count and a sum of the rows' hashes. */
enum OutputKind {
    /** Parquet in a set order, small enough to compare value by value. */
    FEW_ROWS,
    /**
     * As {@link #FEW_ROWS}, in an order that may have ties. Spark puts NULL first and so keeps other rows under a limit,
     * which leaves only their number to compare.
     */
    TOP_ROWS,
    PARQUET,
    /** With no ties, so that each row has one right position. */
    SORTED_PARQUET,
    /** With a header in each part. */
    CSV,
    LINES,
    /** Lines of {@code (key,value)}, in which those of one key may come in any order. */
    SORTED_LINES;

    Answer read(DuckDb duckDb, Path folder) throws SQLException {
        return new Answer(duckDb.rows(query(folder)));
    }

    private String query(Path folder) {
        String parts = DuckDb.literal(folder.resolve("part-*"));
        return switch (this) {
            case FEW_ROWS -> "FROM " + DuckDb.parquet(folder);
            case TOP_ROWS -> "FROM " + DuckDb.parquet(folder) + " ORDER BY ALL";
            case PARQUET -> checksum(DuckDb.parquet(folder));
            case SORTED_PARQUET -> checksum("""
                    (SELECT (first_row + file_row_number)::BIGINT, parts.* EXCLUDE (filename, file_row_number)
                     FROM read_parquet(%1$s, filename = true, file_row_number = true) AS parts
                     JOIN (SELECT file_name, sum(num_rows) OVER (ORDER BY file_name) - num_rows AS first_row
                           FROM parquet_file_metadata(%1$s)) ON filename = file_name)""".formatted(parts));
            case CSV -> checksum("read_csv(" + parts + ", header = true, delim = ',', all_varchar = true)");
            case LINES -> checksum(DuckDb.lines(folder));
            case SORTED_LINES -> """
                    SELECT count(*), sum(hash(line)), sum(hash(hash(place, split_part(line, ',', 1))))
                    FROM (SELECT line, row_number() OVER () AS place FROM %s)""".formatted(DuckDb.lines(folder));
        };
    }

    /** The outer hash mixes the columns, so that values that change rows change the sum. */
    private static String checksum(String rows) {
        return "SELECT count(*), sum(hash(hash(*COLUMNS(*)))) FROM " + rows;
    }
}
