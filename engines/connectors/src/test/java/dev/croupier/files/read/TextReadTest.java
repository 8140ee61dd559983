package dev.croupier.files.read;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.github.luben.zstd.Zstd;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TextReadTest extends Inputs {
    @Test
    void anyByteIsTextAndEmptyLinesAreRows() {
        List<String> lines = List.of("\"a\",b", "", " \0\1\1 \\ ", "\1", "", "\uFEFFé");
        write("a.txt", "\uFEFF" + String.join("\r\n", lines));
        for (int partitions : new int[] {1, 3, 100}) {
            assertThat(read("path: data/a.txt, minPartitions: " + partitions)).isEqualTo(lines);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"txt", "csv", "json"})
    void aValueMayHaveTwentyMebibytes(String extension) {
        String value = "x".repeat(20 << 20);
        String text = switch (extension) {
            case "csv" -> "line\na\n\"" + value + "\"\nb\n";
            case "json" -> "{\"line\":\"a\"}\n{\"line\":\"" + value + "\"}\n{\"line\":\"b\"}\n";
            default -> "a\n" + value + "\nb\n";
        };
        write("a." + extension, text);
        assertThat(read("path: data").stream().map(String::length)).containsExactly(1, 20 << 20, 1);
    }

    @Test
    void invalidUtf8IsABadRowAtItsLineInTheFile() {
        write("a.txt", ("ok\n".repeat(500) + "café\n" + "ok\n".repeat(100)).getBytes(ISO_8859_1));
        String step = "path: data/a.txt, minPartitions: 7";
        assertThat(failure(step)).startsWith("BAD_DATA: data/a.txt, line 501: ").contains("options.encoding");
        assertThat(read(step + ", badRows: {path: data/bad}")).hasSize(600);
        assertThat(rejects(step + ", badRows: {path: data/bad}"))
                .singleElement()
                .asString()
                .startsWith("data/a.txt|501|caf\uFFFD|");
        assertThat(read(step + ", options: {encoding: windows-1252}"))
                .hasSize(601)
                .contains("café");
    }

    @Test
    void aByteThatItsEncodingLacksIsABadRow() {
        write("a.txt", new byte[] {'a', '\n', (byte) 0x81, '\n'});
        assertThat(failure("path: data, options: {encoding: windows-1252}")).contains("a.txt, line 2");
    }

    @Test
    void compressedFilesOfSeveralMembersAreReadWhole() throws IOException {
        ByteArrayOutputStream gzip = new ByteArrayOutputStream();
        ByteArrayOutputStream zstd = new ByteArrayOutputStream();
        for (String member : List.of("a\n", "b\n")) {
            gzip.write(gzip(member));
            zstd.write(Zstd.compress(member.getBytes(UTF_8)));
        }
        write("1.txt.gz", gzip.toByteArray());
        write("2.TXT.ZST", zstd.toByteArray());
        assertThat(read("path: data, minPartitions: 9")).containsExactly("a", "b", "a", "b");
        write("plain", gzip.toByteArray());
        assertThat(read("path: data/plain, format: text, options: {compression: gzip}"))
                .containsExactly("a", "b");
    }

    @Test
    void aCutCompressedFileFailsByNameEvenWithBadRows() throws IOException {
        String text = IntStream.range(0, 5000).mapToObj(i -> i * 7919 + "\n").collect(Collectors.joining());
        for (String name : List.of("a.txt.gz", "a.txt.zst")) {
            byte[] whole = name.endsWith("gz") ? gzip(text) : Zstd.compress(text.getBytes(UTF_8));
            for (int length : new int[] {0, 1, 5, whole.length / 2, whole.length - 1}) {
                write(name, Arrays.copyOf(whole, length));
                assertThat(failure("path: data/" + name + ", badRows: {path: data/bad}"))
                        .startsWith("BAD_DATA: data/" + name + " is cut short");
            }
        }
    }

    @Test
    void aGzipFileThatIsCutInTheHeaderOfALaterMemberFails() throws IOException {
        ByteArrayOutputStream members = new ByteArrayOutputStream();
        members.write(gzip("a\n"));
        members.write(gzip("b\n"), 0, 5);
        write("a.txt.gz", members.toByteArray());
        assertThat(failure("path: data")).startsWith("BAD_DATA: data/a.txt.gz is cut short");
    }

    @Test
    void rowsAndBytesAreCountedWhenNoColumnIsNeeded() {
        write("a.txt", "a\n\nb\n");
        Source source = open("path: data/a.txt, minPartitions: 2");
        assertThat(rows(source.scan(session, Set.of(), List.of()), source.schema()))
                .hasSize(3);
        assertThat(runtime.metrics().total().getRecordsRead()).isEqualTo(3);
        assertThat(runtime.metrics().total().getBytesRead()).isEqualTo(5);
    }

    private static byte[] gzip(String text) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (GZIPOutputStream gzip = new GZIPOutputStream(bytes)) {
            gzip.write(text.getBytes(UTF_8));
        }
        return bytes.toByteArray();
    }
}
