package dev.croupier.files.csv.dialect;

import static org.assertj.core.api.Assertions.assertThat;

import dev.croupier.files.csv.CsvFormat;
import dev.croupier.files.csv.CsvRows;
import dev.croupier.files.csv.Dialect;
import dev.croupier.files.csv.RecordStart;
import dev.croupier.files.values.Spellings;
import dev.croupier.lines.MemoryFile;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CsvSplitTest {
    @ParameterizedTest
    @ValueSource(strings = {"", "\uFEFF"})
    void aQuotedNewlineSurvivesEverySplitSize(String mark) throws IOException {
        MemoryFile file = new MemoryFile(mark + "id,note\n1,\"x\n2,fake\ny\"\n3,ok\n");
        for (int split = 1; split <= file.size(); split++) {
            assertThat(rows(file, "\"", split)).containsExactly("1|x\n2,fake\ny", "3|ok");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"\"", "\\"})
    void randomFilesReadTheSameAtAnySplitSize(String escape) throws IOException {
        Random random = new Random(2);
        List<String> pieces = List.of("\n", "\r\n", ",", "\"", "\\", "a", "é", "7,b\n");
        for (int round = 0; round < 10; round++) {
            StringBuilder text = new StringBuilder("id,note\n");
            List<String> expected = new ArrayList<>();
            for (int id = 0; id < 2000; id++) {
                StringBuilder value = new StringBuilder();
                random.ints(random.nextInt(5), 0, pieces.size()).forEach(piece -> value.append(pieces.get(piece)));
                String note = random.nextInt(10) == 0 ? "5\" pipe" : value.toString();
                String escaped = (escape.equals("\\") ? note.replace("\\", "\\\\") : note).replace("\"", escape + "\"");
                text.append(id).append(',').append(note.startsWith("5") ? note : '"' + escaped + '"');
                text.append(random.nextBoolean() ? "\n" : "\r\n");
                expected.add(id + "|" + note);
            }
            assertThat(rows(new MemoryFile(text.toString()), escape, 100 + random.nextInt(3000)))
                    .isEqualTo(expected);
        }
    }

    @Test
    void aLongQuotedFieldThatLooksLikeRowsIsOneField() throws IOException {
        String note = "9,fake\n".repeat(30_000);
        assertThat(rows(new MemoryFile("id,note\n1,\"" + note + "\"\n2,ok\n"), "\"", 20_000))
                .containsExactly("1|" + note, "2|ok");
    }

    @Test
    void quotesThatMayAllOpenOrAllCloseAreSettledFromTheTop() throws IOException {
        assertThat(rows(new MemoryFile("id,note\n" + "\"\n\",\"\n\"\n".repeat(5000)), "\"", 7001))
                .hasSize(5000)
                .containsOnly("\n|\n");
    }

    @Test
    void aRangeOfAFileWithQuotesNeedsLittleOfTheRest() throws IOException {
        MemoryFile file = new MemoryFile("id,note\n" + "1,\"a\nb\"\n".repeat(200_000));
        assertThat(RecordStart.find(file.text(), new Dialect(",", '"', '"', false), 8, 800_003))
                .hasValue(800_008);
        assertThat(file.requested()).isLessThan(50_000);
    }

    private static List<String> rows(MemoryFile file, String escape, int split) throws IOException {
        CsvOptions options = new CsvOptions(
                Optional.of(true),
                Optional.empty(),
                Optional.empty(),
                Optional.empty(),
                false,
                Optional.of(","),
                "\"",
                escape,
                List.of());
        CsvFormat format = new CsvSniffer(file.text().head(100, 1), options, Spellings.PLAIN, Author.CROUPIER)
                .format(List.of(), true);
        List<String> found = new ArrayList<>();
        for (long start = 0; start < file.size(); start += split) {
            try (CsvRows rows = format.rows(file.text(), start, Math.min(file.size(), start + split), List.of())) {
                while (rows.next()) {
                    assertThat(rows.problem()).isNull();
                    found.add(rows.value(0) + "|" + rows.value(1));
                }
            }
        }
        return found;
    }
}
