package dev.croupier.lines;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.croupier.failure.JobFailure;
import java.io.IOException;
import java.nio.charset.Charset;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TextFileTest {
    @Test
    void crlfAndWideCharactersSurviveEverySplitSize() throws IOException {
        assertAtEverySplitSize(new MemoryFile("aa\r\né\r\ncc"), List.of("aa", "é", "cc"));
    }

    @Test
    void randomTextHasTheLinesThatJavaSees() throws IOException {
        Random random = new Random(1);
        List<String> pieces = List.of("\n", "\r", "\r\n", "a", "é", "😀", "\0", "\"");
        for (int round = 0; round < 100; round++) {
            StringBuilder text = new StringBuilder();
            random.ints(random.nextInt(12), 0, pieces.size()).forEach(piece -> text.append(pieces.get(piece)));
            assertAtEverySplitSize(
                    new MemoryFile(text.toString()), text.toString().lines().toList());
        }
    }

    @Test
    void everyByteIsToldApartAtEveryPlaceInAWord() throws IOException {
        for (int value = 0; value < 256; value++) {
            for (int place = 0; place < 20; place++) {
                byte[] bytes = ("x".repeat(20) + "\né and a longer line").getBytes(UTF_8);
                bytes[place] = (byte) value;
                try (LineReader lines = new MemoryFile(bytes).text().lines(0, bytes.length)) {
                    lines.next();
                    assertThat(lines.to()).isEqualTo(value == '\n' || value == '\r' ? place : 20);
                    assertThat(lines.isValid()).isEqualTo(value < 128);
                }
            }
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {16 << 10, 64 << 10})
    void aCarriageReturnMayEndWhatHasBeenBuffered(int buffered) throws IOException {
        for (int length = buffered - 3; length <= buffered + 3; length++) {
            String first = "x".repeat(length);
            MemoryFile file = new MemoryFile(first + "\r\nb\r\n");
            for (long split : new long[] {length - 1, length, length + 1, length + 2, length + 3, file.size()}) {
                assertThat(lines(file, split)).containsExactly(first, "b");
            }
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"UTF-8", "UTF-16LE", "UTF-16BE", "UTF-32LE", "UTF-32BE"})
    void aByteOrderMarkGivesTheEncodingAndIsNoText(String encoding) throws IOException {
        Charset charset = Charset.forName(encoding);
        assertAtEverySplitSize(new MemoryFile("\uFEFFa\n😀\n\nb".getBytes(charset)), List.of("a", "😀", "", "b"));
        assertAtEverySplitSize(new MemoryFile("\uFEFF".getBytes(charset)), List.of());
    }

    @Test
    void aRangeFetchesLittleMoreThanItself() throws IOException {
        MemoryFile file = new MemoryFile("123456789\n".repeat(100_000));
        assertThat(file.text().countLines(300_000, 400_000)).isEqualTo(10_000);
        assertThat(file.requested()).isLessThan(120_000);
    }

    @Test
    void aLineOverTheLimitIsNamedFromAnyRange() {
        MemoryFile file = new MemoryFile("a\nb\n" + "x".repeat(LineReader.MAX_LENGTH + 100));
        for (long start : new long[] {0, 1, 4, 50}) {
            assertThatThrownBy(() -> file.text().countLines(start, file.size()))
                    .isInstanceOf(JobFailure.class)
                    .hasMessageStartingWith("memory, line 3: the line is longer than 32 MiB");
        }
    }

    private static void assertAtEverySplitSize(MemoryFile file, List<String> expected) throws IOException {
        for (long split = 1; split <= file.size(); split++) {
            assertThat(lines(file, split)).as("split at %d", split).isEqualTo(expected);
        }
    }

    private static List<String> lines(MemoryFile file, long split) throws IOException {
        List<String> found = new ArrayList<>();
        for (long start = 0; start < file.size(); start += split) {
            try (LineReader lines = file.text().lines(start, Math.min(file.size(), start + split))) {
                while (lines.next()) {
                    assertThat(lines.isValid()).isTrue();
                    found.add(lines.text());
                }
            }
        }
        return found;
    }
}
