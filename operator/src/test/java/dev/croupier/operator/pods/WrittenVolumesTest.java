package dev.croupier.operator.pods;

import static org.assertj.core.api.Assertions.assertThat;

import dev.croupier.crd.ShuffleJobSpec;
import dev.croupier.failure.JobFailure;
import dev.croupier.storage.Location;
import dev.croupier.storage.Parameters;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Holds the operator's reading of a path to the driver's. */
class WrittenVolumesTest {
    private static final String JOB = """
            parameters: {whole: b, half: a, deep: ./b/$1, again: "${whole}"}
            volumes: [{name: a, claimName: a}, {name: b, claimName: b}, {name: aa, claimName: aa}]
            """;
    private static final List<String> STARTS = List.of(
            "a", "b/", "./", "/", "a/../", "a/x/../", "${whole}", "${half}", "${deep}", "${again}", "$${whole}");
    private static final List<String> ENDS = List.of("", "a/x", "b/x", "/../b/x", "/$${whole}", "${half}/x");

    @ParameterizedTest
    @ValueSource(
            strings = {
                "steps: [{read: {path: s3://in/x}}, {write: {path: '%s'}}]",
                "steps: [{read: {path: s3://in/x, badRows: {path: '%s'}}}, {show: 1}]"
            })
    void theVolumeThatTheDriverWritesIsTheOneThatIsWritable(String steps) {
        int written = 0;
        for (String start : STARTS) {
            for (String end : ENDS) {
                String path = start + end;
                ShuffleJobSpec spec = Jobs.job(JOB + steps.replace("%s", path)).getSpec();
                Optional<String> volume = driversVolume(path, spec).filter(Set.of("a", "b", "aa")::contains);
                if (volume.isPresent()) {
                    written++;
                    assertThat(WrittenVolumes.of(spec)).as(path).containsExactly(volume.get());
                }
            }
        }
        assertThat(written).isGreaterThan(STARTS.size());
    }

    private static Optional<String> driversVolume(String path, ShuffleJobSpec spec) {
        try {
            return Optional.of(new Location(new Parameters(spec.parametersOrEmpty()).inWritePath(path)).root());
        } catch (JobFailure refused) {
            return Optional.empty();
        }
    }
}
