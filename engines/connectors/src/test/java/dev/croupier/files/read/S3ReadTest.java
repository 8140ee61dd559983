package dev.croupier.files.read;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.croupier.failure.FailureReason;
import dev.croupier.failure.JobFailure;
import dev.croupier.storage.Minio;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Tag("s3")
class S3ReadTest extends Inputs {
    private final String bucket = Minio.newBucket();

    @Test
    void onlyTheNeededChunksOfParquetAreFetched() throws IOException {
        byte[] file = Files.readAllBytes(copy(
                "a.parquet",
                "SELECT md5(range::TEXT) AS hash, range AS id, 'k' || range % 100 AS kind FROM range(200000)",
                "FORMAT parquet, ROW_GROUP_SIZE 51200"));
        Minio.put(bucket + "/a.parquet", file);
        Source source = open("path: " + bucket + ", minPartitions: 2");

        assertThat(rows(source.scan(session, Set.of("id"), List.of()), source.schema()))
                .hasSize(200_000)
                .endsWith("NULL|199999|NULL");
        assertThat(runtime.metrics().total().getBytesRead()).isBetween(200_000L, file.length / 5L);
    }

    @Test
    void filtersAndCountsWorkOnACopyWithHoles() throws IOException {
        Minio.put(
                bucket + "/a.parquet",
                Files.readAllBytes(copy(
                        "a.parquet",
                        "SELECT md5(range::TEXT) AS hash, 'k' || range % 100 AS kind FROM range(200000)",
                        "FORMAT parquet, ROW_GROUP_SIZE 51200")));
        Source source = open("path: " + bucket + ", minPartitions: 4");
        assertThat(count(source, Set.of("kind"), "kind = 'k7'")).isEqualTo(2000);
        assertThat(count(source, Set.of(), "true")).isEqualTo(200_000);
    }

    @Test
    void csvIsSplitAndItsBadRowFound() {
        Minio.put(bucket + "/a.csv", ("id,note\n" + "1,\"a\nb\"\n".repeat(20_000) + "2\n").getBytes(UTF_8));
        String step = "path: " + bucket + "/a.csv, minPartitions: 5";
        assertThat(failure(step)).startsWith("BAD_DATA: " + bucket + "/a.csv, line 40002");
        assertThat(read(step + ", badRows: {path: data/bad}")).hasSize(20_000).containsOnly("1|a\nb");
    }

    @Test
    void moreObjectsThanFitAPageAreAllRead() {
        IntStream.range(0, 1100)
                .parallel()
                .forEach(i -> Minio.put(bucket + "/k=" + i % 2 + "/" + i + ".csv", ("v\n" + i).getBytes(UTF_8)));
        assertThat(read("path: " + bucket))
                .hasSize(1100)
                .doesNotHaveDuplicates()
                .contains("1099|1");
    }

    @ParameterizedTest
    @ValueSource(strings = {"csv", "parquet"})
    void anObjectThatIsReplacedFailsTheJob(String format) throws IOException {
        String path = bucket + "/a." + format;
        Minio.put(path, Files.readAllBytes(copy("a", "SELECT 'a' AS v", "FORMAT " + format)));
        Source source = open("path: " + path);
        Minio.put(path, Files.readAllBytes(copy("a", "SELECT 'b' AS v", "FORMAT " + format)));
        assertThatThrownBy(() -> rows(scanAll(source), source.schema()))
                .isInstanceOfSatisfying(
                        JobFailure.class,
                        failure -> assertThat(failure.reason()).isEqualTo(FailureReason.INPUT_CHANGED));
    }

    private long count(Source source, Set<String> needed, String condition) throws IOException {
        Scan scan = source.scan(session, needed, List.of());
        long count = 0;
        for (int partition = 0; partition < scan.partitions(); partition++) {
            try (OpenScan open = scan.open(
                    partition,
                    runtime.task(partition),
                    session,
                    Files.createTempDirectory(root.resolve("work"), "scan"))) {
                String query = "SELECT count(*) FROM (" + open.query() + ") WHERE " + condition;
                count += session.query(query, row -> row.getLong(1)).get(0);
            }
        }
        return count;
    }

    @Test
    void rowGroupsBeyondAFiltersBoundsAreNotFetched() throws IOException {
        byte[] file = Files.readAllBytes(copy(
                "a.parquet",
                "SELECT md5(range::TEXT) AS hash, TIMESTAMP '1970-01-01' + to_minutes(range) AS t FROM range(204800)",
                "FORMAT parquet, ROW_GROUP_SIZE 51200"));
        Minio.put(bucket + "/a.parquet", file);
        Source source = open("path: " + bucket);
        Condition day40 = new Condition(
                "t::DATE = '1970-02-10'",
                Set.of("t"),
                Optional.of(new Condition.Bounds("t", 40, 40)),
                Optional.empty());

        assertThat(rows(source.scan(session, Set.of("hash", "t"), List.of(day40)), source.schema()))
                .hasSize(51_200)
                .anyMatch(row -> row.endsWith("1970-02-10 23:59:00"));
        assertThat(runtime.metrics().total().getBytesRead()).isLessThan(file.length / 3);
    }
}
