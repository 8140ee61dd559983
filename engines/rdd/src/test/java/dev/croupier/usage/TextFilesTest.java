package dev.croupier.usage;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.croupier.api.Pair;
import dev.croupier.api.Rdd;
import dev.croupier.api.WriteMode;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;

class TextFilesTest extends ProgramTestBase {
    @Test
    void eachLineIsReadOnceAtEverySplitSize() throws IOException {
        Path file = Files.writeString(data.resolve("in"), "\uFEFFaa\r\né\r\n\ncc\rlast");

        for (int splits = 1; splits <= Files.size(file); splits++) {
            assertThat(context.textFile("data/in", splits).collect()).containsExactly("aa", "é", "", "cc", "last");
        }
    }

    @Test
    void splitsAreHadoops() throws IOException {
        Files.writeString(data.resolve("a"), "123\n".repeat(5) + "1");
        Files.writeString(data.resolve("b"), "");
        try (OutputStream out = new GZIPOutputStream(Files.newOutputStream(data.resolve("c.gz")))) {
            out.write("x\ny\n".getBytes(StandardCharsets.UTF_8));
        }

        // Splits of 10 bytes: the last takes the odd byte, and a line that starts at a split's end is that split's.
        assertThat(byPartition(context.textFile("data/{a,b}", 2)))
                .extracting(List::size)
                .containsExactly(3, 3, 0);
        assertThat(byPartition(context.textFile("data/c.gz,data/b", 9))).containsExactly(List.of("x", "y"), List.of());
        assertThat(context.wholeTextFiles("data/[bc]*").collect())
                .containsExactly(Pair.of("data/b", ""), Pair.of("data/c.gz", "x\ny\n"));
    }

    @Test
    void badInputIsNamed() throws IOException {
        Files.write(data.resolve("latin"), "fine\nfine\ncafé\n".getBytes(StandardCharsets.ISO_8859_1));
        Rdd<String> lines = context.textFile("data/latin", 3);

        assertThatThrownBy(lines::count).hasMessageContaining("data/latin, line 3: the bytes are not UTF-8");
        assertThatThrownBy(() -> context.textFile("data/latin,data/none"))
                .hasMessageContainingAll("textFile at TextFilesTest.java:", "no file at data/none");
        Files.writeString(data.resolve("latin"), "other");
        assertThatThrownBy(lines::count).hasMessageContaining("data/latin was changed");
    }

    @Test
    void aFunctionThatSwallowsAFaultOfItsInputStillFails() throws IOException {
        Files.write(data.resolve("latin"), "fine\ncafé\n".getBytes(StandardCharsets.ISO_8859_1));
        Rdd<String> careless = context.textFile("data/latin", 1).mapPartitions(lines -> {
            try {
                return list(() -> lines).iterator();
            } catch (RuntimeException e) {
                return List.of("short").iterator();
            }
        });

        assertThatThrownBy(careless::count).hasMessageContaining("line 2: the bytes are not UTF-8");
    }

    @Test
    void anOutputHasAPartForEachPartitionAndCanBeReadBack() throws IOException {
        numbers(2, 3).keyBy(number -> "k").saveAsTextFile("data/out");

        try (Stream<Path> files = Files.list(data.resolve("out"))) {
            assertThat(files.map(file -> file.getFileName().toString().replaceAll("-\\w{16}", "")))
                    .containsExactlyInAnyOrder(
                            "part-00000.txt", "part-00001.txt", "part-00002.txt", "_SUCCESS", "_croupier");
        }
        assertThat(context.textFile("data/out").collect()).containsExactly("(k,0)", "(k,1)");
    }

    @Test
    void aRecordWithALineBreakIsNotSavedAsTwo() {
        assertThatThrownBy(() -> context.parallelize(List.of("a\nb")).saveAsTextFile("data/out"))
                .hasMessageContaining("holds a line break");
        assertThat(data).isEmptyDirectory();
    }

    @Test
    void aDeltaTableIsNotReadAsPlainFiles() throws IOException {
        Files.writeString(Files.createDirectories(data.resolve("t/_delta_log")).resolve("0.json"), "{}");
        Files.writeString(data.resolve("t/a"), "deleted\n");

        assertThatThrownBy(() -> context.textFile("data/t")).hasMessageContaining("data/t is a Delta table");
    }

    @Test
    void theModeSaysWhatBecomesOfOldData() throws IOException {
        for (String name : List.of("kept", "replaced")) {
            Files.writeString(Files.createDirectory(data.resolve(name)).resolve("old"), "old\n");
        }

        assertThatThrownBy(() -> numbers(1, 1).saveAsTextFile("data/kept")).hasMessageContaining("already holds data");
        numbers(1, 1).saveAsTextFile("data/kept", WriteMode.APPEND);
        numbers(1, 1).saveAsTextFile("data/replaced", WriteMode.OVERWRITE);

        assertThat(context.textFile("data/kept,data/replaced").collect()).containsExactly("old", "0", "0");
    }

    @Test
    void aJobMayNotWriteWhereItHasReadOrWritten() throws IOException {
        Files.writeString(Files.createDirectory(data.resolve("in")).resolve("a"), "a\n");
        Rdd<String> lines = context.textFile("data/in");
        lines.saveAsTextFile("data/out");

        assertThatThrownBy(() -> lines.saveAsTextFile("data/in", WriteMode.OVERWRITE))
                .hasMessageContaining("may not write where it reads");
        assertThatThrownBy(() -> lines.saveAsTextFile("data/out", WriteMode.APPEND))
                .hasMessageContaining("may not write twice");
        assertThat(data.resolve("in/a")).hasContent("a");
    }
}
