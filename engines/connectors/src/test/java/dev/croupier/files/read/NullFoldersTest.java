package dev.croupier.files.read;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Older releases of DuckDB spell NULL as {@code k=NULL}, which from Spark is that text. */
class NullFoldersTest extends Inputs {
    @Test
    void amongTypedValuesItIsNull() {
        folders("9", "10", "NULL");

        assertThat(columns("path: data")).isEqualTo("line VARCHAR, k BIGINT");
        assertThat(read("path: data")).containsExactly("x|10", "x|9", "x|NULL");
        assertThat(read("path: data, columns: [k INT]")).containsExactly("x|10", "x|9", "x|NULL");
    }

    @Test
    void amongTextItIsRefusedUntilDeclared() {
        folders("a", "null");

        assertThat(failure("path: data"))
                .startsWith("BAD_DATA: data/k=null/a.txt")
                .contains("VARCHAR");
        assertThat(read("path: data, columns: [k VARCHAR]")).containsExactly("x|a", "x|null");
    }

    @Test
    void besideAnotherSpellingOfNullItIsText() {
        folders("__HIVE_DEFAULT_PARTITION__", "a", "null");

        assertThat(read("path: data")).containsExactly("x|NULL", "x|a", "x|null");
    }

    @Test
    void ourOwnIsText() {
        folders("%6Eull", "9");

        assertThat(read("path: data")).containsExactly("x|null", "x|9");
    }

    private void folders(String... values) {
        Stream.of(values).forEach(value -> write("k=" + value + "/a.txt", "x\n"));
    }
}
