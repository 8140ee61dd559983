package dev.croupier.ui.report;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.croupier.crd.ShuffleJobStatus;
import dev.croupier.crd.StageStatus;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import org.junit.jupiter.api.Test;

class ReportTest {
    private static final Instant START = Instant.parse("2026-03-01T10:00:00Z");
    private static final ObjectMapper JSON = new ObjectMapper();

    @Test
    void theFindingsNameTheStages() throws IOException {
        List<StageStatus> stages = List.of(stage(0, "read", List.of(), 2, 100), stage(1, "join", List.of(0), 6, 5000));

        String page = page(
                Map.of("stages", stages, "completionTime", START.plusSeconds(8).toString()));

        assertThat(page.replaceAll("<[^>]*>", ""))
                .contains("Stage 1 (join) took longest: 6 s, 75% of the job.")
                .contains("Stage 1 (join) wrote most: 2 KiB.")
                .contains("Stage 1 (join) had a task of 5 s, 50 times its median.");
        assertThat(page).contains("left:12.50%;width:75.00%");
    }

    @Test
    void choicesAreShownAsTextBesideTheirStage() throws IOException {
        Map<String, Object> join = Map.of(
                "id",
                3,
                "name",
                "join",
                "parents",
                List.of(),
                "state",
                "Waiting",
                "tasks",
                Map.of(),
                "choices",
                List.of("Broadcasts <b>"));

        assertThat(page(Map.of("stages", List.of(join))))
                .contains("What the planner chose", "<b>3</b> join</a></td><td><div>Broadcasts &lt;b&gt;</div>");
        assertThat(page(Map.of("stages", List.of(stage(0, "read", List.of(), 1, 1)))))
                .doesNotContain("What the planner chose");
    }

    @Test
    void usersTextStaysText() throws IOException {
        String text = "\"'><script>%s&";

        String page = page(Map.of(
                "stages", List.of(stage(0, text, List.of(), 1, 5000)),
                "outputs", List.of(Map.of("path", text)),
                "conditions", List.of(Map.of("type", "Failed", "status", "True", "reason", text, "message", text))));

        assertThat(page)
                .contains("<pre>&quot;&#39;&gt;&lt;script&gt;%s&amp;</pre>")
                .doesNotContain("<script", "'>");
    }

    @Test
    void aJobThatIsNewOrListsOnlySomeStagesSaysSo() throws IOException {
        Map<String, String> summary = Map.of("stages", "70/70", "tasks", "9/9", "shuffled", "41Mi");

        assertThat(page(Map.of())).contains(">Waiting<").doesNotContain("<svg");
        assertThat(page(Map.of("summary", summary, "stages", List.of(stage(69, "last", List.of(68), 1, 100)))))
                .contains("keeps 1 of its 70 stages", "<dd>41 MiB</dd>");
    }

    @Test
    void noStageCoversAnotherOrAnEdge() {
        Random random = new Random(1);
        List<TimedStage> stages = new ArrayList<>();
        for (int id = 0; id < 70; id++) {
            List<Integer> parents = id == 0
                    ? List.of()
                    : random.ints(random.nextInt(3), 0, id).boxed().toList();
            stages.add(TimedStage.of(stage(id, "", parents, 1, 100), START, START));
        }

        List<GraphLayout.Node> nodes = new GraphLayout(stages).nodes();

        Set<List<Integer>> cells = new HashSet<>();
        nodes.forEach(node -> cells.add(List.of(node.column, node.row)));
        assertThat(cells).hasSize(70);
        for (GraphLayout.Node child : nodes) {
            for (GraphLayout.Node parent : child.parents) {
                assertThat(parent.column).isLessThan(child.column);
                for (int column = parent.column + 1; column < child.column; column++) {
                    assertThat(cells).doesNotContain(List.of(column, parent.row));
                }
            }
        }
    }

    private static String page(Map<String, ?> status) throws IOException {
        return new Report("job", JSON.convertValue(status, ShuffleJobStatus.class), START.plusSeconds(60)).html();
    }

    /** It starts as many seconds into the job as its number. */
    private static StageStatus stage(int id, String name, List<Integer> parents, int seconds, long longestMillis) {
        return JSON.convertValue(
                Map.of(
                        "id",
                        id,
                        "name",
                        name,
                        "parents",
                        parents,
                        "state",
                        "Succeeded",
                        "tasks",
                        Map.of("total", 4, "succeeded", 4),
                        "bytesOut",
                        1024 * (id + 1),
                        "medianTaskMillis",
                        100,
                        "longestTaskMillis",
                        longestMillis,
                        "startTime",
                        START.plusSeconds(id).toString(),
                        "completionTime",
                        START.plusSeconds(id + seconds).toString()),
                StageStatus.class);
    }
}
