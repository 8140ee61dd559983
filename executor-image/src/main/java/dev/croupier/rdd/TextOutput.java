package dev.croupier.rdd;

import dev.croupier.api.WriteMode;
import dev.croupier.commit.OutputCommitter;
import dev.croupier.commit.Staged;
import dev.croupier.commit.Staging;
import dev.croupier.commit.StagingAttempt;
import dev.croupier.failure.JobFailure;
import dev.croupier.lineage.TaskContext;
import dev.croupier.storage.Location;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Iterator;

/** Saves records as lines, through the commit protocol that the steps use. */
final class TextOutput {
    private TextOutput() {}

    static void save(Call call, Node<?> node, String path, WriteMode mode) {
        try {
            Location output = new Location(path);
            // A job writes a path once, so one number does for all, and is the same however the program's threads race.
            OutputCommitter committer = call.job()
                    .environment()
                    .outputs()
                    .committer(output, dev.croupier.crd.WriteMode.valueOf(mode.name()), 0);
            committer.check();
            call.job().claimOutput(output);
            if (committer.isPublished()) {
                committer.finishEarlier();
                if (call.job().accumulators().exist()) {
                    // What the earlier driver's tasks counted went with it.
                    Results.count(call, node);
                }
            } else {
                stageAndPublish(call, node, committer);
            }
        } catch (JobFailure e) {
            throw call.failed(e);
        }
    }

    /** Returns how many it wrote. */
    static long writeLines(Iterator<?> records, Path file) throws IOException {
        long count = 0;
        try (OutputStream out = new BufferedOutputStream(Files.newOutputStream(file), 1 << 16)) {
            for (; records.hasNext(); count++) {
                out.write(String.valueOf(records.next()).getBytes(StandardCharsets.UTF_8));
                out.write('\n');
            }
        }
        return count;
    }

    private static void stageAndPublish(Call call, Node<?> node, OutputCommitter committer) {
        try {
            Staging staging = committer.begin();
            committer.publish(Runs.all(call, node, (records, task) -> stage(records, staging, task.context())), ".txt");
        } catch (RuntimeException e) {
            committer.abort();
            throw e;
        }
    }

    private static Staged stage(Iterator<?> records, Staging staging, TaskContext task) throws IOException {
        Path part = task.scratch().resolve("part");
        long lines = writeLines(records, part);
        task.metrics().addWritten(lines, Files.size(part));
        try (StagingAttempt attempt = staging.attempt(task.attemptId(), task.storages())) {
            attempt.add(part, "");
            return attempt.finish(lines);
        }
    }
}
