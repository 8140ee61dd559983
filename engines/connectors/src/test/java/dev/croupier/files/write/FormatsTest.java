package dev.croupier.files.write;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.croupier.commit.PublishedOutput;
import dev.croupier.duckdb.SqlFailure;
import dev.croupier.failure.FailureReason;
import dev.croupier.failure.JobFailure;
import java.io.IOException;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class FormatsTest extends WriteFixture {
    private static final String BIG = "12345678901234567890123456789012345678";

    @Test
    void eachCsvPartHasAHeaderAndEmptyTextDiffersFromNull() throws IOException {
        PublishedOutput published = write(
                "format: 'csv'",
                "SELECT 1 AS id, 'a,\"b\"' AS \"the note\"",
                "SELECT 2 AS id, 'x' AS \"the note\" WHERE false",
                "SELECT 3 AS id, unnest(['', NULL]) AS \"the note\"");

        assertThat(names()).containsExactly("part-00000.csv", "part-00001.csv");
        assertThat(text()).isEqualTo("id,the note\n1,\"a,\"\"b\"\"\"\nid,the note\n3,\"\"\n3,\n");
        assertThat(published).isEqualTo(new PublishedOutput("data/out", 3, 2, text().length(), Optional.empty()));
    }

    @Test
    void csvOptionsSpellEveryTypeTheyApplyTo() throws IOException {
        write(
                "format: 'csv', options: {header: false, delimiter: ';', quote: '|', nullValues: ['NA'],"
                        + " decimalSeparator: ',', dateFormat: '%d.%m.%Y', timestampFormat: '%H:%M', encoding: 'utf-8'}",
                "SELECT 1.50 AS a, 0.25::DOUBLE AS b, DATE '2024-03-01' AS c, TIMESTAMP_MS '2024-03-01 10:20:30' AS d,"
                        + " TIMESTAMPTZ '2024-03-01 10:20:30+02' AS e, NULL AS f, 'NA' AS g, 'x.;|' AS h");

        assertThat(text()).isEqualTo("1,50;0,25;01.03.2024;10:20;08:20;NA;|NA|;|x.;|||\n");
    }

    @Test
    void sortsByValuesAndNotByTheirSpelling() throws IOException {
        write(
                "format: 'csv', sortBy: ['day'], options: {dateFormat: '%d/%m'}",
                "SELECT unnest([DATE '2024-02-01', DATE '2024-01-02']) AS day");

        assertThat(text()).isEqualTo("day\n02/01\n01/02\n");
    }

    @Test
    void jsonHasAnObjectToALine() throws IOException {
        write(
                "format: 'json', options: {dateFormat: '%d/%m/%Y'}",
                "SELECT unnest([1, 2]) AS id, {'day': DATE '2024-03-01'} AS s, 'a' || chr(10) AS t");

        assertThat(text().lines())
                .hasSize(2)
                .first()
                .isEqualTo("{\"id\":1,\"s\":{\"day\":\"01/03/2024\"},\"t\":\"a\\n\"}");
    }

    @Test
    void textIsWrittenVerbatim() throws IOException {
        write("format: 'text'", "SELECT unnest(['a,\"b\"', '', ' #c\\', 'é' || chr(0) || ',']) AS line");

        assertThat(names()).containsExactly("part-00000.txt");
        assertThat(text()).isEqualTo("a,\"b\"\n\n #c\\\né\0,\n");
    }

    @ParameterizedTest
    @ValueSource(ints = {10, 13})
    void textRefusesALineBreak(int character) {
        assertThatThrownBy(() -> write("format: 'text'", "SELECT 'a' || chr(" + character + ") || 'b' AS note"))
                .hasMessageContaining("the column note holds a line break");
        assertThat(data).isEmptyDirectory();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
                'nan'::DOUBLE | "NaN"
                ['inf', '-inf', NULL, '1.5']::FLOAT[] | ["Infinity","-Infinity",null,1.5]
                [[], NULL, [0.5]]::DOUBLE[][] | [[],null,[0.5]]
                [{'a"b': 'nan'::DOUBLE, c: 'NaN'}, NULL] | [{"a\\"b":"NaN","c":"NaN"},null]
                MAP {1: 'nan'::DOUBLE, 2: NULL} | {"1":"NaN","2":null}
                row('nan'::DOUBLE, 1) | ["NaN",1]
                union_value(d := 'nan'::DOUBLE)::UNION(i INT, d DOUBLE) | {"d":"NaN"}
                NULL::UNION(i INT, d DOUBLE) | null
                '{"a": 0.12345678901234567890123, "b": [1.10, 1e999]}'::JSON | {"a":0.12345678901234567890123,"b":[1.10,1e999]}
                {j: concat('[NaN,', chr(10), ' -inf, "", "a, ] NaN\\" inf", ]')::JSON} | {"j":["NaN","-inf","","a, ] NaN\\" inf"]}
                {a: 12345678901234567890.123456789012, b: 'nan'::DOUBLE}::VARIANT | {"a":12345678901234567890.123456789012,"b":"NaN"}
                NULL::JSON | null
                """)
    void jsonIsStrictAndKeepsEveryDigit(String value, String json) throws IOException {
        write("format: 'json'", "SELECT " + value + " AS x");

        assertThat(text()).isEqualTo("{\"x\":" + json + "}\n");
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "partitionBy: ['k'], "})
    void noCellOfASpreadsheetRunsAsAFormula(String fields) throws IOException {
        write(
                fields + "format: 'csv', options: {spreadsheet: true}",
                "SELECT -1.5 AS \"=n\", unnest(['=1+1', '+a', '-b', '@c', chr(9) || '=d', 'e;=f', 'g,=h', 'i-j', NULL]) AS t, 1 AS k");

        assertThat(text().replaceAll("(?m),[1k]$", "").replace("\"", "").lines())
                .containsExactly(
                        "\uFEFF'=n,t",
                        "-1.5,'=1+1",
                        "-1.5,'+a",
                        "-1.5,'-b",
                        "-1.5,'@c",
                        "-1.5,'\t'=d",
                        "-1.5,e;'=f",
                        "-1.5,g,=h",
                        "-1.5,i-j",
                        "-1.5,");
    }

    @Test
    void textRefusesNullUnlessToldHowToSpellIt() throws IOException {
        String query = "SELECT unnest(['a', NULL]) AS line";
        assertThatThrownBy(() -> write("format: 'text'", query)).hasMessageContaining("options.nullValues");
        assertThat(data).isEmptyDirectory();

        write("format: 'text', options: {nullValues: ['-']}", query);
        assertThat(text()).isEqualTo("a\n-\n");
    }

    @ParameterizedTest
    @CsvSource({"csv,gzip,.csv.gz", "csv,zstd,.csv.zst", "json,gzip,.json.gz", "json,ZSTD,.json.zst"})
    void compressesFilesOfLines(String format, String compression, String extension) throws IOException {
        write("format: '%s', options: {compression: '%s'}".formatted(format, compression), "SELECT 7 AS id");

        assertThat(names()).containsExactly("part-00000" + extension);
        assertThat(select("SELECT id FROM 'OUT/*" + extension + "'")).containsExactly("7");
    }

    @ParameterizedTest
    @CsvSource({"snappy,SNAPPY", "zstd,ZSTD", "gzip,GZIP", "lz4,LZ4_RAW", "none,UNCOMPRESSED"})
    void compressesParquet(String compression, String codec) throws IOException {
        write("options: {compression: '" + compression + "'}", "SELECT 7 AS id");

        assertThat(select("SELECT compression FROM parquet_metadata('OUT/*.parquet')"))
                .containsExactly(codec);
    }

    @ParameterizedTest
    @ValueSource(strings = {"csv", "json"})
    void integerSumsKeepEveryDigitInText(String format) throws IOException {
        write(
                "format: '" + format + "'",
                "SELECT sum(x) AS total, [sum(x)] AS totals FROM (SELECT " + BIG + "::HUGEINT AS x)");

        assertThat(text()).containsPattern(BIG + ",.*\\[" + BIG + "]");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '`',
            value = {
                BIG + "::HUGEINT | DECIMAL(38,0)",
                BIG + "::UHUGEINT | DECIMAL(38,0)",
                "{'a b': [MAP {1: " + BIG + "::HUGEINT}]} | STRUCT(\"a b\" MAP(INTEGER, DECIMAL(38,0))[])",
                BIG + BIG + "::BIGNUM | VARCHAR",
                "-INTERVAL '1 month 3.000004 seconds' | VARCHAR",
                "[INTERVAL 1 MICROSECOND] | VARCHAR[]",
                "TIMETZ '12:00:00+02' | VARCHAR",
                "TIMESTAMP_NS '2024-01-01 00:00:00.000000001' | TIMESTAMP_NS",
                "TIMESTAMP_S '2024-01-01 00:00:01' | TIMESTAMP",
                "'b'::ENUM('a', 'b') | VARCHAR",
                "'0101'::BIT | VARCHAR",
                "[1, 2]::INTEGER[2] | INTEGER[]",
                "18446744073709551615::UBIGINT | UBIGINT"
            })
    void parquetKeepsAValueExactly(String value, String type) throws IOException {
        write("", "SELECT " + value + " AS x");

        assertThat(select("SELECT typeof(x) FROM 'OUT/*.parquet'")).containsExactly(type);
        assertThat(select("SELECT x::VARCHAR FROM 'OUT/*.parquet'"))
                .isEqualTo(select("SELECT (" + value + ")::VARCHAR"));
    }

    @Test
    void anIntegerOfThirtyNineDigitsFailsAndIsNotRounded() {
        assertThatThrownBy(() -> write("", "SELECT 1" + BIG + "::HUGEINT AS x"))
                .isInstanceOfSatisfying(
                        SqlFailure.class, failure -> assertThat(failure.kind()).isEqualTo(SqlFailure.Kind.CONVERSION));
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '`',
            value = {
                "options: {delimiter: ';'} | 1 AS a | options.delimiter does not apply to writing parquet",
                "format: 'json', options: {header: true} | 1 AS a | options.header does not apply",
                "format: 'csv', options: {skipRows: 1} | 1 AS a | options.skipRows does not apply",
                "format: 'csv', options: {compression: 'snappy'} | 1 AS a | one of none, gzip, zstd",
                "format: 'csv', options: {encoding: 'latin1'} | 1 AS a | written in UTF-8",
                "format: 'csv', options: {nullValues: ['a', 'b']} | 1 AS a | one text",
                "format: 'csv', options: {quote: ''} | 1 AS a | could not be told apart",
                "format: 'csv', options: {quote: ','} | 1 AS a | QUOTE",
                "format: 'csv', options: {dateFormat: '%Q'} | DATE '2024-01-01' AS a | %Q",
                "format: 'text' | 'a' AS a, 'b' AS b | text takes one column",
                "options: {spreadsheet: true} | 1 AS a | options.spreadsheet does not apply",
                "format: 'csv', options: {spreadsheet: true, compression: 'gzip'} | 1 AS a | opens plain files",
                "options: {mergeSchema: true} | 1 AS a | applies only to append",
                "format: 'text' | 1 AS a | a is INTEGER",
                "format: 'parquet' | [union_value(n := 1)] AS a | union_extract",
                "partitionBy: ['b'] | 1 AS a | no b among a",
                "partitionBy: ['a'] | 1 AS a | leaves none",
                "partitionBy: ['a', 'A'] | 1 AS a, 2 AS b | twice",
                "partitionBy: ['a'] | [1] AS a, 2 AS b | INTEGER[]",
                "sortBy: ['b'] | 1 AS a | not found",
                "mode: 'overwritePartitions' | 1 AS a | needs partitionBy",
                "targetFileSize: '128' | 1 AS a | Add a unit",
                "targetFileSize: '128MB' | 1 AS a | not a size"
            })
    void refusesAWrongStepBeforeAnyWork(String fields, String columns, String message) {
        assertThatThrownBy(() -> open(fields, "SELECT " + columns))
                .isInstanceOfSatisfying(
                        JobFailure.class,
                        failure -> assertThat(failure.reason()).isEqualTo(FailureReason.INVALID_JOB))
                .hasMessageContaining(message);
        assertThat(data).isEmptyDirectory();
    }
}
