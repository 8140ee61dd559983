package dev.croupier.crd;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class JsonTest {
    @Test
    void parsesAndPrintsAsAMapperDoes() throws IOException {
        String text = """
                {"texts": ["", "\\"é\\u0000\\n😀"], "": {"none": null, "empty": [{}, []]}, "truths": [true, false],
                 "numbers": [-1, 4294967296, 18446744073709551615, 0.1, 1e300, -0.0]}
                """;
        JsonNode expected = new ObjectMapper().readTree(text);

        assertThat(Json.parse(text)).isEqualTo(expected);
        assertThat(Json.print(expected)).isEqualTo(expected.toString());
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "[1,", "{\"a\":", "{\"a\": 1", "[}", "word"})
    void refusesWhatIsNotAWholeValue(String text) {
        assertThatIOException().isThrownBy(() -> Json.parse(text));
    }
}
