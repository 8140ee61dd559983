package dev.croupier.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;
import org.junit.jupiter.api.extension.RegisterExtension;

/** The image that {@code images/build} makes. */
@EnabledIfEnvironmentVariable(named = Machines.VARIABLE, matches = ".+")
class ImageTest {
    @RegisterExtension
    final Sandbox sandbox = new Sandbox();

    @Test
    void podsTakeTheAotCacheAndRunSilentlyWithoutIt() {
        SmallJobs.createWords(sandbox, "words");

        SubmittedJob insisting = submit("insisting", "-XX:AOTMode=on");
        SubmittedJob refusing = submit("refusing", "-XX:+UseCompactObjectHeaders");

        SmallJobs.awaitRight(insisting);
        SmallJobs.awaitRight(refusing);
        assertThat(refusing.driverLog()).doesNotContain("[aot", "[cds");
    }

    private SubmittedJob submit(String name, String flag) {
        return sandbox.submit(name, SmallJobs.SPEC + "pod: {env: [{name: JAVA_TOOL_OPTIONS, value: '" + flag + "'}]}");
    }
}
