package dev.croupier.planner.batch;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.croupier.duckdb.Database;
import dev.croupier.duckdb.Schema;
import dev.croupier.duckdb.Session;
import dev.croupier.duckdb.SqlFailure;
import dev.croupier.duckdb.StreamedTable;
import dev.croupier.duckdb.Vector;
import dev.croupier.shuffle.fetch.ShuffleReader;
import dev.croupier.shuffle.write.ShuffleWriter;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Rows go from DuckDB into batches, and back. */
class BatchTest {
    private static final String MIXED = """
            SELECT i, if(i % 5 = 0, NULL, (hash(i) >> (i % 64))::HUGEINT * (i % 3 - 1)) AS wide, (i % 300 - 150)::SMALLINT AS small,
                   if(i % 7 = 0, NULL, repeat('é', i % 9) || repeat('x', i % 4)) AS text,
                   if(i % 1000 = 1, repeat(md5(i::VARCHAR), 3000), '')::BLOB AS long,
                   if(i % 11 = 0, NULL, [if(j % 4 = 0, NULL, {n: j, s: [repeat('s', j * 5)]}) FOR j IN range(i % 6)]) AS nested,
                   if(i % 2000 = 3, range(5000), []) AS many, map {i % 3: 'a value of more than twelve bytes'} AS entries,
                   if(i % 3 = 0, NULL, [i::VARCHAR || ' is an element', NULL])::VARCHAR[2] AS pair,
                   CASE i % 3 WHEN 0 THEN i::VARIANT WHEN 1 THEN {k: [repeat('v', 20)]}::VARIANT END AS anything,
                   row(i, 'unnamed') AS tuple, NULL AS nothing
            FROM range(5000) t(i)""";

    private final Map<Integer, List<byte[]>> blocks = new HashMap<>();
    private int runs;
    private Database database;
    private Session session;

    @BeforeEach
    void open(@TempDir Path folder) {
        database = new Database(256 << 20, folder, List.of());
        session = database.connect();
    }

    @AfterEach
    void close() {
        session.close();
        database.close();
    }

    @Test
    void theExtremesOfEveryTypeCrossUnchanged() throws IOException {
        assertCrosses("SELECT * FROM test_all_types(use_large_enum = false)", 2, 1 << 20);
    }

    @ParameterizedTest
    @CsvSource({"1, 100000000", "3, 100000000", "3, 100000", "700, 1000000"})
    void eachBucketGetsItsRowsInOrder(int buckets, long memory) throws IOException {
        assertCrosses(MIXED, buckets, memory);
    }

    @Test
    void floatsKeepTheirBits() throws IOException {
        assertCrosses(
                "SELECT x, signbit(x) AS sign FROM unnest(['-0.0', '0', 'nan', '-inf', '5e-324']::DOUBLE[]) t(x)",
                1,
                1000);
    }

    @Test
    void wideRowsAreHeldAndDecodedAFewAtATime() throws IOException {
        String rows = "SELECT repeat('x', 100000) || i AS text FROM range(300) t(i)";
        write(rows, 1, 4 << 20);

        assertThat(runs).isGreaterThan(10);
        try (StreamedTable table = table(session.describe(rows), List.of(0))) {
            List<Integer> sizes = new ArrayList<>();
            session.stream(table.query(), (columns, count) -> sizes.add(count));
            assertThat(sizes).allMatch(size -> size <= 21);
            assertThat(sizes.stream().mapToInt(size -> size).sum()).isEqualTo(300);
        }
    }

    @Test
    void aQueryThatFailsLateDoesNotPassForOneThatEnded() {
        assertThatThrownBy(() ->
                        write("SELECT if(i = 900000, error('late'), i) AS i FROM range(1000000) t(i)", 1, 1 << 20))
                .isInstanceOf(SqlFailure.class)
                .hasMessageContaining("late");
    }

    @Test
    void aFetchThatFailsIsNotTakenForBadData() {
        ShuffleReader.Segments broken = new ShuffleReader.Segments() {
            @Override
            public InputStream next() throws IOException {
                throw new IOException("no server");
            }

            @Override
            public void close() {}
        };
        try (StreamedTable table =
                session.table(session.describe("SELECT 1 AS i"), 1, layouts -> new BatchReader(broken, layouts))) {
            assertThatThrownBy(() -> texts(table.query()))
                    .isInstanceOf(UncheckedIOException.class)
                    .hasMessage("no server");
        }
    }

    private void assertCrosses(String query, int buckets, long memory) throws IOException {
        Schema schema = session.describe(query);
        List<List<String>> rows = texts(query);
        List<List<String>> expected = new ArrayList<>();
        for (int bucket = 0; bucket < buckets; bucket++) {
            for (int row = bucket; row < rows.size(); row += buckets) {
                expected.add(rows.get(row));
            }
        }

        write(query, buckets, memory);

        try (StreamedTable table =
                table(schema, IntStream.range(0, buckets).boxed().toList())) {
            assertThat(session.describe(table.query())).isEqualTo(schema);
            assertThat(texts(table.query())).isNotEmpty().isEqualTo(expected);
        }
    }

    /** Deals the rows to the buckets in turn. */
    private void write(String query, int buckets, long memory) throws IOException {
        BatchWriter writer = new BatchWriter(
                new ShuffleWriter() {
                    @Override
                    public void addSegment(int bucket, InputStream content) throws IOException {
                        blocks.computeIfAbsent(bucket, first -> new ArrayList<>())
                                .add(content.readAllBytes());
                    }

                    @Override
                    public void addRecords(long records, long dataBytes) {
                        runs++;
                    }
                },
                buckets,
                memory);
        int[] dealt = {0};
        session.stream(
                query,
                (List<Vector> columns, int rows) -> writer.add(
                        columns,
                        rows,
                        IntStream.range(0, rows)
                                .map(row -> dealt[0]++ % buckets)
                                .toArray()));
        writer.flush();
    }

    private StreamedTable table(Schema schema, List<Integer> buckets) {
        return session.table(schema, 1, layouts -> {
            Iterator<byte[]> next = buckets.stream()
                    .flatMap(bucket -> blocks.getOrDefault(bucket, List.of()).stream())
                    .iterator();
            return new BatchReader(
                    new ShuffleReader.Segments() {
                        @Override
                        public InputStream next() {
                            return next.hasNext() ? new ByteArrayInputStream(next.next()) : null;
                        }

                        @Override
                        public void close() {}
                    },
                    layouts);
        });
    }

    /** Each value as text, and its hash, which reads the parts of a string that its text does not. */
    private List<List<String>> texts(String query) {
        return session.query("SELECT CAST(COLUMNS(*) AS VARCHAR), hash(COLUMNS(*)) FROM (" + query + ")", row -> {
            List<String> values = new ArrayList<>();
            for (int column = 1; column <= row.getMetaData().getColumnCount(); column++) {
                values.add(row.getString(column));
            }
            return values;
        });
    }
}
