package dev.croupier.storage;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class VersionsTest {
    @TempDir
    Path pods;

    @Test
    void eachPodsCopyOfAConfigMapIsOneVersionUntilItsContentChanges() throws IOException {
        Path driver = mountConfigMap(1, "ace");
        Path executor = mountConfigMap(2, "ace");
        Path edited = mountConfigMap(3, "two");

        assertThat(find(driver)).hasSize(1).isEqualTo(find(executor)).isNotEqualTo(find(edited));
        assertThat(find(driver.resolve("words.txt")))
                .hasSize(1)
                .isEqualTo(find(executor.resolve("words.txt")))
                .isNotEqualTo(find(edited.resolve("words.txt")));
    }

    private static List<StoredFile> find(Path volume) {
        try (Storages storages = new Storages(Map.of("data", volume))) {
            return storages.find("data");
        }
    }

    /** Lays the files out as a kubelet does. */
    private Path mountConfigMap(int time, String words) throws IOException {
        Path volume = pods.resolve("pod-" + time);
        Path copy = Files.createDirectories(volume.resolve(".." + time));
        Files.setLastModifiedTime(Files.writeString(copy.resolve("words.txt"), words), FileTime.fromMillis(time));
        Files.createSymbolicLink(volume.resolve("..data"), copy.getFileName());
        Files.createSymbolicLink(volume.resolve("words.txt"), Path.of("..data/words.txt"));
        return volume;
    }
}
