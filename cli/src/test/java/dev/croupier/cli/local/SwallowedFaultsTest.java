package dev.croupier.cli.local;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.croupier.lineage.ResultCode;
import dev.croupier.lineage.ShuffleDependency;
import dev.croupier.shuffle.fetch.ShuffleReader;
import dev.croupier.shuffle.format.ShuffleHandle;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Task code that catches what stopped it, and returns what it has. */
class SwallowedFaultsTest extends RigFixture {
    private final List<String> results = new ArrayList<>();

    @Test
    void aResultFromAFailedFetchIsNotAdoptedByANewCoordinator() throws Exception {
        Marks shared = marks;
        ShuffleDependency shuffle = new ShuffleDependency(
                new RoundRobinProgram.Node(1, List.of()),
                1,
                (task, writer) -> writer.addSegment(0, new ByteArrayInputStream("whole".getBytes(UTF_8))));
        ShuffleHandle handle = shuffle.handle();
        ResultCode<String> code = task -> {
            String step = task.partition() == 0 ? "first" : "last";
            shared.add(step);
            shared.waitFor(step + "-may-go", 1);
            try (ShuffleReader.Segments segments = task.shuffles().read(handle, 0, 1)) {
                return new String(segments.next().readAllBytes(), UTF_8);
            } catch (IOException e) {
                return "short";
            }
        };
        rig(1).start((spec, environment, actions) ->
                results.addAll(actions.run(new RoundRobinProgram.Node(2, List.of(shuffle)), List.of(0, 1), code)));

        marks.waitFor("first", 1);
        for (Path file : rig.mapFiles("")) {
            Files.delete(file);
        }
        marks.add("first-may-go");
        marks.waitFor("last", 1);
        rig.replaceCoordinator(() -> 0);
        marks.add("last-may-go");
        rig.complete();

        assertThat(results).containsExactly("whole", "whole");
    }

    @Test
    void aResultOfACancelledAttemptDoesNotCount() throws Exception {
        Marks shared = marks;
        ResultCode<String> code = task -> {
            try {
                if (shared.add("started") == 1) {
                    Thread.sleep(Long.MAX_VALUE);
                }
                return "whole";
            } catch (InterruptedException e) {
                return "short";
            }
        };
        rig(1).start((spec, environment, actions) ->
                results.addAll(actions.run(new RoundRobinProgram.Node(1, List.of()), List.of(0), code)));

        marks.waitFor("started", 1);
        rig.newest("executor").real().stop();
        rig.complete();

        assertThat(results).containsExactly("whole");
    }
}
