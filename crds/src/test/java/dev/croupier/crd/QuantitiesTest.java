package dev.croupier.crd;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class QuantitiesTest {
    @ParameterizedTest
    @CsvSource({
        "0, 0, 0",
        "1500, 1500, 1500",
        "2k, 2000, 2000",
        "512Mi, 536870912, 512Mi",
        "1.5Gi, 1610612736, 1536Mi",
        "2G, 2000000000, 1953125Ki",
        "2048Ti, 2251799813685248, 2048Ti"
    })
    void readsAndSpellsSizes(String written, long bytes, String spelled) {
        assertThat(Quantities.bytes(written)).isEqualTo(bytes);
        assertThat(Quantities.spell(bytes)).isEqualTo(spelled);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "512m", "2GB", "2 Gi", "-1Gi", "1.5", "99999999999Ti"})
    void refusesWhatIsNoSize(String written) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> Quantities.bytes(written))
                .withMessageContaining("such as 512Mi");
    }
}
