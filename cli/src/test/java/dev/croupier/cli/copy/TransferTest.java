package dev.croupier.cli.copy;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class TransferTest {
    @TempDir
    Path here;

    @TempDir
    Path claim;

    private Shell shell;

    @BeforeEach
    void connect() {
        shell = new LocalShell(claim, "\"$@\"");
    }

    @ParameterizedTest
    @ValueSource(strings = {"-rf", "a b", "$(touch x);'\"`", "*", "back\\nslash", "line\nend\n", "..é", "a:b"})
    void anyNameGoesThereAndBack(String name) throws Exception {
        write(here.resolve("in").resolve(name).resolve("long".repeat(40) + name), "text");
        Files.createDirectory(here.resolve("in").resolve(name).resolve("empty"));

        upload("in/" + name, "data:" + name + "/");
        upload("in/" + name, "data:" + name + "/");
        CopyTotals copied = download("data:" + name + "/" + name, "out/");

        assertThat(copied).isEqualTo(new CopyTotals(1, 4));
        assertThat(files(here.resolve("out")))
                .isEqualTo(files(here.resolve("in")))
                .hasSize(1);
        assertThat(here.resolve("out").resolve(name).resolve("empty")).isEmptyDirectory();
        assertThat(files(claim)).hasSize(1);
    }

    @ParameterizedTest
    @CsvSource({
        "a/f, new, new",
        "a/f, old/f, old/f",
        "a/f, old, old/f",
        "a/f, new/deep/, new/deep/f",
        "a/f, '', f",
        "a, new, new/f",
        "a/, old, old/a/f",
        "a/., old, old/f",
        "a/., '', f"
    })
    void bothDirectionsPlaceACopyAsCpDoes(String source, String target, String expected, @TempDir Path back)
            throws Exception {
        write(here.resolve("a/f"), "new");
        write(claim.resolve("old/f"), "old");
        write(back.resolve("old/f"), "old");
        Map<String, String> wanted = new TreeMap<>(Map.of("old/f", "old"));
        wanted.put(expected, "new");

        upload(source, "data:" + target);
        new Download(remote("data:" + source), back + "/" + target).run(new LocalShell(here, "\"$@\""));

        assertThat(files(claim)).isEqualTo(wanted);
        assertThat(files(back)).isEqualTo(wanted);
    }

    @Test
    void theRootComesWithItsLinksAsFiles() throws Exception {
        assertThat(download("data:", "out")).isEqualTo(CopyTotals.NOTHING);
        Path file = write(claim.resolve("file"), "text");
        Files.createLink(claim.resolve("hard"), file);
        Files.createSymbolicLink(claim.resolve("soft"), file);
        write(claim.resolve("lost+found/inode"), "");

        download("data:", "out");

        assertThat(files(here)).isEqualTo(Map.of("out/file", "text", "out/hard", "text", "out/soft", "text"));
    }

    /** Inside a header, between two entries, and inside a file. */
    @ParameterizedTest
    @ValueSource(ints = {0, 100, 512, 1500})
    void aCopyThatIsCutShortChangesNothing(int bytes) throws Exception {
        write(here.resolve("a/f"), "here".repeat(1000));
        write(claim.resolve("a/f"), "there".repeat(1000));

        shell = new LocalShell(claim, "head -c " + bytes + " | \"$@\"");
        assertThatIOException().isThrownBy(() -> upload("a", "data:"));
        shell = new LocalShell(claim, "\"$@\" | head -c " + bytes);
        assertThatIOException().isThrownBy(() -> download("data:a", ""));

        assertThat(files(here)).isEqualTo(Map.of("a/f", "here".repeat(1000)));
        assertThat(files(claim)).isEqualTo(Map.of("a/f", "there".repeat(1000)));
        assertThat(here.toFile().list()).containsExactly("a");
        assertThat(claim.toFile().list()).containsExactly("a");
    }

    @Test
    void twoOutputsAreNeverMixed() throws Exception {
        for (Path root : new Path[] {here, claim}) {
            write(root.resolve("counts/part-" + root.getFileName()), "rows");
            write(root.resolve("counts/_SUCCESS"), "");
        }

        assertThatIOException().isThrownBy(() -> upload("counts", "data:")).withMessageContaining("would be mixed");
        assertThatIOException().isThrownBy(() -> download("data:counts", "")).withMessageContaining("would be mixed");

        assertThatIOException()
                .isThrownBy(() -> upload("counts", "data:counts"))
                .withMessageContaining("would be mixed");
        assertThatIOException()
                .isThrownBy(() -> download("data:counts", "counts"))
                .withMessageContaining("would be mixed");

        assertThat(files(here)).hasSize(2);
        assertThat(files(claim)).hasSize(2);
    }

    @Test
    void whatIsWrongIsNamed() throws Exception {
        write(here.resolve("a/f"), "text");
        write(claim.resolve("a"), "text");

        assertThatThrownBy(() -> download("data:none", "out")).hasMessageContaining("no file or folder data:none");
        assertThatThrownBy(() -> upload("none", "data:")).hasMessageContaining("no file or folder");
        assertThatThrownBy(() -> upload("a", "data:")).hasMessageContaining("a is a file");
        assertThatThrownBy(() -> download("data:a", "")).hasMessageContaining("a is a folder");
        assertThatThrownBy(() -> remote("data:a/../../etc")).hasMessageContaining("cannot hold ..");
        assertThat(ClaimPath.parse("./10:30.csv")).isEmpty();
    }

    private void upload(String source, String target) throws Exception {
        new Upload(here + "/" + source, remote(target)).run(shell);
    }

    private CopyTotals download(String source, String target) throws Exception {
        return new Download(remote(source), here + "/" + target).run(shell);
    }

    private static ClaimPath remote(String argument) {
        return ClaimPath.parse(argument).orElseThrow();
    }

    private static Path write(Path file, String text) throws IOException {
        Files.createDirectories(file.getParent());
        return Files.writeString(file, text);
    }

    private static Map<String, String> files(Path root) throws IOException {
        Map<String, String> files = new TreeMap<>();
        try (Stream<Path> paths = Files.walk(root)) {
            for (Path file : paths.filter(Files::isRegularFile).toList()) {
                files.put(root.relativize(file).toString(), Files.readString(file));
            }
        }
        return files;
    }
}
