package dev.croupier.shuffle;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.croupier.proto.MapStatus;
import dev.croupier.shuffle.format.MapFile;
import dev.croupier.shuffle.format.ShuffleHandle;
import dev.croupier.shuffle.format.ShuffleVolume;
import dev.croupier.shuffle.write.HashShuffleWriter;
import dev.croupier.shuffle.write.VolumeFull;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;

class ShuffleVolumeTest extends ShuffleFixture {
    private static final ShuffleHandle SHUFFLE = new ShuffleHandle("s", 2, 3);

    @Test
    void theInventoryRepeatsWhatEachWholeOutputReported() throws IOException {
        MapStatus first = volume("a").write(SHUFFLE, 0, List.of(text(1, "rows")));
        MapStatus empty = volume("a").write(SHUFFLE, 1, List.of());
        Path file = volume("a").file(SHUFFLE, first.getLocation());
        Files.copy(file, file.resolveSibling("s_1_misnamed.map"));
        Files.copy(file, ShuffleVolume.unfinished(file));

        assertThat(inventory()).containsExactlyInAnyOrder(first, empty);
        assertThat(first.getInputVersion()).isEqualTo("input");
    }

    @Test
    void anOutputThatIsCutOrWhoseStatusIsChangedAtAnyByteIsLeftOut() throws IOException {
        MapStatus status = volume("a").write(SHUFFLE, 0, List.of(text(1, "rows")));
        Path file = volume("a").file(SHUFFLE, status.getLocation());
        byte[] sound = Files.readAllBytes(file);

        for (int length = 0; length < sound.length; length++) {
            Files.write(file, Arrays.copyOf(sound, length));
            assertThat(inventory()).as("cut to %d", length).isEmpty();
        }
        for (int i = 0; i < MapFile.HEADER_BYTES + status.getSerializedSize(); i++) {
            byte[] changed = sound.clone();
            changed[sound.length - MapFile.TRAILER_BYTES + i]++;
            Files.write(file, changed);
            assertThat(inventory()).as("byte %d", i).isEmpty();
        }
    }

    @Test
    @EnabledOnOs(OS.LINUX)
    void aWriterThatFindsNoRoomNamesTheVolumeAndLeavesNothing() throws IOException {
        ShuffleVolume volume = volume("a").files();
        Files.createSymbolicLink(ShuffleVolume.unfinished(volume.file("s", 0, "attempt")), Path.of("/dev/full"));

        try (HashShuffleWriter writer = new HashShuffleWriter(volume, SHUFFLE, 0, "attempt", "input")) {
            writer.addSegment(0, new ByteArrayInputStream(new byte[1]));
            assertThatThrownBy(writer::finish)
                    .isInstanceOf(VolumeFull.class)
                    .hasMessageStartingWith("shuffle volume a is full");
        }

        assertThat(volume.folder()).isEmptyDirectory();
    }

    private List<MapStatus> inventory() throws IOException {
        List<MapStatus> outputs = new ArrayList<>();
        volume("a").files().inventory(outputs::add);
        return outputs;
    }
}
