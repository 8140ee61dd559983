package dev.croupier.sql;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.croupier.failure.ActionFailed;
import dev.croupier.failure.FailureReason;
import dev.croupier.lineage.Actions;
import dev.croupier.lineage.Dataset;
import dev.croupier.lineage.InlineRuntime;
import dev.croupier.lineage.ResultCode;
import dev.croupier.lineage.ShuffleDependency;
import dev.croupier.lineage.ShuffleSizes;
import dev.croupier.planner.exchange.Policy;
import dev.croupier.planner.task.WriteCode;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.io.Serializable;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The stage that writes runs out of memory unless it has enough tasks. */
class PlanningAgainTest extends StepsTestBase {
    private static final String STEPS = """
            - sql: SELECT 'shown once' AS note
            - show: 1
            - read: {path: data/numbers}
            - aggregate: {by: [k], compute: [sum(i) AS total]%s}
            - write: {path: data/out}""";

    @TempDir
    Path work;

    private final List<Integer> tries = new ArrayList<>();
    private final ByteArrayOutputStream printed = new ByteArrayOutputStream();

    @Test
    void eachPlanHasSmallerTasksAndRepeatsNoShow() throws IOException {
        run(STEPS.formatted(""), 20);

        assertThat(tries).containsExactly(1, 8, 64);
        assertThat(printed.toString(UTF_8)).containsOnlyOnce("shown once");
        assertThat(query("SELECT count(*) || ' ' || sum(total) FROM 'data/out/*.parquet'"))
                .containsExactly("50000 4999950000");
    }

    @Test
    void aSortGetsMoreRanges() throws IOException {
        run("- read: {path: data/numbers}\n- sort: {by: [i DESC]}\n- write: {path: data/out}", 20);

        assertThat(tries).containsExactly(1, 8, 64);
        assertThat(query("SELECT list(i) = range(99999, -1, -1) FROM 'data/out/*.parquet'"))
                .containsExactly("true");
    }

    @Test
    void aTaskThatNoPlanMendsFailsTheJob() {
        assertThatThrownBy(() -> run(STEPS.formatted(", partitions: 2"), 20)).hasMessage("too large");

        assertThat(tries).containsExactly(2, 2, 2);
    }

    private void run(String steps, int leastTasks) throws IOException {
        table("numbers", "SELECT range AS i, i % 50000 AS k FROM range(100000)");
        try (InlineRuntime inline = new InlineRuntime(work, Map.of("data", data))) {
            Actions tight = new Actions() {
                @Override
                public <R extends Serializable> List<R> run(
                        Dataset dataset, List<Integer> partitions, ResultCode<R> code) {
                    if (code instanceof WriteCode && tries.add(partitions.size()) && partitions.size() < leastTasks) {
                        throw new ActionFailed(FailureReason.OUT_OF_MEMORY, "too large");
                    }
                    return inline.run(dataset, partitions, code);
                }

                @Override
                public List<ShuffleSizes> materialize(List<ShuffleDependency> shuffles) {
                    return inline.materialize(shuffles);
                }
            };
            StepsProgram.run(
                    JobSpecs.of(steps, Map.of()),
                    inline.environment(),
                    tight,
                    new PrintStream(printed, true, UTF_8),
                    Policy.STANDARD);
        }
    }
}
