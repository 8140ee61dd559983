package dev.croupier.sql;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Columns that would sort or add up wrongly if they were taken as they stand. */
class TypedByPeopleTest extends StepsTestBase {
    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "a;+5 / b;-3 / c;+12 | Declare it as BIGINT or DOUBLE",
                "a;9am / b;10am | time of day",
                "a;31/01/2024 9h05 / b;15/02/2024 10h05 | options.timestampFormat",
                "a;01/02/2024 / b;02/01/2024 | %d/%m/%Y or %m/%d/%Y",
                "a;10,50 / b;12,00 / Summe;22,50 | footer"
            })
    void theJobFailsWithTheWayOut(String rows, String message) throws IOException {
        Files.writeString(data.resolve("in.csv"), "name;x\n" + rows.replace(" / ", "\n") + "\n");

        assertThat(failure("- read: {path: data/in.csv}\n- show: 9")).hasMessageContaining(message);
    }

    @Test
    void declaredNumbersMayHaveAPlus() throws IOException {
        Files.writeString(data.resolve("in.csv"), "x\n+5\n-3\n");

        assertThat(rows("- read: {path: data/in.csv, columns: [x BIGINT]}")).containsExactly("5", "-3");
    }
}
