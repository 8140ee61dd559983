package dev.croupier.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.croupier.commit.Pins;
import dev.croupier.storage.Storages;
import dev.croupier.tables.iceberg.RestCatalog;
import dev.croupier.tables.model.TableFiles;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.FileMetadata;
import org.apache.iceberg.Table;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.deletes.BaseDVFileWriter;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.expressions.Literal;
import org.apache.iceberg.io.OutputFileFactory;
import org.apache.iceberg.rest.RESTCatalog;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Tables in a REST catalog, which Iceberg's own library changes between our jobs. */
@Tag("slow")
class IcebergTest extends StepsTestBase {
    private RestServer server;
    private RESTCatalog client;

    @BeforeEach
    void serve() throws Exception {
        server = new RestServer("file://" + data + "/lake");
        catalogs = server.asLake();
        client = new RESTCatalog();
        client.initialize("peer", Map.of("uri", server.uri(), "io-impl", "org.apache.iceberg.TestTables$LocalFileIO"));
    }

    @AfterEach
    void stop() throws Exception {
        client.close();
        server.close();
    }

    private void write(String query, String fields) {
        run("- sql: |\n" + query.indent(4) + "- write: {table: lake.sales.t, " + fields + "}");
    }

    private List<String> read(String items) {
        return rows("- sql: SELECT " + items + " FROM lake.sales.t ORDER BY ALL");
    }

    private Table peer() {
        return client.loadTable(TableIdentifier.of("sales", "t"));
    }

    private DataFile onlyFile() throws IOException {
        try (var tasks = peer().newScan().planFiles()) {
            return tasks.iterator().next().file();
        }
    }

    private FileMetadata.Builder deletes(String query, String fieldIds) throws IOException {
        Path file = data.resolve("lake/" + UUID.randomUUID() + ".parquet");
        execute("COPY (" + query + ") TO '" + file + "' (FIELD_IDS " + fieldIds + ")");
        return FileMetadata.deleteFileBuilder(peer().spec())
                .withPath(file.toString())
                .withFileSizeInBytes(Files.size(file))
                .withRecordCount(1);
    }

    @Test
    void sqlNamesATableOfACatalog() {
        write("SELECT 1 AS id", "");
        assertThat(rows("- sql: WITH t AS (SELECT 5 AS id) SELECT t.id, u.id + 1 FROM t, LAKE . sales.\"t\" u"))
                .containsExactly("5,2");
        assertThat(rows("- sql: SELECT t.id FROM lake.sales.t")).containsExactly("1");
        assertThat(failure("- sql: FROM lake.sales.none\n- show: 1"))
                .hasMessageContaining("there is no table lake.sales.none");
        assertThat(failure("- read: {table: pond.sales.t}\n- show: 1")).hasMessageContaining("one catalog named pond");
        assertThat(failure("- sql: SELECT 1\n- write: {table: lake.other.t}"))
                .hasMessageContainingAll("lake.other.t", "amespace");
    }

    @Test
    void credentialsComeFromTheEnvironment() {
        TableFiles files = new TableFiles(new Storages(Map.of()), data);
        try (RestCatalog catalog = new RestCatalog(
                "lake", server.uri(), Optional.empty(), Map.of("CROUPIER_CATALOG_LAKE__TOKEN", "secret"), files)) {
            assertThat(catalog.table("t", List.of("sales", "t")).latest()).isEmpty();
        }
        assertThat(server.authorization).isEqualTo("Bearer secret");
    }

    @ParameterizedTest
    @EnumSource(RestServer.Fault.class)
    void aCommitThatGetsNoAnswerIsMadeOnce(RestServer.Fault fault) {
        server.fault.set(fault);
        write("SELECT 1 AS id", "mode: append");
        server.fault.set(fault);
        write("SELECT 2 AS id", "mode: append");
        assertThat(read("id")).containsExactly("1", "2");
        assertThat(peer().history()).hasSize(2);
    }

    @Test
    void deletesByPositionAndByValueCountOnlyForOlderRows() throws IOException {
        write("SELECT i AS id, nullif(i % 3, 0) AS kind, {'a': i, 'b': 0} AS more FROM range(8) t(i)", "");
        peer().newRowDelta()
                .addDeletes(deletes(
                                "SELECT '" + onlyFile().location()
                                        + "' AS file_path, 1::BIGINT AS pos UNION ALL SELECT 'other', 2",
                                "{file_path: 2147483546, pos: 2147483545}")
                        .ofPositionDeletes()
                        .build())
                .addDeletes(deletes("SELECT NULL::BIGINT AS kind", "{kind: 2}")
                        .ofEqualityDeletes(2)
                        .build())
                .addDeletes(deletes("SELECT {'a': 7::BIGINT} AS more", "{more: {__duckdb_field_id: 3, a: 4}}")
                        .ofEqualityDeletes(4)
                        .build())
                .commit();
        write("SELECT 9 AS id", "mode: append");
        peer().updateSchema().deleteColumn("kind").commit();
        assertThat(read("id")).containsExactly("2", "4", "5", "9");

        write("SELECT 4 AS id, {'a': 0, 'b': 1} AS more", "mode: merge, keys: [id]");
        assertThat(read("id, more.b")).containsExactly("2,0", "4,1", "5,0", "9,NULL");
    }

    @Test
    void aDeletionVectorCountsUntilAMergeRewritesItsFile() throws IOException {
        write("SELECT i AS id FROM range(4) t(i)", "");
        peer().updateProperties().set("format-version", "3").commit();
        Table table = peer();
        BaseDVFileWriter writer = new BaseDVFileWriter(
                OutputFileFactory.builderFor(table, 1, 1)
                        .format(FileFormat.PUFFIN)
                        .build(),
                path -> null);
        try (writer) {
            writer.delete(onlyFile().location(), 2, table.spec(), null);
        }
        DeleteFile vector = writer.result().deleteFiles().get(0);
        table.newRowDelta().addDeletes(vector).commit();
        assertThat(read("id")).containsExactly("0", "1", "3");

        write("SELECT 0 AS id", "mode: merge, keys: [id], deleteWhen: 'true'");
        assertThat(read("id")).containsExactly("1", "3");
        assertThat(peer().currentSnapshot().summary()).containsEntry("total-delete-files", "0");
    }

    @Test
    void columnsGoByTheirIdsThroughEveryChange() {
        write("SELECT 1 AS a, 2 AS b, [{'x': 1, 'y': 2}] AS list, MAP {'k': {'x': 3}} AS map", "");
        long first = peer().currentSnapshot().snapshotId();
        peer().updateProperties().set("format-version", "3").commit();
        peer().updateSchema()
                .deleteColumn("b")
                .renameColumn("list.element.x", "z")
                .deleteColumn("list.element.y")
                .renameColumn("map.value.x", "w")
                .commit();
        peer().updateSchema()
                .renameColumn("a", "b")
                .updateColumn("a", Types.LongType.get())
                .addColumn("list", "y", Types.StringType.get())
                .addColumn("day", Types.DateType.get(), Literal.of("2024-02-29").to(Types.DateType.get()))
                .commit();

        assertThat(read("*")).containsExactly("1,[{'z': 1, 'y': NULL}],{k={'w': 3}},2024-02-29");
        assertThat(rows("- read: {table: lake.sales.t, asOf: " + first + "}\n- filter: b = 2\n- select: [a, b]"))
                .containsExactly("1,2");

        Pins pins = new Pins();
        pins.pin("lake.sales.t", first);
        write("SELECT 5 AS b", "mode: append");
        drive(
                "- sql: SELECT b, day FROM lake.sales.t WHERE b < 9\n- write: {path: data/pinned}",
                "job",
                pins,
                () -> {});
        assertThat(rows("- read: {path: data/pinned}")).containsExactly("1,2024-02-29");
        assertThat(read("b, day")).containsExactly("1,2024-02-29", "5,2024-02-29");
    }

    @Test
    void aRequiredColumnTakesNoNull() {
        write("SELECT 1 AS id, {'x': 1} AS more", "");
        peer().updateSchema()
                .allowIncompatibleChanges()
                .requireColumn("id")
                .requireColumn("more.x")
                .commit();
        write("SELECT 2 AS id", "mode: append");
        assertThatThrownBy(() -> write("SELECT NULL AS id", "mode: append"))
                .hasMessageContaining("id is NULL in a row");
        assertThatThrownBy(() -> write("SELECT 3 AS id, {'x': NULL} AS more", "mode: append"))
                .hasMessageContaining("more.x is NULL in a row");
        assertThat(read("id")).containsExactly("1", "2");
    }

    @Test
    void transformsPutRowsWhereIcebergLooksForThem() {
        write(
                "SELECT i AS id, 'name' || i AS name, TIMESTAMP '1969-12-30 12:00' + to_days(i) AS at, (i / 4)::DECIMAL(9,2) AS price FROM range(6) t(i)",
                "partitionBy: ['bucket(4, id)', 'truncate(name, 5)', days(at), 'bucket(3, price)']");
        assertThat(peer().spec().fields())
                .extracting(field -> field.transform().toString())
                .containsExactly("bucket[4]", "truncate[5]", "day", "bucket[3]");
        for (String condition : List.of("id = 3", "name = 'name3'", "\"at\" = '1970-01-02 12:00'")) {
            assertThat(rows("- sql: SELECT id FROM lake.sales.t WHERE " + condition))
                    .containsExactly("3");
            assertThat(runtime.metrics().recordsRead()).isOne();
        }
        assertThat(peer().newScan()
                        .filter(Expressions.equal("price", new BigDecimal("0.75")))
                        .planFiles())
                .hasSize(1);
    }

    @Test
    void partitionsOfAnEarlierSpecAreReadButNotOverwritten() {
        write("SELECT i AS id, i % 2 AS a, i // 2 AS b FROM range(4) t(i)", "partitionBy: [a]");
        peer().updateSpec().removeField("a").addField("b").commit();
        write("SELECT 4 AS id, 1 AS a, 1 AS b", "mode: append");

        assertThat(rows("- sql: SELECT id FROM lake.sales.t WHERE a + 0 = 1 AND b + 0 = 1 ORDER BY id"))
                .containsExactly("3", "4");
        assertThatThrownBy(() -> write("SELECT 5 AS id, 1 AS a, 1 AS b", "mode: overwritePartitions"))
                .hasMessageContaining("before its partitioning changed");
    }

    @Test
    void aFolderIsReadByItsHintAndNeverByAListing() throws IOException {
        String append = "[{sql: SELECT 1 AS n}, {write: {path: data/t, format: iceberg, mode: append}}]";
        run(append);
        run(append);
        Path hint = data.resolve("t/metadata/version-hint.text");
        assertThat(hint).hasContent("2");

        Files.writeString(hint, "1\n");
        assertThat(rows("- read: {path: data/t}")).hasSize(2);
        assertThat(rows("- sql: FROM 'data/t/metadata/v1.metadata.json'")).hasSize(1);
        assertThat(failure(append.replace("data/t", "data/t/metadata/v1.metadata.json")))
                .hasMessageContaining("by its path");
        Files.delete(hint);
        assertThat(failure("- read: {path: data/t}\n- show: 1")).hasMessageContaining("a listing cannot tell");
    }
}
