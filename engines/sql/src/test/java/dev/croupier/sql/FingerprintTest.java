package dev.croupier.sql;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import dev.croupier.crd.Step;
import dev.croupier.duckdb.Database;
import dev.croupier.duckdb.Session;
import dev.croupier.lineage.Dataset;
import dev.croupier.lineage.InlineRuntime;
import dev.croupier.lineage.ShuffleDependency;
import dev.croupier.sql.plan.Planner;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A second driver must find the shuffles of the first, or it draws their random values again. */
class FingerprintTest extends StepsTestBase {
    private static final String STEPS = """
            - read: {path: data/other}
            - show: 1
            - read: {path: data/t}
            - select: [id, random() AS r]
            - repartition: {partitions: 2}
            - show: 1
            """;

    @Test
    void aShufflesNameDoesNotDependOnWhatWasPlannedBeforeIt(@TempDir Path work) throws IOException {
        table("t", "SELECT 1 AS id");
        table("other", "SELECT 2 AS id");

        assertThat(shuffles(work.resolve("skipping"), 1)).isNotEmpty().isEqualTo(shuffles(work.resolve("all"), 0));
    }

    /** Those of the last end, when planning starts at the given one. */
    private List<String> shuffles(Path work, int firstEnd) throws IOException {
        try (InlineRuntime driver = new InlineRuntime(work, Map.of("data", data));
                Database database = new Database(64 << 20, work, List.of(data));
                Session session = database.connect()) {
            List<Step> steps = List.of(new YAMLMapper().readValue(STEPS, Step[].class));
            List<StepNode> ends = Analyzer.analyze(steps, Map.of(), driver.environment(), session, (step, source) -> {})
                    .ends();
            PhysicalPlan plan = new PhysicalPlan(ends, new Planner(driver.environment(), driver, policy));
            plan.relation(ends.get(firstEnd));
            return shuffles(plan.relation(ends.get(1)).dataset()).toList();
        }
    }

    private static Stream<String> shuffles(Dataset dataset) {
        return dataset.dependencies().stream()
                .flatMap(dependency -> dependency instanceof ShuffleDependency shuffle
                        ? Stream.of(shuffle.handle().id())
                        : shuffles(dependency.parent()));
    }
}
