package dev.croupier.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.croupier.duckdb.Database;
import dev.croupier.duckdb.Session;
import dev.croupier.duckdb.Sql;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Map tasks in different JVMs agree on where a key belongs, and a question about all rows is answered once. */
@Tag("slow")
class KeysAcrossProcessesTest {
    @TempDir
    Path folder;

    @Test
    void awkwardKeysGroupJoinAndSort() throws IOException {
        Path data = Files.createDirectory(folder.resolve("data"));
        String keys = " AS k FROM (FROM range(-500, 499) UNION ALL SELECT -2147483648) keys(i)";
        try (Database database = new Database(256 << 20, folder, List.of());
                Session session = database.connect()) {
            Map.of(
                            "zero-a", "SELECT unnest(['0.0', 'nan', NULL]::DOUBLE[]) AS k",
                            "zero-b", "SELECT unnest(['-0.0', '-nan', NULL]::DOUBLE[]) AS k",
                            "narrow", "SELECT i::INTEGER" + keys,
                            "wide", "SELECT i::DECIMAL(14,2)" + keys,
                            "few", "SELECT unnest([1, 1000, 2000]) AS k")
                    .forEach((name, query) -> session.execute("COPY (" + query + ") TO "
                            + Sql.literal(data.resolve(name + ".parquet").toString())));
        }
        Path job = Files.writeString(folder.resolve("job.yaml"), """
                apiVersion: croupier.dev/v1alpha1
                kind: ShuffleJob
                metadata: {name: keys}
                spec:
                  volumes: [{name: data, claimName: data}]
                  steps:
                    - read: {path: data/zero-*.parquet, minPartitions: 2}
                    - aggregate: {by: ["{'inner': k} AS key"], compute: [count(*) AS size], partitions: 7}
                    - {name: groups, select: ["'group of ' || size AS fact"]}
                    - {name: b, read: {path: data/zero-b.parquet}}
                    - read: {path: data/zero-a.parquet}
                    - {name: zeros, join: {with: b, using: [k], partitions: 7, select: ["'joined ' || k AS fact"]}}
                    - {name: wide, read: {path: data/wide.parquet}}
                    - {name: narrow, read: {path: data/narrow.parquet}}
                    - join: {with: wide, using: [k], type: full, partitions: 7}
                    - {name: widths, aggregate: {compute: ["'matched ' || count(*) AS fact"]}}
                    - read: {path: data/few.parquet}
                    - name: padded
                      join: {with: wide, using: [k], type: left, partitions: 7, select: ["'found ' || (wide.k IS NOT NULL) AS fact"]}
                    - {from: narrow, repartition: {partitions: 7}}
                    - sort: {by: [k]}
                    - limit: 2
                    - select: ["'least ' || k AS fact"]
                    - union: {with: [groups, zeros, widths, padded]}
                    - show: 100
                """);

        Outcome outcome = Outcome.run(job, "--processes", "--cores", "2");

        assertThat(outcome.exit()).as(outcome.err()).isZero();
        assertThat(outcome.out()
                        .lines()
                        .filter(line -> line.startsWith("|"))
                        .skip(1)
                        .map(line -> line.replace("|", "").strip()))
                .containsExactlyInAnyOrder(
                        "group of 2",
                        "group of 2",
                        "group of 2",
                        "joined 0.0",
                        "joined nan",
                        "matched 1000",
                        "found true",
                        "found false",
                        "found false",
                        "least -2147483648",
                        "least -500");
    }
}
