package dev.croupier.e2e;

import static dev.croupier.e2e.Installation.CLIENT;
import static dev.croupier.e2e.Installation.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.croupier.crd.JobCondition;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.dsl.ExecWatch;
import io.fabric8.kubernetes.client.readiness.Readiness;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** A wrong job ends as Failed, with a message to act on. */
class FailuresTest {
    private static final String LIST_FILES = "find . | sort; cat taken/*";

    @RegisterExtension
    final Sandbox sandbox = new Sandbox();

    @Test
    void aWrongStepIsNamedAndNothingIsTouched() {
        sandbox.createClaim("ReadWriteMany");
        String before = sandbox.shell("echo ace > words.txt; mkdir taken; echo old > taken/part-0.csv; " + LIST_FILES);

        SubmittedJob missing = submit("missing", "absent.txt", "line", "out");
        SubmittedJob misspelt = submit("misspelt", "words.txt", "lime", "out");
        SubmittedJob badSql = submit("bad-sql", "words.txt", "upper(line", "out");
        SubmittedJob exists = submit("exists", "words.txt", "line", "taken");

        assertRefused(missing, "InputNotFound", "loading", "absent.txt");
        assertRefused(misspelt, "InvalidJob", "picking", "lime");
        assertRefused(badSql, "InvalidJob", "picking", "upper(line");
        assertRefused(exists, "OutputExists", "saving", "data/taken");
        assertThat(sandbox.shell(LIST_FILES)).isEqualTo(before);
    }

    @Test
    void aJobWhosePodsCanNeverBeMadeFails() {
        String steps = "steps: [{read: {path: data/a.txt}}, {show: 1}]\n";
        SubmittedJob small = sandbox.submit("small", steps + "executors: {memory: 64Mi}");
        SubmittedJob mislabelled = sandbox.submit("mislabelled", steps + "pod: {labels: {team: two words}}");

        assertThat(small.awaitFailed().reason()).isEqualTo("InvalidJob");
        assertThat(small.awaitFailed().message()).contains("executors.memory");
        assertThat(mislabelled.awaitFailed().reason()).isEqualTo("InvalidJob");
        assertThat(mislabelled.awaitFailed().message()).contains("two words");
        eventually("the clean-up")
                .until(() ->
                        small.children().isEmpty() && mislabelled.children().isEmpty());
    }

    @Test
    void aCrashInNativeCodeIsReportedWithItsSteps() {
        SmallJobs.createWords(sandbox, "words");
        SubmittedJob job = sandbox.submit("crash", SmallJobs.READS_WORDS + SmallJobs.ONE_EXECUTOR + """
                maxTaskAttempts: 1
                steps:
                  - read: {path: data/words.txt, minPartitions: 1}
                  - select: ["unnest(range(100000)) AS a"]
                  - select: [a, "unnest(range(100000)) AS b"]
                  - filter: md5(concat(a, b)) LIKE '00000000%'
                  - repartition: {partitions: 2}
                  - show: 2
                """);
        Pod executor = job.awaitPod("executor");
        eventually("the executor to run")
                .until(() -> Readiness.isPodReady(CLIENT.resource(executor).get()));

        try (ExecWatch unused = CLIENT.pods()
                .resource(executor)
                .redirectingError()
                .exec("sh", "-c", "until grep -q repartition /dev/termination-log; do sleep 1; done; kill -SEGV 1")) {
            assertThat(job.awaitFailed().message())
                    .contains("native code crashed with SIG", "in step 1 (read) to step 5");
        }
    }

    private SubmittedJob submit(String name, String input, String column, String output) {
        return sandbox.submit(name, """
                volumes: [{name: data, claimName: data}]
                steps:
                  - {name: loading, read: {path: data/%s, format: text}}
                  - {name: picking, select: ["%s"]}
                  - {name: saving, write: {path: data/%s, format: csv}}
                """.formatted(input, column, output));
    }

    private static void assertRefused(SubmittedJob job, String reason, String... words) {
        JobCondition failed = job.awaitFailed();
        job.awaitOnlyTheDriverLeft();

        assertThat(failed.reason()).as(failed.message()).isEqualTo(reason);
        assertThat(failed.message()).contains(words);
        assertThat(failed.message() + job.driverLog()).doesNotContain("Exception", "\tat ");
        assertThat(job.status().stages()).isNullOrEmpty();
    }
}
