package dev.croupier.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import dev.croupier.commit.Pins;
import dev.croupier.duckdb.Sql;
import dev.croupier.storage.Location;
import dev.croupier.storage.Minio;
import dev.croupier.storage.Storages;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.commons.io.function.Uncheck;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Shares a table with PyIceberg, through a REST catalog, and with delta-rs, on a volume and in S3. {@code -Dpyiceberg}
 * and {@code -Ddeltalake} each name a Python that has it, and {@code -Dhistories} runs more of those.
 */
@Tag("slow")
@ParameterizedClass
@CsvSource({"pyiceberg, volume", "pyiceberg, s3", "deltalake, volume", "deltalake, s3"})
class PythonPeersTest extends StepsTestBase {
    private static final String PYICEBERG = """
            from pyiceberg.catalog import load_catalog
            from pyiceberg.table import StaticTable
            store = {"s3.endpoint": endpoint, "s3.region": "us-east-1", "s3.access-key-id": key, "s3.secret-access-key": key}
            catalog = load_catalog("lake", type="rest", uri=uri, **store)
            def create(rows, key):
                with catalog.create_table("sales." + name, rows.schema).update_spec() as spec:
                    spec.add_identity(key)
                append(rows)
            def append(rows): catalog.load_table("sales." + name).append(rows)
            def delete(condition): catalog.load_table("sales." + name).delete(condition)
            def load(**filter): return catalog.load_table("sales." + name).scan(**filter).to_arrow()
            def where(column, value): return load(row_filter=f"{column} = {value!r}")
            """;
    private static final String DELTALAKE = """
            from deltalake import DeltaTable, QueryBuilder, write_deltalake
            store = {"AWS_ENDPOINT_URL": endpoint, "AWS_REGION": "us-east-1", "AWS_ACCESS_KEY_ID": key, "AWS_SECRET_ACCESS_KEY": key, "AWS_ALLOW_HTTP": "true"}
            def table(): return DeltaTable(root + "/" + name, storage_options=store)
            def create(rows, key): write_deltalake(root + "/" + name, rows, partition_by=[key], storage_options=store)
            def append(rows): write_deltalake(table(), rows, mode="append")
            def delete(condition): table().delete(condition)
            def load(): return table().to_pyarrow_table()
            def where(column, value): return pa.table(QueryBuilder().register("t", table()).execute(f"SELECT * FROM t WHERE {column} = {value!r}").read_all())
            """;
    private static final String RICH = """
            import datetime as d, decimal
            rich = pa.table({
                "id": [1, 2, 3], "part": ["a/b %é+", None, "c"], "price": pa.array([decimal.Decimal("1.25"), None, decimal.Decimal("-3.00")], pa.decimal128(9, 2)),
                "day": [d.date(2024, 2, 29), None, d.date(1969, 1, 1)], "stamp": pa.array([1, -1, None], pa.timestamp("us", "UTC")),
                "local": pa.array([1, -1, None], pa.timestamp("us")), "more": [{"tags": ["x", None]}, None, {"tags": []}]})
            """;
    private static final List<String> RICH_ROWS = List.of(
            "1,a/b %é+,1.25,2024-02-29,1970-01-01 00:00:00.000001+00,1970-01-01 00:00:00.000001,{'tags': [x, NULL]}",
            "2,NULL,NULL,NULL,1969-12-31 23:59:59.999999+00,1969-12-31 23:59:59.999999,NULL",
            "3,c,-3.00,1969-01-01,NULL,NULL,{'tags': []}");
    private static final Map<String, Python> PYTHONS = new HashMap<>();

    private final String peer;
    private final boolean inS3;
    private Python python;
    private RestServer server;
    private String root;
    private String table;

    PythonPeersTest(String peer, String store) {
        this.peer = peer;
        inS3 = store.equals("s3");
    }

    @BeforeEach
    void start() throws Exception {
        String bucket = Minio.newBucket();
        root = inS3 ? bucket : "data";
        server = new RestServer(inS3 ? bucket : "file://" + data);
        catalogs = server.asLake();
        python = PYTHONS.computeIfAbsent(peer, name -> Uncheck.get(() -> new Python(name)));
        python.run("import pyarrow as pa\nroot, uri, endpoint, key = '%s', '%s', '%s', '%s'\n"
                        .formatted(
                                inS3 ? bucket : data,
                                server.uri(),
                                System.getProperty("aws.endpointUrl"),
                                System.getProperty("aws.accessKeyId"))
                + (isIceberg() ? PYICEBERG : DELTALAKE)
                + RICH);
        use("t");
    }

    @AfterEach
    void stop() throws Exception {
        server.close();
    }

    @AfterAll
    static void stopPythons() {
        PYTHONS.values().forEach(Python::close);
    }

    private boolean isIceberg() {
        return peer.equals("pyiceberg");
    }

    private void use(String name) {
        python.run("name = '" + name + "'");
        table = isIceberg() ? "table: lake.sales." + name : "format: delta, path: " + root + "/" + name;
    }

    private List<String> ours() {
        return rows("- read: {" + table + "}\n- sql: FROM input ORDER BY ALL");
    }

    private boolean holds(String claim) {
        return python.run("result = " + claim).asBoolean();
    }

    @Test
    void eachReadsWhatTheOtherWrote() {
        python.run("create(rich, 'part')");
        assertThat(ours()).isEqualTo(RICH_ROWS);
        String theirs = "- read: {" + table + "}\n";

        use("copy");
        run(theirs + "- write: {" + table + ", partitionBy: [part, day, stamp]}");
        assertThat(holds("load().sort_by('id').select(rich.column_names).to_pylist() == rich.to_pylist()"))
                .isTrue();
        assertThat(
                        holds(
                                "[where('id', 3).num_rows, where('part', 'a/b %é+').num_rows, where('id', 4).num_rows] == [1, 1, 0]"))
                .isTrue();
        python.run("delete('id = 2')");
        assertThat(ours()).containsExactly(RICH_ROWS.get(0), RICH_ROWS.get(2));
    }

    @Test
    void whatOnlyOneFormatHasIsSharedToo() {
        python.run("create(rich, 'part')");
        if (isIceberg()) {
            run("- read: {" + table + "}\n- write: {path: " + root
                    + "/folder, format: iceberg, partitionBy: ['bucket(8, id)', 'bucket(8, part)', month(day)]}");
            python.run("folder = StaticTable.from_metadata(root + '/folder', store)");
            assertThat(holds("folder.scan().to_arrow().sort_by('id').to_pylist() == rich.to_pylist()"))
                    .isTrue();
            assertThat(
                            holds(
                                    "[folder.scan(row_filter=f).to_arrow().num_rows for f in ['id = 3', \"part = 'c'\"]] == [1, 1]"))
                    .isTrue();

            python.run("""
                    import pyarrow.parquet as pq
                    added = catalog.load_table("sales.t")
                    with added.io.new_output(root + "/bare.parquet").create() as file:
                        pq.write_table(rich.slice(0, 1), file)
                    added.add_files([root + "/bare.parquet"])
                    added.update_schema().rename_column("more.tags", "labels").rename_column("id", "key").commit()
                    """);
            assertThat(rows("- read: {" + table + "}\n- filter: key = 1\n- select: [more]"))
                    .containsExactly("{'labels': [x, NULL]}", "{'labels': [x, NULL]}");
        } else {
            python.run(
                    "table().alter.set_table_properties({'delta.checkpointInterval': '2'})\ntable().create_checkpoint()");
            run("- sql: SELECT 4 AS id\n- write: {" + table + ", mode: append}");
            try (Storages storages = new Storages(Map.of("data", data))) {
                Location log = new Location(root + "/t/_delta_log");
                assertThat(storages.of(log).children(log).names()).contains("%020d.checkpoint.parquet".formatted(2));
                storages.of(log)
                        .delete(Stream.of(
                                        "%020d.json".formatted(0),
                                        "%020d.json".formatted(1),
                                        "%020d.checkpoint.parquet".formatted(1))
                                .map(log::child)
                                .toList());
            }
            assertThat(ours()).hasSize(4).containsAll(RICH_ROWS);
            assertThat(
                            holds(
                                    "load().sort_by('id').slice(0, 3).select(rich.column_names).to_pylist() == rich.to_pylist() and load().num_rows == 4"))
                    .isTrue();
        }
    }

    static LongStream seeds() {
        return LongStream.range(0, Long.getLong("histories", 1));
    }

    /** A row is an id, a part and the number of the turn that wrote it. */
    private record Row(long id, long part, long turn) {
        @Override
        public String toString() {
            return id + "," + part + "," + turn;
        }
    }

    private static final class Killed extends Error {}

    /** The peer writes between our jobs, and between a job's plan and its commit. A driver dies before its commit, or after it. */
    @ParameterizedTest
    @MethodSource("seeds")
    void aRandomHistoryEqualsItsModel(long seed) {
        Random random = new Random(seed);
        List<Row> model = new ArrayList<>(List.of(new Row(0, 0, 0)));
        python.run("create(pa.table({'id': [0], 'part': [0], 'turn': [0]}), 'part')");
        for (int turn = 1; turn <= 6; turn++) {
            int now = turn;
            List<Row> rows = random.longs(0, 12)
                    .distinct()
                    .limit(3)
                    .mapToObj(id -> new Row(id, random.nextInt(3), now))
                    .toList();
            String mode = List.of("append", "merge", "merge", "overwritePartitions", "overwrite")
                    .get(random.nextInt(5));
            String values = "FROM (VALUES " + Sql.list(rows, row -> "(" + row + ")") + ") v(id, part, turn)";
            String job = (mode.equals("overwrite")
                            ? "- read: {" + table + "}\n- sql: FROM input WHERE id % 2 = 0 UNION ALL "
                            : "- sql: ")
                    + values + "\n- write: {" + table + ", mode: " + mode
                    + (mode.equals("merge") ? ", keys: [id], deleteWhen: part = 2}" : "}");
            Pins pins = new Pins();
            String uid = "job" + turn;
            if (random.nextInt(3) == 0) {
                assertThatThrownBy(() -> drive(job, uid, pins, () -> {
                            throw new Killed();
                        }))
                        .isInstanceOf(Killed.class);
                peerWrites(random, model, now);
            }
            AtomicInteger races = new AtomicInteger(random.nextInt(3));
            drive(job, uid, pins, () -> {
                if (races.getAndDecrement() > 0) {
                    peerWrites(random, model, now);
                }
            });
            model.removeIf(old -> switch (mode) {
                case "merge" -> rows.stream().anyMatch(row -> row.id() == old.id());
                case "overwritePartitions" -> rows.stream().anyMatch(row -> row.part() == old.part());
                default -> mode.equals("overwrite") && old.id() % 2 != 0;
            });
            rows.stream()
                    .filter(row -> !mode.equals("merge") || row.part() != 2)
                    .forEach(model::add);
            if (random.nextBoolean()) {
                peerWrites(random, model, now);
                drive(job, uid, pins, () -> {});
            }

            List<String> expected = model.stream().map(Row::toString).toList();
            assertThat(ours()).as("turn %s: %s", turn, job).containsExactlyInAnyOrderElementsOf(expected);
            assertThat(python.run("result = [f\"{r['id']},{r['part']},{r['turn']}\" for r in load().to_pylist()]")
                            .valueStream()
                            .map(JsonNode::asText))
                    .containsExactlyInAnyOrderElementsOf(expected);
        }
    }

    private void peerWrites(Random random, List<Row> model, int turn) {
        Row row = new Row(random.nextInt(12), random.nextInt(3), -turn);
        if (random.nextInt(3) == 0) {
            python.run("delete('id = " + row.id() + "')");
            model.removeIf(old -> old.id() == row.id());
        } else {
            python.run("append(pa.table({'id': [%s], 'part': [%s], 'turn': [%s]}))"
                    .formatted(row.id(), row.part(), row.turn()));
            model.add(row);
        }
    }
}
