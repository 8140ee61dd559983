package dev.croupier.sql;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.apache.parquet.format.FieldRepetitionType.OPTIONAL;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.apache.parquet.format.AesGcmCtrV1;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ColumnCryptoMetaData;
import org.apache.parquet.format.CompressionCodec;
import org.apache.parquet.format.ConvertedType;
import org.apache.parquet.format.DateType;
import org.apache.parquet.format.DecimalType;
import org.apache.parquet.format.EncryptionAlgorithm;
import org.apache.parquet.format.EncryptionWithFooterKey;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.GeographyType;
import org.apache.parquet.format.IntType;
import org.apache.parquet.format.ListType;
import org.apache.parquet.format.LogicalType;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.Statistics;
import org.apache.parquet.format.StringType;
import org.junit.jupiter.api.Test;

class ParquetMeaningTest extends ParquetFiles {
    private static final String SHOW = "\n- show: 999";
    private static final String SYSTEM = "{\"type\":\"ProjectedCRS\",\"name\":\"Grid\"}";

    @Test
    void statisticsDoNotHideNan() throws IOException {
        sample("nan-statistics");
        for (String read : List.of(READ, READ + "\n- repartition: {partitions: 1}")) {
            assertThat(rows(read + "\n- filter: x <> 4")).containsExactly("2,nan");
            assertThat(rows(read + "\n- filter: isnan(x)")).containsExactly("2,nan");
            assertThat(rows(read + "\n- aggregate: {compute: [max(x)]}")).containsExactly("nan");
        }
    }

    @Test
    void boundsInTheOldSignedOrderSkipNoRows() throws IOException {
        write("SELECT unnest(['a', 'é', 'z']) AS s", footer -> {
            footer.unsetColumn_orders();
            chunk(footer, 0)
                    .getMeta_data()
                    .setStatistics(new Statistics().setMin("é".getBytes(UTF_8)).setMax("z".getBytes(UTF_8)));
        });
        assertThat(rows(READ + "\n- filter: s = 'a'")).containsExactly("a");
        assertThat(rows(READ + "\n- filter: s > 'z'")).containsExactly("é");
    }

    @Test
    void aPageThatFailsItsChecksumFailsTheJobThatReadsIt() throws IOException {
        sample("page-checksum");
        assertThat(failure(READ + SHOW)).hasMessageContainingAll("data/a.parquet is damaged", "checksum");

        sample("checksums");
        assertThat(rows(READ)).hasSize(200).endsWith("199,w1");
        byte[] bytes = Files.readAllBytes(file());
        // 190 and 191, in the last page of the last row group.
        bytes[new String(bytes, ISO_8859_1).indexOf("\276\0\0\0\277")] ^= 1;
        Files.write(file(), bytes);
        // DuckDB would take this name for a glob, so it is read from a sparse copy, as S3 is.
        Files.write(Files.createDirectories(data.resolve("in/[1]")).resolve("a.parquet"), bytes);
        for (String read : List.of(READ, "- read: {path: data/in}")) {
            assertThat(failure(read + SHOW)).hasMessageContaining("a page of column 'id' does not match its checksum");
            assertThat(rows(read + "\n- select: [word]")).hasSize(200);
        }
    }

    @Test
    void aDecimalOfOver38DigitsIsRoundedOnlyOnRequest() throws IOException {
        sample("decimal-over-38-digits");
        String name = query("SELECT name FROM parquet_schema('data/a.parquet') WHERE precision = 76")
                .get(0);
        for (String read : List.of(READ, readAs(name + " DECIMAL(38,2)"), readAs(name + " VARCHAR"))) {
            assertThat(failure(read + SHOW))
                    .hasMessageContaining("data/a.parquet: column '" + name + "' holds DECIMAL(76,38)");
        }
        assertThat(rows(readAs(name + " DOUBLE"))).allMatch(value -> value.startsWith("1.23456789012345"));
        assertThat(rows(READ + "\n- aggregate: {compute: [count(*)]}")).containsExactly("2");
    }

    @Test
    void aDurationIsABareNumberOnlyOnRequest() throws IOException {
        sample("durations");
        Map.of("s", "seconds", "ms", "milliseconds", "ns", "nanoseconds", "deep", "microseconds")
                .forEach((column, unit) -> assertThat(failure(READ + "\n- select: [" + column + "]" + SHOW))
                        .hasMessageContainingAll("a.parquet: column '" + column + "'", "number of " + unit));
        assertThat(rows(READ + "\n- select: [id]")).containsExactly("7");
        assertThat(rows(readAs("ms BIGINT"))).containsExactly("90000");

        write("SELECT 7 AS id, 14 AS age, [5::BIGINT] AS laps", "");
        note("org.apache.spark.sql.parquet.row.metadata", """
                {"type":"struct","fields":[{"name":"id","type":"integer","metadata":{"comment":"interval day"}},
                {"name":"age","type":"interval year to month"},
                {"name":"laps","type":{"type":"array","elementType":"interval day to second"}}]}""");
        assertThat(failure(READ + SHOW)).hasMessageContainingAll("column 'age'", "number of months", "INTEGER");
        assertThat(failure(READ + "\n- select: [laps]" + SHOW)).hasMessageContaining("number of microseconds");
        assertThat(rows(READ + "\n- select: [id]")).containsExactly("7");

        note("ARROW:schema", "/////3gAAAAQ");
        assertThat(rows(READ)).containsExactly("7,14,[5]");
    }

    @Test
    void aGeometryKeepsItsSystemAndEdgesOrFails() throws IOException {
        sample("geometry-crs");
        assertThat(failure(READ + SHOW)).hasMessageContainingAll("a.parquet: column 'g'", "srid:25832", "BLOB");
        assertThat(rows(copied(readAs("g BLOB")) + "\n- select: [octet_length(g)]"))
                .containsOnly("21");
        String declared = readAs("g GEOMETRY('" + SYSTEM.replace("\"", "\\\"") + "')");
        assertThat(rows(copied(declared) + "\n- select: [st_crs(g)]")).containsOnly(SYSTEM);

        write(
                "SELECT 'POINT (1 2)'::GEOMETRY AS g",
                footer -> element(footer, "g").setLogicalType(LogicalType.GEOGRAPHY(new GeographyType())));
        assertThat(failure(READ + SHOW)).hasMessageContaining("column 'g' is a geography");

        write("SELECT 'POINT (1 2)'::GEOMETRY AS g", "");
        String geo = "{\"version\":\"1.1.0\",\"columns\":{\"g\":{\"encoding\":\"WKB\",\"geometry_types\":[]%s}}}";
        note("geo", geo.formatted(""));
        assertThat(rows(copied(READ))).containsExactly("POINT (1 2)");
        note("geo", geo.formatted(",\"edges\":\"spherical\""));
        assertThat(failure(READ + SHOW)).hasMessageContaining("column 'g' is a geography");
        note("geo", geo.formatted(",\"crs\":null"));
        assertThat(failure(READ + SHOW)).hasMessageContaining("unknown coordinate system");

        table("two", "SELECT 'POINT (1 2)'::GEOMETRY g", "SELECT 'POINT (1 2)'::GEOMETRY('" + SYSTEM + "') g");
        assertThat(failure("- read: {path: data/two}" + SHOW)).hasMessageContainingAll("0.parquet", "1.parquet");
    }

    @Test
    void everyPartOfAGeometryColumnHasOneType() throws IOException {
        sample("geometry-m-values");
        String copy = copied(READ + "\n- select: ['*', '[g] AS l']");
        assertThat(query("SELECT DISTINCT file_name FROM parquet_schema('data/out/*.parquet')"))
                .hasSize(2);
        assertThat(rows(copy + "\n- select: [g, 'l[1]']"))
                .containsExactlyInAnyOrder("POINT (4 5),POINT (4 5)", "POINT M (6 7 8),POINT M (6 7 8)");
        run(READ + "\n- select: ['*', '[g] AS l']\n- write: {path: data/out, mode: append}");
        assertThat(rows(copy)).hasSize(4);
    }

    @Test
    void aTypeWithOnlyItsNewerAnnotationIsThatType() throws IOException {
        write("SELECT 19727 AS d, 1234 AS n, -1 AS u, 'é'::VARCHAR AS s, [1] AS l, 'x'::BLOB AS b", footer -> {
            footer.getSchema().forEach(SchemaElement::unsetConverted_type);
            chunk(footer, 2).getMeta_data().unsetStatistics();
            element(footer, "d").setLogicalType(LogicalType.DATE(new DateType()));
            element(footer, "n").setLogicalType(LogicalType.DECIMAL(new DecimalType(2, 9)));
            element(footer, "u").setLogicalType(LogicalType.INTEGER(new IntType((byte) 32, false)));
            element(footer, "s").setLogicalType(LogicalType.STRING(new StringType()));
            element(footer, "l").setLogicalType(LogicalType.LIST(new ListType()));
            element(footer, "b").setConverted_type(ConvertedType.BSON);
        });
        assertThat(rows(READ)).containsExactly("2024-01-05,12.34,4294967295,é,[1],x");
    }

    @Test
    void olderLayoutsOfListsAndMapsFollowTheFormatsRules() throws IOException {
        for (String name : List.of("array", "l_tuple")) {
            write("SELECT [1, NULL] AS l", footer -> element(footer, "list").setName(name));
            assertThat(rows(READ)).containsExactly("[{'element': 1}, {'element': NULL}]");
        }
        write("SELECT [1, NULL] AS l", footer -> element(footer, "list").setName("bag"));
        assertThat(rows(READ)).containsExactly("[1, NULL]");

        write("SELECT [1, NULL] AS l", footer -> {
            element(footer, "l").unsetConverted_type();
            element(footer, "l").unsetLogicalType();
        });
        assertThat(rows(READ)).containsExactly("{'list': [{'element': 1}, {'element': NULL}]}");

        write("SELECT MAP {'a': 1} AS m", footer -> {
            element(footer, "m").setConverted_type(ConvertedType.MAP_KEY_VALUE).unsetLogicalType();
        });
        assertThat(rows(READ)).containsExactly("{a=1}");

        write("SELECT MAP {'a': 1} AS m", footer -> {
            footer.getSchema().remove(element(footer, "value"));
            element(footer, "key_value").setNum_children(1);
            footer.getRow_groups().get(0).getColumns().remove(1);
        });
        assertThat(rows(READ)).containsExactly("[a]");
    }

    @Test
    void theLastOfTwoEntriesWithOneKeyCounts() throws IOException {
        sample("repeated-key");
        assertThat(rows(READ + "\n- select: [m, \"m['a']\"]")).containsExactly("{b=5, a=2},2", "{a=3},3", "NULL,NULL");
    }

    @Test
    void namesThatDifferOnlyInCaseAreNotChangedUnasked() throws IOException {
        write("SELECT 1 AS id, 2 AS other", footer -> element(footer, "other").setName("ID"));
        assertThat(failure(READ + SHOW)).hasMessageContainingAll("a second 'ID'", "declare \"ID_1\" INTEGER");
        assertThat(rows("- read: {path: data/a.parquet, columns: ['*', ID_1 INTEGER]}"))
                .containsExactly("1,2");
    }

    @Test
    void aValidFileIsNotCalledDamaged() throws IOException {
        write("SELECT 1 AS open, 2 AS secret, 3 AS packed", footer -> {
            footer.setEncryption_algorithm(EncryptionAlgorithm.AES_GCM_CTR_V1(new AesGcmCtrV1()));
            chunk(footer, 1)
                    .setCrypto_metadata(ColumnCryptoMetaData.ENCRYPTION_WITH_FOOTER_KEY(new EncryptionWithFooterKey()));
            chunk(footer, 2).getMeta_data().setCodec(CompressionCodec.LZ4);
        });
        assertThat(rows(READ + "\n- select: [open]")).containsExactly("1");
        assertThat(failure(READ + "\n- select: [secret]" + SHOW)).hasMessageContaining("column 'secret' is encrypted");
        assertThat(failure(READ + "\n- select: [packed]" + SHOW)).hasMessageContaining("older LZ4 codec");

        byte[] bytes = Files.readAllBytes(file());
        bytes[bytes.length - 1] = 'E';
        Files.write(file(), bytes);
        assertThat(failure(READ + SHOW)).hasMessageContaining("data/a.parquet is encrypted");
    }

    @Test
    void aSchemaThatIsTooDeepIsRefused() throws IOException {
        write(
                "SELECT 1 AS leaf",
                footer -> footer.getSchema()
                        .addAll(
                                1,
                                Collections.nCopies(
                                        20_000,
                                        new SchemaElement("s")
                                                .setRepetition_type(OPTIONAL)
                                                .setNum_children(1))));
        assertThat(failure(READ + SHOW)).hasMessageContaining("a.parquet: column 's' is nested 128 levels deep");
    }

    private static ColumnChunk chunk(FileMetaData footer, int leaf) {
        return footer.getRow_groups().get(0).getColumns().get(leaf);
    }
}
