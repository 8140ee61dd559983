package dev.croupier.files.read;

import static java.nio.charset.StandardCharsets.UTF_16BE;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class CsvLayoutTest extends Inputs {
    private static final String CLEAN = "id,name,amount\n1,Zoë,1.5\n2,\"B, c\",20\n";
    private static final List<String> ROWS = List.of("1|Zoë|1.5", "2|B, c|20.0");

    @ParameterizedTest
    @ValueSource(
            strings = {
                CLEAN,
                "\uFEFFid,name,amount\r\n1,Zoë,1.5\r2,\"B, c\",20",
                "id;name;amount\n1;Zoë;1,5\n2;B, c;20\n",
                "id\tname\tamount\n1\tZoë\t1.5\n2\tB, c\t20\n",
                "id|name|amount\n1|Zoë|1.5\n2|B, c|20\n",
                "sep=;\nid;name;amount\n1;Zoë;1.5\n2;B, c;20\n",
                "\"id\",\"name\",\"amount\"\n\"1\",\"Zoë\",\"1.5\"\n\"\",\"\",\"\"\n\"2\",\"B, c\",\"20\"\n",
                "id, name, amount\n1, Zoë, 1.5\n2, \"B, c\", 20\n",
                "id ,name ,amount \n 1 ,Zoë,1.5 \n2,\"B, c\" ,20\n",
                "id,name,amount,\n1,Zoë,1.5,\n2,\"B, c\",20,\n",
                "\n\nid,name,amount\n\n1,Zoë,1.5\n  \n,,\n2,\"B, c\",20\n,,\n\n",
                "Sales\n\n" + CLEAN,
                "Sales,,\nExported,2024-01-05,\n,,\n" + CLEAN
            })
    void aFileAsPeopleSaveItReadsAsTheCleanOne(String text) {
        write("a.csv", text);
        assertThat(columns("path: data")).isEqualTo("id BIGINT, name VARCHAR, amount DOUBLE");
        assertThat(read("path: data")).isEqualTo(ROWS);
        assertThat(read("path: data, minPartitions: 9")).isEqualTo(ROWS);
    }

    @Test
    void utf16NeedsAMarkOrTheOption() {
        write("a.csv", ("\uFEFF" + CLEAN).getBytes(UTF_16BE));
        assertThat(read("path: data, minPartitions: 5")).isEqualTo(ROWS);
        write("a.csv", CLEAN.getBytes(UTF_16LE));
        assertThat(failure("path: data")).contains("a.csv, line 1", "options.encoding");
        assertThat(read("path: data, options: {encoding: UTF-16LE}")).isEqualTo(ROWS);
    }

    @ParameterizedTest
    @ValueSource(strings = {"Total,,21.5\n", "2 rows\n\n", "Exported by the shop,,\n,,\n"})
    void aFooterIsABadRowUntilTheOptionSkipsIt(String footer) {
        write("a.csv", CLEAN + footer);
        assertThat(failure("path: data")).contains("a.csv, line 4", "options.footer");
        assertThat(read("path: data, minPartitions: 6, options: {footer: true}"))
                .isEqualTo(ROWS);
    }

    @Test
    void aLastRowNamedTotalMayBeData() {
        write("a.csv", "word,count\na,1\ntotal,5\n");
        assertThat(read("path: data, options: {footer: false}")).containsExactly("a|1", "total|5");
    }

    @Test
    void aTitleAboveWordsAloneIsRefused() {
        write("a.csv", "People\nfirst,last\nAda,Byron\n");
        assertThat(failure("path: data")).contains("a.csv, line 1", "options.skipRows to 1");
        assertThat(read("path: data, options: {skipRows: 1}")).containsExactly("Ada|Byron");
    }

    @Test
    void skippedLinesMayHoldAnything() {
        write("a.csv", "\"An open quote\n" + CLEAN);
        assertThat(read("path: data, minPartitions: 9, options: {skipRows: 1}")).isEqualTo(ROWS);
    }

    @Test
    void aFirstRowOfDataIsNotTakenForTheHeader() {
        write("a.csv", "1,a\n2,b\n");
        assertThat(failure("path: data")).contains("options.header");
        assertThat(columns("path: data, options: {header: false}")).isEqualTo("column0 BIGINT, column1 VARCHAR");
        assertThat(read("path: data, columns: [id INT, name TEXT], options: {header: false}"))
                .containsExactly("1|a", "2|b");
        assertThat(read("path: data, options: {header: true}")).containsExactly("2|b");
    }

    @Test
    void aRowOfUnitsIsRefused() {
        write("a.csv", "length,mass\ncm,kg\n1,2\n3,4\n");
        assertThat(failure("path: data")).contains("a.csv, line 2", "units");
    }

    @Test
    void twoDelimitersThatBothFitAreRefused() {
        write("a.csv", "name;price, EUR\nx;1,5\n");
        assertThat(failure("path: data")).contains("options.delimiter");
        assertThat(read("path: data, options: {delimiter: ';'}")).containsExactly("x|1.5");
    }

    @Test
    void aTableInsideAQuotedFieldDoesNotChooseTheDelimiter() {
        String table = "x\ty\n".repeat(20);
        write("a.csv", "id,note\n1,\"" + table + "\"\n");
        assertThat(read("path: data")).containsExactly("1|" + table);
    }

    @Test
    void aFirstRowOfSeveralLinesMayFollowAByteOrderMark() {
        write("a.csv", "\uFEFF\"a\nb,c\nd\",1\ne,2\n");
        for (int partitions : new int[] {1, 7, 100}) {
            assertThat(read("path: data, options: {header: false}, minPartitions: " + partitions))
                    .containsExactly("a\nb,c\nd|1", "e|2");
        }
    }

    @Test
    void rowsMayStopShortOnlyWithTheOption() {
        write("a.csv", "id,name,end\n1,a,2024-01-05\n2,b\n3\n4,d\n");
        assertThat(failure("path: data")).contains("a.csv, line 3", "options.allowShortRows");
        assertThat(read("path: data, options: {allowShortRows: true}"))
                .containsExactly("1|a|2024-01-05", "2|b|NULL", "3|NULL|NULL", "4|d|NULL");
    }

    @Test
    void optionsSetTheDialect() {
        write("a.csv", "a§§b\n'x§§\\'y'§§NA\n\"§§'NA'\n");
        assertThat(read("path: data, options: {delimiter: §§, quote: \"'\", escape: \\, nullValues: [NA]}"))
                .containsExactly("x§§'y|NULL", "\"|NA");
        write("a.csv", "a\tb\n\"x\ty\n");
        assertThat(read("path: data, options: {delimiter: '\\t', quote: ''}")).containsExactly("\"x|y");
    }

    @Test
    void namesMustDifferAndBlankOnesAreMadeUp() {
        write("a.csv", "id,name,ID\n1,a,2\n");
        assertThat(failure("path: data")).contains("a.csv, line 1: two columns are named 'ID'");
        write("a.csv", ",it's \"x\"\n0,a\n");
        assertThat(columns("path: data")).isEqualTo("column0 BIGINT, it's \"x\" VARCHAR");
    }

    @Test
    void filesAreMatchedByNameAndTheirTypesWiden() {
        write("a.csv", "id,amount\n1,2\n");
        write("b.csv", "AMOUNT;note;id\n2.6;hi;2\n");
        write("c.csv", "");
        write("d.csv", "id,amount\n");
        assertThat(read("path: data")).containsExactly("1|2.0|NULL", "2|2.6|hi");
        write("e.csv", "other,things\nx,y\n");
        assertThat(failure("path: data")).startsWith("BAD_DATA: data/e.csv has the columns");
    }

    @Test
    void declaredColumnsAreMatchedByName() {
        write("a.csv", "zip,city,id\n12345,Ulm,7\n");
        assertThat(columns("path: data, columns: [id INT, zip TEXT]")).isEqualTo("id INTEGER, zip VARCHAR");
        assertThat(read("path: data, columns: [id INT, zip TEXT]")).containsExactly("7|12345");
        assertThat(columns("path: data, columns: [zip TEXT, '*']")).isEqualTo("zip VARCHAR, city VARCHAR, id BIGINT");
        assertThat(failure("path: data, columns: [zap TEXT]"))
                .startsWith("INVALID_JOB")
                .contains("zap", "zip");
        assertThat(failure("path: data, columns: [zip]")).startsWith("INVALID_JOB: columns: 'zip'");
        assertThat(failure("path: data, columns: [zip NONSENSE]")).startsWith("INVALID_JOB");
    }

    @Test
    void anEmptyFileHasNoColumnsUnlessTheyAreDeclared() {
        write("a.csv", "");
        assertThat(failure("path: data")).contains("data/a.csv is empty");
        assertThat(read("path: data, columns: [id INT]")).isEmpty();
        write("a.csv", "id,name");
        assertThat(columns("path: data")).isEqualTo("id VARCHAR, name VARCHAR");
        assertThat(read("path: data")).isEmpty();
    }

    @Test
    void ourOwnPartsKeepEmptyRowsAndOddText() {
        ourPart("one", "a\nx;y\n\n\"\"\nz;w\n");
        assertThat(read("path: data/one")).containsExactly("x;y", "NULL", "", "z;w");
        ourPart("two", "a,b,c\n,,\n\"1,234\",31/01/2024,09:30\ntotal,,\n");
        assertThat(read("path: data/two"))
                .containsExactly("NULL|NULL|NULL", "1,234|31/01/2024|09:30", "total|NULL|NULL");
        ourPart("three", "a,b\n1, 2\n\"\",3\n");
        assertThat(read("path: data/three")).containsExactly("1| 2", "|3");
    }

    @ParameterizedTest
    @ValueSource(strings = {"x.csv", "part-x.csv", "part-00000-0123456789abcdef.csv"})
    void aNameDoesNotChangeAValue(String name) {
        write(name, "d;n\n31/01/2024;1,5\n15/02/2024;2\n");
        write("_SUCCESS", "");
        assertThat(read("path: data")).containsExactly("2024-01-31|1.5", "2024-02-15|2.0");
    }

    @Test
    void anEnginesFirstRowIsAHeaderOnlyIfSomethingShowsIt() {
        write("_SUCCESS", "");
        write("part-00000-1f2e-c000.csv", "alice,paris\nbob,rome\n");
        assertThat(failure("path: data")).contains("part-00000-1f2e-c000.csv", "'alice,paris'", "options.header");
        write("part-00001-1f2e-c000.csv", "carol,oslo\n");
        assertThat(failure("path: data")).contains("options.header");
        assertThat(read("path: data, options: {header: false}"))
                .containsExactly("alice|paris", "bob|rome", "carol|oslo");

        write("part-00000-1f2e-c000.csv", "name,age\n");
        write("part-00001-1f2e-c000.csv", "name,age\ncarol,30\n");
        assertThat(read("path: data")).containsExactly("carol|30");
    }

    @Test
    void noRowOfAnEnginesIsSkippedUnasked() {
        write("part-0.csv", "a,b\n1,x\n,\n");
        assertThat(failure("path: data")).contains("part-0.csv, line 3", "options.skipEmptyRows");
        assertThat(read("path: data, options: {skipEmptyRows: false}")).containsExactly("1|x", "NULL|NULL");
        write("part-0.csv", "Sales\n" + CLEAN);
        assertThat(failure("path: data")).contains("part-0.csv, line 1", "options.skipRows to 1");
    }

    @Test
    void aBlankLineAmongTheValuesOfOneColumnMayBeNull() {
        write("a.csv", "v\n1\n\n3\n");
        assertThat(failure("path: data")).contains("a.csv, line 3", "options.skipEmptyRows");
        assertThat(read("path: data, options: {skipEmptyRows: false}")).containsExactly("1", "NULL", "3");
        assertThat(read("path: data, options: {skipEmptyRows: true}")).containsExactly("1", "3");
        write("a.csv", "v\n1\n3\n\n\n");
        assertThat(read("path: data, minPartitions: 7")).containsExactly("1", "3");
    }

    @Test
    void aTitleAboveOneColumnIsNotTakenForItsName() {
        write("a.csv", "# Exported today\n# Source: shop\nv\n1\n2\n");
        assertThat(failure("path: data")).contains("a.csv, line 1", "options.skipRows to 2");
        assertThat(read("path: data, options: {skipRows: 2}")).containsExactly("1", "2");
        write("a.csv", "v\nn/a\n1\n2\n");
        assertThat(failure("path: data")).contains("'n/a'", "options.nullValues");
    }

    @Test
    void aHeaderThatIsRepeatedWithItsByteOrderMarkIsNoRow() {
        write("a.csv", "\uFEFFa,b\nx,y\n".repeat(2));
        assertThat(failure("path: data")).contains("line 3", "repeats the header");
    }

    private void ourPart(String output, String text) {
        write(output + "/part-00000-0123456789abcdef.csv", text);
        write(output + "/_croupier/commit-1", """
                {"version": 1, "job": "j", "output": 0, "rows": 0, "add": [], "delete": [], "abandoned": [], "shuffles": {}}
                """);
        write(output + "/_croupier/done-1-0123456789abcdef", "");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "12,50 3,75 | 2.500 1.125 | decimalSeparator",
                "1.234 2.500 | 2.5 1.12 | decimalSeparator",
                "1,234 2,500 | \"1,234.5\" 7 | decimalSeparator",
                "31/01/2024 30/01/2024 | 01/02/2024 03/02/2024 | dateFormat"
            })
    void filesWithOneDelimiterDoNotSettleTheValuesOfThoseWithAnother(String german, String american, String option) {
        write("de.csv", "id;v\n1;" + german.replace(" ", "\n2;") + "\n");
        write("us.csv", "id,v\n3," + american.replace(" ", "\n4,") + "\n");

        assertThat(failure("path: data")).contains("column 'v'", option);
    }

    @Test
    void filesWithDifferentDelimitersAgreeOnPlainNumbers() {
        write("de.csv", "id;v\n1;7\n");
        write("us.csv", "id,v\n2,2.25\n");

        assertThat(read("path: data")).containsExactly("1|7.0", "2|2.25");
    }

    @Test
    void oneColumnMayHaveDecimalCommas() {
        write("a.csv", "price\n12,50\n3,05\n");

        assertThat(read("path: data, options: {decimalSeparator: ','}")).containsExactly("12.5", "3.05");

        write("a.csv", "12,50\n3,05\n");
        assertThat(read("path: data, options: {decimalSeparator: ',', header: false}"))
                .containsExactly("12.5", "3.05");
    }

    @Test
    void aSlashBetweenBracesIsRefusedEvenIfTheInputMayBeEmpty() {
        write("2025/12/a.csv", "a\n1\n");

        assertThat(failure("path: 'data/{2025/12,2026/01}/*.csv', allowEmpty: true"))
                .contains("List such folders in paths");
    }
}
