package dev.croupier.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import dev.croupier.crd.ShuffleJobStatus;
import io.fabric8.kubernetes.api.model.ContainerStatus;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import software.amazon.awssdk.core.sync.RequestBody;

/** Jobs from S3 to S3 in small pods, checked by a DuckDB outside the cluster. */
class S3Test {
    /** With {@code -DfullSize} the input is three times the memory of two executors, and otherwise more than that of one. */
    private static final boolean FULL_SIZE = Boolean.getBoolean("fullSize");

    private static final String SMALL_PODS =
            "executors: {max: %d, memory: 512Mi}\ndriver: {memory: 512Mi}\nshuffle: {volumes: %<d}\n"
                    .formatted(FULL_SIZE ? 2 : 1);
    private static final long LEAST_INPUT = (FULL_SIZE ? 6 : 1) * (512L << 20);

    private static final int ORDER_FILES = FULL_SIZE ? 16 : 3;
    private static final int ORDERS_PER_FILE = 1_000_000;
    private static final int CUSTOMERS = FULL_SIZE ? 4_000_000 : 1_000_000;

    /** Hashes, so that the data is as large in a file as in memory. */
    private static final String PAYLOAD = IntStream.range(0, 20)
            .mapToObj(n -> "hash(id * 20 + " + n + ") AS p" + n)
            .collect(Collectors.joining(", "));

    private static final String DIGEST =
            "bit_xor(hash(id, customer, name, note, amount, *COLUMNS('^p[0-9]+$')) >> 1)::BIGINT";

    @RegisterExtension
    final Sandbox sandbox = new Sandbox();

    @AutoClose
    final Bucket bucket = new Bucket();

    @Test
    @Tag("extended")
    void aJoinAndASortOfMoreThanTheExecutorsMemory(@TempDir Path folder) throws SQLException, IOException {
        Path file = folder.resolve("file.parquet");
        try (Connection connection = DriverManager.getConnection("jdbc:duckdb:");
                Statement duck = connection.createStatement()) {
            duck.execute("CREATE TABLE customers AS SELECT range AS customer, md5(range::VARCHAR) AS name FROM range("
                    + CUSTOMERS + ")");
            long inputBytes = upload(duck, "FROM customers", file, "customers/all.parquet");
            long expectedDigest = 0;
            for (long index = 0; index < ORDER_FILES; index++) {
                String orders =
                        "SELECT id, (hash(id) %% %d)::BIGINT AS customer, (hash(-id) >> 1)::BIGINT AS amount, md5(id::VARCHAR) AS note, %s FROM range(%d, %d) AS ids(id)"
                                .formatted(CUSTOMERS, PAYLOAD, index * ORDERS_PER_FILE, (index + 1) * ORDERS_PER_FILE);
                inputBytes += upload(duck, orders, file, "orders/" + index + ".parquet");
                expectedDigest ^=
                        number(duck, "SELECT " + DIGEST + " FROM '" + file + "' JOIN customers USING (customer)");
            }
            assertThat(inputBytes).isGreaterThan(LEAST_INPUT);

            SubmittedJob job = sandbox.submit("large", bucket.settings() + SMALL_PODS + """
                    steps:
                      - {name: customers, read: {path: 's3://${bucket}/customers'}}
                      - read: {path: 's3://${bucket}/orders'}
                      - join: {with: customers, using: [customer]}
                      - sort: {by: [amount]}
                      - write: {path: 's3://${bucket}/sorted'}
                    """);
            ShuffleJobStatus status = job.awaitComplete(Duration.ofMinutes(15));
            job.awaitOnlyTheDriverLeft();

            assertThat(status.stages())
                    .allMatch(stage -> stage.tasks().attempts() <= stage.tasks().total());
            assertThat(job.history())
                    .flatMap(pod -> pod.getStatus().getContainerStatuses())
                    .map(ContainerStatus::getState)
                    .filteredOn(state -> state.getTerminated() != null)
                    .isNotEmpty()
                    .noneMatch(state -> "OOMKilled".equals(state.getTerminated().getReason()));
            assertSortedAndWhole(duck, file, expectedDigest);
        }
    }

    @Test
    void aListingOfThreePagesIsReadWhole() {
        IntStream.rangeClosed(1, 2_500)
                .parallel()
                .forEach(n -> bucket.put("many/" + n + ".txt", RequestBody.fromString(n + "\n")));

        SubmittedJob job = sandbox.submit("many", bucket.settings() + SMALL_PODS + """
                steps:
                  - read: {path: 's3://${bucket}/many', format: text}
                  - select: ["unnest(['objects', 'sum']) AS what", "unnest([1, line::INTEGER]) AS amount"]
                  - aggregate: {by: [what], compute: ["sum(amount) AS total"]}
                  - show: 2
                """);
        job.awaitComplete();

        assertThat(SubmittedJob.counts(job.driverLog()))
                .isEqualTo(Map.of("objects", 2_500L, "sum", 2_500L * 2_501 / 2));
    }

    private void assertSortedAndWhole(Statement duck, Path file, long expectedDigest) throws SQLException, IOException {
        assertThat(bucket.keys("sorted/")).contains("sorted/_SUCCESS");
        long rows = 0;
        long digest = 0;
        long greatest = -1;
        for (String part : bucket.keys("sorted/part-")) {
            Files.delete(file);
            bucket.download(part, file);
            String from = " FROM '" + file + "'";
            long descents = number(
                    duck,
                    "SELECT count(*) FROM (SELECT amount < lag(amount, 1, " + greatest
                            + ") OVER (ORDER BY file_row_number) AS descent" + from + ") WHERE descent");
            assertThat(descents).as(part).isZero();
            greatest = Math.max(greatest, number(duck, "SELECT max(amount)" + from));
            rows += number(duck, "SELECT count(*)" + from);
            digest ^= number(duck, "SELECT " + DIGEST + from);
        }
        assertThat(rows).isEqualTo((long) ORDER_FILES * ORDERS_PER_FILE);
        assertThat(digest).isEqualTo(expectedDigest);
    }

    private long upload(Statement duck, String query, Path file, String key) throws SQLException, IOException {
        duck.execute("COPY (" + query + ") TO '" + file + "'");
        bucket.put(key, RequestBody.fromFile(file));
        return Files.size(file);
    }

    private static long number(Statement duck, String query) throws SQLException {
        try (ResultSet result = duck.executeQuery(query)) {
            result.next();
            return result.getLong(1);
        }
    }
}
