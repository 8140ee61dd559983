package dev.croupier.crd;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class WithoutPodSettingsTest {
    private static final String SPEC = """
            {"pod": {"env": [{"name": "A", "value": "b"}]}, "steps": [{"write": {"path": "out/a", "format": "csv"}}]}
            """;

    @Test
    void skipsThePodAndReadsTheRest() throws IOException {
        ShuffleJobSpec spec =
                new ObjectMapper().registerModule(new WithoutPodSettings()).readValue(SPEC, ShuffleJobSpec.class);

        assertThat(spec.pod()).isNull();
        assertThat(spec.steps().get(0).write().format()).isEqualTo(FileFormat.CSV);
    }

    @Test
    void leavesThePodModelUnloaded() throws Exception {
        try (RecordingLoader loader = new RecordingLoader()) {
            Object module = loader.loadClass(WithoutPodSettings.class.getName())
                    .getConstructor()
                    .newInstance();
            new ObjectMapper()
                    .registerModule((com.fasterxml.jackson.databind.Module) module)
                    .readValue(SPEC, loader.loadClass(ShuffleJobSpec.class.getName()));

            assertThat(loader.asked).contains(WriteStep.class.getName());
            // Reflection on PodSettings names this one, and nothing looks inside it.
            assertThat(loader.asked)
                    .filteredOn(name -> name.startsWith("io.fabric8.kubernetes"))
                    .containsOnly("io.fabric8.kubernetes.api.model.Affinity");
        }
    }

    /** Loads this module's classes afresh, and so sees every class that they ask for. */
    private static final class RecordingLoader extends URLClassLoader {
        final List<String> asked = new ArrayList<>();

        RecordingLoader() {
            super(
                    new URL[] {Step.class.getProtectionDomain().getCodeSource().getLocation()},
                    Step.class.getClassLoader());
        }

        @Override
        protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
            asked.add(name);
            if (!name.startsWith("dev.croupier.")) {
                return super.loadClass(name, resolve);
            }
            Class<?> loaded = findLoadedClass(name);
            return loaded != null ? loaded : findClass(name);
        }
    }
}
