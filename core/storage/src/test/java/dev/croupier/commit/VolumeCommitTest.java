package dev.croupier.commit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.croupier.failure.JobFailure;
import dev.croupier.storage.Location;
import dev.croupier.storage.Storages;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class VolumeCommitTest extends CommitContract {
    @Override
    String newRoot() {
        return "data";
    }

    @Test
    void aJobThatFailsRemovesTheFoldersItMadeAndNoOthers() throws IOException {
        Files.createDirectory(volume.resolve("a"));
        output = root.child("a/b/out");
        OutputCommitter committer = committer("job", SaveMode.ERROR);
        Staging staging = committer.begin();
        stage(staging, "job", "k=1/");

        committer.abort();

        assertThatThrownBy(() -> stage(staging, "late", "")).isInstanceOf(UncheckedIOException.class);
        assertThat(volume.resolve("a")).isEmptyDirectory();
    }

    @Test
    void overwritingRemovesOldFoldersAndLinksButNotWhatTheyPointTo() throws IOException {
        run("old", SaveMode.ERROR, "k=1/j=1/");
        Path elsewhere = Files.writeString(scratch.resolve("precious"), "kept");
        Files.createSymbolicLink(volume.resolve("a/out/link"), scratch);

        run("new", SaveMode.OVERWRITE, "");

        assertThat(parts()).containsExactly("new");
        assertThat(volume.resolve("a/out/k=1")).doesNotExist();
        assertThat(elsewhere).hasContent("kept");
    }

    @Test
    void aLinkToAVolumesRootIsNeverOverwritten() throws IOException {
        Files.createSymbolicLink(volume.resolve("link"), volume);
        output = root.child("link");

        assertThatThrownBy(() -> committer("job", SaveMode.OVERWRITE).checkPlace())
                .hasMessageContaining("a whole volume");
    }

    @Test
    void aVolumeWithNoHardLinksIsRefusedBeforeAnythingIsStaged() throws IOException {
        try (FileSystem zip = FileSystems.newFileSystem(scratch.resolve("a.zip"), Map.of("create", "true"))) {
            Storages noLinks = new Storages(Map.of("data", zip.getPath("/")));

            assertThatThrownBy(new JobOutputs("job", noLinks).committer(output, SaveMode.ERROR, 0)::begin)
                    .isInstanceOf(JobFailure.class)
                    .hasMessageContaining("the volume data: it has no hard links");
        }
    }

    @Test
    void aTableIsSeenBeyondALinkAndAboveAVolume() throws IOException {
        Files.writeString(
                Files.createDirectories(scratch.resolve("t/_delta_log")).resolve("0.json"), "{}");
        Path partition = Files.createDirectory(scratch.resolve("t/day=1"));
        Files.createSymbolicLink(volume.resolve("latest"), partition);
        JobOutputs job = new JobOutputs("job", new Storages(Map.of("data", volume, "day", partition)));

        for (String path : List.of("data/latest/*.parquet", "day/new")) {
            assertThatThrownBy(() -> job.lister().list(List.of(path))).hasMessageContaining("is a Delta table");
            assertThatThrownBy(job.committer(new Location(path), SaveMode.APPEND, 0)::checkPlace)
                    .hasMessageContaining("is a Delta table");
        }
    }

    @Test
    void aRecordCannotReachOutsideItsOutput() throws IOException {
        putRecord("{\"version\":1,\"job\":\"x\",\"output\":0,\"rows\":0,\"add\":[],\"delete\":[\"../other\"]}");
        Path other = Files.writeString(volume.resolve("a/other"), "kept");

        assertThatThrownBy(() -> run("job", SaveMode.APPEND, "")).hasMessageContaining("not a commit record");
        assertThat(other).exists();
    }
}
