package dev.croupier.commit;

import static dev.croupier.crd.WriteMode.APPEND;
import static dev.croupier.crd.WriteMode.ERROR;
import static dev.croupier.crd.WriteMode.OVERWRITE;
import static dev.croupier.crd.WriteMode.OVERWRITE_PARTITIONS;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.croupier.crd.WriteMode;
import dev.croupier.failure.JobFailure;
import dev.croupier.storage.Location;
import dev.croupier.storage.Storage;
import dev.croupier.storage.Storages;
import dev.croupier.storage.StoredFile;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** Publishing, on volumes and in S3. Each part here holds its job's name, and is shown as its folder and that name. */
abstract class CommitContract {
    private static final class Crash extends Error {
        private static final long serialVersionUID = 1L;
    }

    @TempDir
    Path volume;

    @TempDir
    Path scratch;

    Storages storages;
    Storage storage;
    Location root;
    Location output;

    abstract String newRoot();

    @BeforeEach
    void open() {
        root = new Location(newRoot());
        storages = new Storages(Map.of("data", volume));
        storage = storages.of(root);
        output = root.child("a/out");
    }

    @AfterEach
    void close() {
        storages.close();
    }

    @ParameterizedTest
    @EnumSource
    void aDriverThatCrashesAtAnyStepIsFinishedByItsRerun(WriteMode mode) {
        int steps = atEachStep(mode, () -> {
            if (storage.status(output.child("_SUCCESS")).isPresent()) {
                assertThat(parts()).as("_SUCCESS means whole").isIn(before(mode), after(mode));
            }
            throw new Crash();
        });

        assertThat(steps).isGreaterThanOrEqualTo(8);
    }

    @ParameterizedTest
    @EnumSource
    void aDriverThatPausesAtAnyStepDoesNoHarmAfterItsRerun(WriteMode mode) {
        assertThat(atEachStep(mode, () -> run("new", mode, "k=2/", "k=3/"))).isGreaterThanOrEqualTo(8);
    }

    @Test
    void anotherJobFirstCompletesTheLastRecord() {
        crashJustAfterTheRecord("first");

        assertThatThrownBy(() -> committer("second", ERROR).check()).hasMessageContaining("already holds data");
        assertThat(parts()).as("a check changes nothing").isEmpty();
        run("second", APPEND, "k=2/");

        assertThat(parts()).containsExactly("k=1/first", "k=2/second");
        assertNothingStaged();
    }

    @Test
    void aReaderRefusesAHalfPublishedOutput() {
        run("old", APPEND, "k=1/");
        Publishing.checkFinished(storages.find(root.toString()), storages);
        crashJustAfterTheRecord("new");

        assertThatThrownBy(() -> Publishing.checkFinished(storages.find(root.toString()), storages))
                .hasMessageStartingWith(output + " is half published");
    }

    @Test
    void aRecordWhoseFilesAreLostTouchesNothingAndSaysWhatToRemove() {
        run("old", APPEND, "k=1/");
        crashJustAfterTheRecord("lost");
        storage.deleteFolder(new Staging(output, CommitRecord.mark("lost", 0)).folder());
        Location record = output.child("_croupier/commit-2");

        assertThatThrownBy(() -> run("new", OVERWRITE, "")).hasMessageContaining("Remove " + record);
        assertThat(storage.status(output.child("_SUCCESS"))).isPresent();
        storage.delete(List.of(record));
        run("new", OVERWRITE, "");
        assertThat(parts()).containsExactly("new");
    }

    @Test
    void aDriverThatStallsWhileAnotherJobOverwritesLeavesThatOutputWhole() {
        Staged staged = stage(committer("stalled", ERROR).begin(), "stalled", "");
        Storage stalling = new SteppedStorage(storage, 1, () -> run("later", OVERWRITE, "")).storage();

        new OutputCommitter(stalling, output, ERROR, "stalled", 0).publish(List.of(staged), ".txt");

        assertThat(parts()).containsExactly("later");
        assertThat(storage.status(output.child("_SUCCESS"))).isPresent();
    }

    @Test
    void replacesAPartitionThatAnotherWriterEscapedDifferently() {
        storage.create(output.child("city=S%C3%A3o%20Paulo/data_0.txt"), new byte[1]);

        run("new", OVERWRITE_PARTITIONS, "city=São Paulo/");

        assertThat(parts()).containsExactly("city=São Paulo/new");
    }

    @Test
    void anAbortAfterTheRecordRollsForward() {
        crashJustAfterTheRecord("job");

        committer("job", ERROR).abort();

        assertThat(parts()).containsExactly("k=1/job");
    }

    @Test
    void aRerunFindsItsRecordBehindLaterOnes() {
        PublishedOutput first = run("first", APPEND, "");
        run("second", OVERWRITE, "");

        assertThat(run("first", APPEND, ""))
                .isEqualTo(first)
                .isEqualTo(new PublishedOutput(output.toString(), 1, 1, 5));
        assertThat(parts()).containsExactly("second");
    }

    @Test
    void aFinishedRecordIsNotReplayedOverAUsersChanges() {
        run("first", ERROR, "");
        storage.delete(List.of(storages.find(output.toString()).get(0).location()));

        run("second", ERROR, "");

        assertThat(parts()).containsExactly("second");
    }

    @Test
    void theModeIsCheckedAgainAtPublishing() {
        OutputCommitter slow = committer("slow", ERROR);
        slow.check();
        Staged staged = stage(slow.begin(), "slow", "");
        run("quick", ERROR, "");

        assertThatThrownBy(() -> slow.publish(List.of(staged), ".txt"))
                .isInstanceOfSatisfying(
                        JobFailure.class,
                        failure -> assertThat(failure.reason()).isEqualTo(JobFailure.Reason.OUTPUT_EXISTS));
        slow.abort();
        assertThat(parts()).containsExactly("quick");
        assertNothingStaged();
    }

    @Test
    void ofTwoJobsThatRaceForARecordTheLoserPlansAgain() {
        Staged staged = stage(committer("loser", OVERWRITE).begin(), "loser", "");
        Storage racing = new SteppedStorage(storage, 0, () -> run("winner", OVERWRITE, "")).storage();

        new OutputCommitter(racing, output, OVERWRITE, "loser", 0).publish(List.of(staged), ".txt");

        assertThat(parts()).containsExactly("loser");
    }

    @Test
    void onlyAcceptedAttemptsArePublishedAndALateOneLeavesNothing() {
        OutputCommitter committer = committer("job", ERROR);
        Staging staging = committer.begin();
        stage(staging, "rejected", "");

        committer.publish(List.of(stage(staging, "accepted", "")), ".txt");

        assertThatThrownBy(() -> stage(staging, "late", "")).isInstanceOf(UncheckedIOException.class);
        assertThat(parts()).containsExactly("accepted");
        assertNothingStaged();
    }

    @Test
    void aJobThatFailsLeavesTheOldOutputAsItWas() {
        run("old", ERROR, "");
        List<String> before = storage.entries(root);
        OutputCommitter committer = committer("new", OVERWRITE);
        Staging staging = committer.begin();
        Staged lost = stage(staging, "new", "");
        stage(staging, "new", "");
        storage.delete(List.of(staging.folder().child(lost.files().get(0).name())));

        assertThatThrownBy(() -> committer.publish(List.of(lost), ".txt")).hasMessageContaining("removed or changed");
        committer.abort();

        assertThat(storage.entries(root)).containsExactlyInAnyOrderElementsOf(before);
    }

    @Test
    void aRootIsNeverOverwritten() {
        output = new Location(root + "/x/..");

        assertThatThrownBy(() -> committer("job", OVERWRITE).check()).hasMessageContaining("would empty a whole");
    }

    @Test
    void aFileWhereAPartitionMustGoIsRefusedBeforeTheRecord() {
        storage.create(output.child("k=1"), new byte[1]);

        assertThatThrownBy(() -> run("job", OVERWRITE, "k=1/")).hasMessageContaining("k=1 is a file or link");
        assertThat(committer("job", OVERWRITE).isPublished()).isFalse();
    }

    @Test
    void carriesOutARecordOfFormatVersionOne() {
        storage.create(output.child("old"), new byte[1]);
        storage.create(output.child("_croupier/staging-eba0/a-0"), "kept".getBytes(UTF_8));
        putRecord("""
                {"version":1,"job":"uid","output":0,"rows":7,"delete":["old"],
                 "add":[{"staged":"_croupier/staging-eba0/a-0","path":"k=1/part-00000-eba0.txt","bytes":4}]}
                """);

        assertThat(run("uid", ERROR, "")).isEqualTo(new PublishedOutput(output.toString(), 7, 1, 4));
        assertThat(parts()).containsExactly("k=1/kept");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {"{\"version\":2} | Upgrade Croupier", "{\"vers | not a commit record"})
    void refusesARecordThatItCannotRead(String json, String message) {
        putRecord(json);

        assertThatThrownBy(() -> run("job", APPEND, ""))
                .isInstanceOf(JobFailure.class)
                .hasMessageContaining(message);
    }

    /** Publishes once for each step at which {@code action} can interrupt, reruns the job, and counts the steps. */
    private int atEachStep(WriteMode mode, Runnable action) {
        for (int step = 0; ; step++) {
            output = root.child("out" + step);
            if (mode != ERROR) {
                run("old", ERROR, "k=1/", "k=2/");
            }
            Staging staging = committer("new", mode).begin();
            List<Staged> results = List.of(stage(staging, "new", "k=2/"), stage(staging, "new", "k=3/"));
            SteppedStorage stepped = new SteppedStorage(storage, step, action);
            PublishedOutput published;
            try {
                published = new OutputCommitter(stepped.storage(), output, mode, "new", 0).publish(results, ".txt");
            } catch (Crash crash) {
                published = run("new", mode, "k=2/", "k=3/");
            }
            assertThat(published).isEqualTo(new PublishedOutput(output.toString(), 2, 2, 6));
            assertThat(parts()).as("step %d", step).isEqualTo(after(mode));
            assertThat(storage.status(output.child("_SUCCESS"))).isPresent();
            assertNothingStaged();
            if (!stepped.stopped()) {
                return step;
            }
        }
    }

    private static List<String> before(WriteMode mode) {
        return mode == ERROR ? List.of() : List.of("k=1/old", "k=2/old");
    }

    private static List<String> after(WriteMode mode) {
        if (mode == APPEND) {
            return List.of("k=1/old", "k=2/new", "k=2/old", "k=3/new");
        }
        return mode == OVERWRITE_PARTITIONS ? List.of("k=1/old", "k=2/new", "k=3/new") : List.of("k=2/new", "k=3/new");
    }

    private void crashJustAfterTheRecord(String job) {
        List<Staged> results = List.of(stage(committer(job, ERROR).begin(), job, "k=1/"));
        Runnable crash = () -> {
            throw new Crash();
        };
        for (int step = 0; !committer(job, APPEND).isPublished(); step++) {
            Storage crashing = new SteppedStorage(storage, step, crash).storage();
            assertThatThrownBy(() -> new OutputCommitter(crashing, output, APPEND, job, 0).publish(results, ".txt"))
                    .isInstanceOf(Crash.class);
        }
    }

    void putRecord(String json) {
        storage.create(output.child("_croupier/commit-1"), json.getBytes(UTF_8));
    }

    OutputCommitter committer(String job, WriteMode mode) {
        return new OutputCommitter(storage, output, mode, job, 0);
    }

    /** One run of a driver, with a task for each folder. */
    PublishedOutput run(String job, WriteMode mode, String... folders) {
        OutputCommitter committer = committer(job, mode);
        committer.check();
        if (committer.isPublished()) {
            return committer.finishEarlier();
        }
        Staging staging = committer.begin();
        return committer.publish(
                Stream.of(folders).map(folder -> stage(staging, job, folder)).toList(), ".txt");
    }

    Staged stage(Staging staging, String content, String folder) {
        String id = UUID.randomUUID().toString();
        try (StagingAttempt attempt = staging.attempt(id, storages)) {
            attempt.add(Files.writeString(scratch.resolve(id), content), folder);
            return attempt.finish(1);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    List<String> parts() {
        List<String> parts = new ArrayList<>();
        for (StoredFile file : storages.find(output.toString())) {
            try (InputStream in = storages.read(file, 0, file.size())) {
                parts.add(file.location().below(output).replaceFirst("part-.*", new String(in.readAllBytes(), UTF_8)));
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
        return parts.stream().sorted().toList();
    }

    private void assertNothingStaged() {
        assertThat(storage.entries(output.child("_croupier"))).allMatch(name -> name.matches("(commit|done)-.*"));
    }
}
