package dev.croupier.protocol;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.croupier.protocol.ProcessSettings.Common;
import dev.croupier.protocol.ProcessSettings.ShuffleFolder;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class ProcessSettingsTest {
    private static final JobIdentity JOB = JobIdentity.withNewToken("uid");
    private static final Common COMMON =
            new Common(new Address("fd00::1", 7077), JOB, "exec-x7k2p", 1L << 33, EngineKind.SQL);
    private static final ShuffleFolder SHUFFLE = new ShuffleFolder("shuffle-b2c4d", Path.of("/shuffle"));
    private static final Map<String, Path> VOLUMES = Map.of("a=b", Path.of("/my data,x=y:z"), "out", Path.of("/out"));

    static List<ProcessSettings> eachRole() {
        Path scratch = Path.of("/scratch");
        return List.of(
                new ProcessSettings.Driver(COMMON, Address.LOOPBACK, scratch, VOLUMES),
                new ProcessSettings.Executor(COMMON, 2, scratch, VOLUMES, Optional.of(SHUFFLE)),
                new ProcessSettings.Executor(COMMON, 1, scratch, Map.of(), Optional.empty()),
                new ProcessSettings.ShuffleServer(COMMON, new Address("fd00::2", 7337), SHUFFLE));
    }

    @ParameterizedTest
    @MethodSource("eachRole")
    void settingsSurviveTheEnvironment(ProcessSettings settings) {
        assertThat(ProcessSettings.fromEnvironment(settings.toEnvironment())).isEqualTo(settings);
    }

    @ParameterizedTest
    @MethodSource("eachRole")
    void theTokenIsInItsOwnVariableAndNowhereElse(ProcessSettings settings) {
        Map<String, String> environment = new HashMap<>(settings.toEnvironment());

        assertThat(environment.remove(ProcessSettings.TOKEN_VARIABLE)).isEqualTo(JOB.token());
        assertThat(environment + " " + settings).doesNotContain(JOB.token());
    }

    @Test
    void aMissingVariableIsNamed() {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> ProcessSettings.fromEnvironment(Map.of("CROUPIER_ROLE", "driver")))
                .withMessageContaining("CROUPIER_COORDINATOR is not set");
    }
}
