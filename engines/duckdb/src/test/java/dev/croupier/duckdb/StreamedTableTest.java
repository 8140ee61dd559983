package dev.croupier.duckdb;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import java.util.List;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class StreamedTableTest {
    /** Unguarded, each of these ends the JVM. The last fills memory bit by bit. */
    @ParameterizedTest
    @CsvSource({"BIGINT[], 20000000, count", "BLOB, 40000000, count", "BLOB, 30000, list"})
    void aChunkThatDoesNotFitFailsItsStatement(String type, int size, String aggregate, @TempDir Path folder) {
        StreamedTable.Scan endless = new StreamedTable.Scan() {
            private int chunks;

            @Override
            public int next(List<Vector> columns) {
                if (type.equals("BLOB")) {
                    columns.get(0).keep(new byte[size * (1 + chunks++ % 5)], 0);
                } else {
                    columns.get(0).resizeList(size, new VectorLayout.Fixed(Long.BYTES));
                }
                return 1;
            }

            @Override
            public void close() {}
        };
        try (Database database = new Database(32 << 20, folder, List.of());
                Session session = database.connect();
                StreamedTable table =
                        session.table(new Schema(List.of(new Column("c", type))), 1, layouts -> endless)) {
            assertThatThrownBy(() -> session.execute("SELECT " + aggregate + "(c) FROM (" + table.query() + ")"))
                    .isInstanceOfSatisfying(
                            SqlFailure.class,
                            failure -> assertThat(failure.kind()).isEqualTo(SqlFailure.Kind.OUT_OF_MEMORY));
        }
    }

    /** Query 7 of TPC-H as the planner writes it. To join by the nation first would give a row for every pair in one. */
    @Test
    void joinsRunInTheOrderOfTheirStatement(@TempDir Path folder) {
        Schema pairs = new Schema(List.of(new Column("a", "BIGINT"), new Column("b", "BIGINT")));
        Function<List<VectorLayout>, StreamedTable.Scan> unread = layouts -> {
            throw new AssertionError("it is only explained");
        };
        try (Database database = new Database(32 << 20, folder, List.of());
                Session session = database.connect();
                StreamedTable customers = session.table(pairs, 1_500_000, unread);
                StreamedTable orders = session.table(pairs, 2_300_000, unread);
                StreamedTable items = session.table(pairs, 230_000, unread)) {
            database.keepProjections(true);
            String plan = session.query(
                            """
                    EXPLAIN (FORMAT json) SELECT count(*) FROM (SELECT a AS customer, b AS home FROM (%s))
                    JOIN (SELECT buyer, nation FROM (SELECT a AS placed, b AS buyer FROM (%s))
                          JOIN (SELECT a AS item, b AS nation FROM (%s)) ON item = placed)
                    ON buyer = customer AND home = nation""".formatted(customers.query(), orders.query(), items.query()), row -> row.getString(2))
                    .get(0);
            assertThat(plan).containsPattern("\"Conditions\": \"(item = placed|placed = item)\"");
        }
    }
}
