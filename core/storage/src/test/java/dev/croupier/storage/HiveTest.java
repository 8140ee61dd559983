package dev.croupier.storage;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class HiveTest {
    @ParameterizedTest
    @CsvSource({
        "'a b+}ü', 'k=a b+}ü'",
        "12:00/50%, k=12%3A00%2F50%25",
        "null, k=%6Eull",
        "a._COPYING_, k=a._COPYING%5F",
        "a_$folder$, k=a_$folder%24",
        "__HIVE_DEFAULT_PARTITION__, k=%5F_HIVE_DEFAULT_PARTITION__",
        ", k=__HIVE_DEFAULT_PARTITION__"
    })
    void aValueComesBackFromItsFolder(String value, String folder) {
        assertThat(Hive.folder("k", value)).isEqualTo(folder);
        assertThat(Hive.parse(folder)).contains(new Hive.Partition("k", value, false));
    }

    @ParameterizedTest
    @CsvSource({"k=M%C3%BCnchen%20%24, München $", "k=100%, 100%", "k=a=b, a=b", "k=, ''"})
    void readsWhatOthersWrite(String folder, String value) {
        assertThat(Hive.parse(folder)).contains(new Hive.Partition("k", value, false));
    }

    @ParameterizedTest
    @ValueSource(strings = {"2024", "=a"})
    void otherFoldersAreNoPartitions(String folder) {
        assertThat(Hive.parse(folder)).isEmpty();
    }
}
