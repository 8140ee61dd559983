package dev.croupier.table.read;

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
            {'id': 2.6} => the value '2.6' in column 'id'
            {'new': 1} => the key 'new'
            {'s': {'new': 1}} => the key 'new'
            {'s': {'xs': [2.6]}} => in column 's' does not fit STRUCT("xs" BIGINT[])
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
