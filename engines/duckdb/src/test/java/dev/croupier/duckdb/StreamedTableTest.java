package dev.croupier.duckdb;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import java.util.List;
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
}
