package dev.croupier.e2e;

import static dev.croupier.e2e.Installation.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.croupier.crd.TableStatus;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** A Delta table in S3 and an Iceberg table on a volume, which a job reads and writes though it loses its driver. */
@Tag("extended")
class TablesOnTheClusterTest {
    @RegisterExtension
    final Sandbox sandbox = new Sandbox();

    @AutoClose
    final Bucket bucket = new Bucket();

    @Test
    void eachIsChangedOnce() {
        sandbox.createClaim("ReadWriteOnce");
        submit("create", """
                - sql: SELECT 'ace' AS word, 1 AS total
                - write: {path: 's3://${bucket}/delta', format: delta}
                - write: {path: data/iceberg, format: iceberg}
                """).awaitComplete();

        SubmittedJob update = submit("update", """
                - sql: SELECT word, d.total + i.total AS total FROM 's3://${bucket}/delta' d JOIN 'data/iceberg' i USING (word)
                - write: {path: 's3://${bucket}/delta', mode: merge, keys: [word]}
                - write: {path: data/iceberg, mode: append}
                """);
        eventually("its versions")
                .pollInterval(Duration.ofMillis(50))
                .until(update::status, status -> status != null && status.tables() != null);
        update.kill("driver");
        assertThat(update.awaitComplete().tables())
                .hasSize(2)
                .first()
                .extracting(TableStatus::version)
                .isEqualTo(0L);

        SubmittedJob read = submit("read", """
                - read: {path: 's3://${bucket}/delta', asOf: 0}
                - sql: |
                    SELECT 'before', sum(total) FROM input
                    UNION ALL SELECT 'merged', sum(total) FROM 's3://${bucket}/delta'
                    UNION ALL SELECT 'appended', sum(total) FROM 'data/iceberg'
                - show: 3
                """);
        read.awaitComplete();
        assertThat(SubmittedJob.counts(read.driverLog())).isEqualTo(Map.of("before", 1L, "merged", 2L, "appended", 3L));
    }

    private SubmittedJob submit(String name, String steps) {
        return sandbox.submit(name, bucket.settings() + """
                volumes: [{name: data, claimName: data}]
                executors: {max: 1, memory: 512Mi, reuse: true}
                driver: {memory: 512Mi}
                steps:
                """ + steps);
    }
}
