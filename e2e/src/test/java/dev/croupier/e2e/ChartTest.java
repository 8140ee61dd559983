package dev.croupier.e2e;

import static dev.croupier.e2e.Installation.CLIENT;
import static dev.croupier.e2e.Installation.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.authorization.v1.SubjectAccessReviewBuilder;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Isolated;

/** The chart that {@code mvn package} packs, as a second release, with the usual operator out of its way. */
@Isolated
class ChartTest {
    private static final String RELEASE = "trial";
    private static final String ACCOUNT = "trial-croupier";
    private static final String EVERY_KIND =
            "deployments,pods,services,serviceaccounts,roles,rolebindings,leases,secrets,"
                    + "configmaps,persistentvolumeclaims,networkpolicies,poddisruptionbudgets,shufflejobs,clusterroles,"
                    + "clusterrolebindings";

    @RegisterExtension
    final Sandbox sandbox = new Sandbox();

    @Test
    void itInstallsForOneNamespacePassesItsTestAndLeavesNothing(@TempDir Path folder) throws IOException {
        String[] image = Installation.executorImage().split("/croupier-executor:", -1);
        Path values = Files.writeString(
                folder.resolve("values.yaml"), """
                image: {registry: '%s', tag: '%s'}
                watchNamespaces: [%3$s]
                allowedServiceAccounts: [%3$s/default]
                networkPolicy: {enabled: true}
                podDisruptionBudget: {enabled: true}
                """.formatted(image[0], image[1], sandbox.namespace()));
        String chart = packagedChart();

        Installation.withoutOperator(() -> {
            try {
                run("helm", "install", RELEASE, chart, "--values", values.toString(), "--skip-crds", "--wait");
                assertTheRightsAreTheLeast();
                assertAnUnlistedAccountIsRefused();
                assertThat(run("helm", "test", RELEASE)).contains("Succeeded");
                assertTheMetricsCountBothJobs();
            } finally {
                run("helm", "uninstall", RELEASE, "--ignore-not-found", "--wait");
            }
            eventually("all of the release to go")
                    .untilAsserted(() -> assertThat(run("kubectl", "get", EVERY_KIND, "--output=name"))
                            .doesNotContain(RELEASE));
        });
    }

    private void assertTheRightsAreTheLeast() {
        String here = sandbox.namespace();
        assertThat(may(ACCOUNT, "get", "", "secrets", here)).isTrue();
        assertThat(may(ACCOUNT, "list", "", "secrets", here)).isFalse();
        assertThat(may(ACCOUNT, "watch", "", "secrets", here)).isFalse();
        assertThat(may(ACCOUNT, "get", "", "secrets", "default")).isFalse();
        assertThat(may(ACCOUNT, "create", "", "pods", "default")).isFalse();

        for (String role : new String[] {"view", "edit"}) {
            run(
                    "kubectl",
                    "create",
                    "rolebinding",
                    role,
                    "--clusterrole=" + role,
                    "--serviceaccount=" + here + ":" + role);
        }
        eventually("the built-in roles to cover jobs")
                .until(() -> may("view", "list", "croupier.dev", "shufflejobs", here)
                        && may("edit", "create", "croupier.dev", "scheduledshufflejobs", here));
        assertThat(may("view", "create", "croupier.dev", "shufflejobs", here)).isFalse();
    }

    private void assertAnUnlistedAccountIsRefused() {
        SubmittedJob job = sandbox.submit("borrower", """
                pod: {serviceAccountName: %s}
                volumes: [{name: data, configMap: kube-root-ca.crt}]
                steps: [{read: {path: data/ca.crt, format: text}}, {show: 1}]
                """.formatted(ACCOUNT));

        assertThat(job.awaitFailed().message()).contains("may not run as " + ACCOUNT, "allowedServiceAccounts");
        assertThat(job.history()).isEmpty();
    }

    private void assertTheMetricsCountBothJobs() {
        String here = sandbox.namespace();
        String label = "{job_namespace=\"" + here + "\"";
        String pod = CLIENT.pods()
                .inNamespace(here)
                .withLabel("croupier.dev/leader", "true")
                .list()
                .getItems()
                .get(0)
                .getMetadata()
                .getName();

        assertThat(run("kubectl", "exec", pod, "--", "wget", "-qO-", "http://127.0.0.1:8080/metrics")
                        .lines())
                .contains(
                        "croupier_leader 1.0",
                        "croupier_job_failures_total" + label + ",reason=\"InvalidJob\"} 1.0",
                        "croupier_job_duration_seconds_count" + label + ",result=\"Complete\"} 1",
                        "croupier_attempts_succeeded_total" + label + "} 3.0");
    }

    private boolean may(String account, String verb, String group, String resource, String namespace) {
        return CLIENT.authorization()
                .v1()
                .subjectAccessReview()
                .create(new SubjectAccessReviewBuilder()
                        .withNewSpec()
                        .withUser("system:serviceaccount:" + sandbox.namespace() + ":" + account)
                        .withNewResourceAttributes()
                        .withVerb(verb)
                        .withGroup(group)
                        .withResource(resource)
                        .withNamespace(namespace)
                        .endResourceAttributes()
                        .endSpec()
                        .build())
                .getStatus()
                .getAllowed();
    }

    private static String packagedChart() throws IOException {
        try (Stream<Path> files = Files.list(Path.of("../target/release"))) {
            return files.map(Path::toString)
                    .filter(name -> name.endsWith(".tgz"))
                    .max(Comparator.comparing(name -> Path.of(name).toFile().lastModified()))
                    .orElseThrow(() -> new IllegalStateException("there is no packaged chart: run mvn package"));
        }
    }

    private String run(String program, String... arguments) {
        try {
            Process process = new ProcessBuilder(
                            Stream.concat(Stream.of(program, "--namespace", sandbox.namespace()), Stream.of(arguments))
                                    .toList())
                    .redirectErrorStream(true)
                    .start();
            String output = new String(process.getInputStream().readAllBytes(), UTF_8);
            assertThat(process.onExit().join().exitValue()).as(output).isZero();
            return output;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
