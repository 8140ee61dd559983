package dev.croupier.benchmarks;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;

/** Word count as one DuckDB query, in the folder that it is given: the floor, with no shuffle and no scheduler. */
public final class DuckDbWordCount {
    private DuckDbWordCount() {}

    public static void main(String[] args) throws IOException, SQLException {
        Files.createDirectory(Path.of(args[0], "counts"));
        try (Connection connection = DriverManager.getConnection("jdbc:duckdb:");
                Statement statement = connection.createStatement()) {
            statement.execute("SET threads = " + Peer.CORES);
            statement.execute("""
                    COPY (SELECT word, count(*) AS total
                          FROM (SELECT unnest(string_split(line, ' ')) AS word
                                FROM read_csv('%1$s/words.txt', columns = {line: 'VARCHAR'}, auto_detect = false))
                          GROUP BY word)
                    TO '%1$s/counts/part-0.csv'
                    """.formatted(args[0].replace("'", "''")));
        }
    }
}
