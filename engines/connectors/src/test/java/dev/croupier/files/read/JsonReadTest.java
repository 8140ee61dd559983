package dev.croupier.files.read;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class JsonReadTest extends Inputs {
    @Test
    void keysAreMatchedByNameAcrossRowsAndFiles() {
        json("a.json", "\uFEFF{'id': 1, 'zip': '007', 'n': '12'}\r\n\r\n{'zip': '', 'ID': 2.5, 'n': null}");
        json("b.jsonl", "{'day': '2024-01-05', 'ok': true}\n");
        assertThat(columns("path: data")).isEqualTo("id DOUBLE, zip VARCHAR, n VARCHAR, day DATE, ok BOOLEAN");
        for (int partitions : new int[] {1, 40}) {
            assertThat(read("path: data, minPartitions: " + partitions))
                    .containsExactly("1.0|007|12|NULL|NULL", "2.5||NULL|NULL|NULL", "NULL|NULL|NULL|2024-01-05|true");
        }
    }

    @Test
    void nestedValuesKeepTheirDigits() {
        json("a.json", """
                {'a': {'big': 12345678901234567890123, 'xs': [[1], [], null]}, 'ps': [{'p': 0.12345678901234567891}]}
                {'a': {'XS': [[2.5, null]]}, 'ps': [null, {}], 'e': {}}
                {'a': null}
                """);
        assertThat(columns("path: data"))
                .isEqualTo("a STRUCT(big DECIMAL(38,0), xs DOUBLE[][]), ps STRUCT(p DECIMAL(38,20))[], e JSON");
        assertThat(read("path: data"))
                .containsExactly(
                        "{'big': 12345678901234567890123, 'xs': [[1.0], [], NULL]}|[{'p': 0.12345678901234567891}]|NULL",
                        "{'big': NULL, 'xs': [[2.5, NULL]]}|[NULL, {'p': NULL}]|{}",
                        "NULL|NULL|NULL");
    }

    @Test
    void valuesOfDifferentKindsNameBothFilesAndMayBeDeclaredJson() {
        json("a.json", "{'v': 'text'}\n");
        json("b.json", "{'v': {'x': 1.10}}\n");
        assertThat(failure("path: data")).contains("data/a.json, line 1", "data/b.json, line 1", "JSON");
        assertThat(read("path: data, columns: [v JSON]")).containsExactly("\"text\"", "{\"x\":1.10}");
    }

    @Test
    void declaredColumnsLeaveOtherKeysOut() {
        json("a.json", "{'m': {'a': 1, 'A': 2}, 's': {'x': 1, 'y': 2}, 'other': 1}\n{}\n");
        assertThat(read("path: data, columns: ['m MAP(TEXT, INT)', s STRUCT(x INT), rare DATE]"))
                .containsExactly("{a=1, A=2}|{'x': 1}|NULL", "NULL|NULL|NULL");
        assertThat(failure("path: data, columns: [othre INT]"))
                .startsWith("INVALID_JOB")
                .contains("othre", "other");
    }

    @ParameterizedTest
    @CsvSource(delimiterString = " => ", quoteCharacter = '`', textBlock = """
            {'id': 'two'} => the value 'two' in column 'id'
            {'s': {'xs': [true]}} => in column 's' does not fit STRUCT("xs" BIGINT[])
            {'s': 5} => the value '5' of 's'
            {'id': 1, 'id': 2} => the key 'id' twice
            {'pad': '\\ud800'} => half of a character
            {'\\u0000': 1} => NUL
            {'id': 1 => not one JSON object
            {'id': 1} {'id': 2} => not one JSON object
            [1] => not one JSON object
            """)
    void aRowBeyondTheSampleThatDoesNotFitIsBadAndTheNextIsNot(String row, String problem) {
        String usual = "{'id': 1, 's': {'xs': [1]}, 'pad': '" + "x".repeat(10_000) + "'}\n";
        json("a.json", usual.repeat(250) + row + "\n{'id': 9}\n");
        String step = "path: data/a.json, minPartitions: 2";
        assertThat(failure(step))
                .startsWith("BAD_DATA: data/a.json, line 251: ")
                .contains(problem);
        assertThat(read(step + ", badRows: {path: data/bad}")).hasSize(251).endsWith("9|NULL|NULL");
        assertThat(rejects(step + ", badRows: {path: data/bad}"))
                .singleElement()
                .asString()
                .startsWith("data/a.json|251|" + row.replace('\'', '"') + "|");
    }

    @ParameterizedTest
    @CsvSource(delimiterString = " => ", quoteCharacter = '`', textBlock = """
            {'other': 1} => id INT, other INT => NULL|1
            {'E': 1, 'e': 'trade'}\\n{'E': 2} => e TEXT => trade,NULL
            {'k': {'t': 1, 'T': 2}} => k STRUCT(T INT) => {'T': 2}
            {'\\u0000': 1, 'x': '\\ud800', 'id': 3} => id INT => 3
            {'s': {'x': 1, 'y': 2}, 'n': 3} => s STRUCT(x INT), '*' => {'x': 1}|3
            {'m': {'1': 'a'}, 'xy': [1, 2]} => 'm MAP(INT, TEXT)', 'xy INT[2]' => {1=a}|[1, 2]
            """)
    void whatColumnsLeavesOutDoesNotMatter(String lines, String columns, String rows) {
        json("a.json", lines.replace("\\n", "\n"));
        assertThat(read("path: data, columns: [" + columns + "]")).containsExactly(rows.split(",(?! )"));
    }

    @Test
    void anUnwantedValueMayBeOfAnySizeAndDepth() {
        json(
                "a.json",
                "{'deep': " + "[".repeat(5000) + "]".repeat(5000) + ", 'long': " + "9".repeat(5000) + ", '"
                        + "k".repeat(60_000) + "': 1, 'id': 7}");
        assertThat(read("path: data, columns: [id INT]")).containsExactly("7");
        assertThat(failure("path: data, columns: [deep JSON]")).contains("line 1", "nested more than 500 deep");
    }

    @Test
    void numbersThatAreNotFiniteMayBeStrings() {
        json("a.json", "{'x': 'NaN'}\n{'x': 1}\n{'x': 'Infinity'}\n{'x': '-Infinity'}\n");
        assertThat(columns("path: data")).isEqualTo("x DOUBLE");
        assertThat(read("path: data")).containsExactly("nan", "1.0", "inf", "-inf");
    }

    @Test
    void datesAmongBlankStringsAreNotLeftToSortAsText() {
        json("a.json", "{'d': '31/01/2024'}\n{'d': ''}\n");
        assertThat(failure("path: data")).contains("column 'd'", "nullValues");
        assertThat(read("path: data, options: {nullValues: ['']}")).containsExactly("2024-01-31", "NULL");
    }

    @Test
    void anArrayOrIndentedJsonIsRefusedByName() {
        for (String text : new String[] {"[{'a': 1}, {'a': 2}]", "{\n  'a': 1\n}\n"}) {
            json("a.json", text);
            assertThat(failure("path: data"))
                    .startsWith("BAD_DATA: data/a.json, line 1")
                    .contains("JSON Lines");
        }
    }

    private void json(String name, String singleQuoted) {
        write(name, singleQuoted.replace('\'', '"'));
    }
}
