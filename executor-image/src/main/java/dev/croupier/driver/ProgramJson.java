package dev.croupier.driver;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.ObjectReader;
import dev.croupier.crd.ShuffleJobSpec;
import dev.croupier.crd.WithoutPodSettings;
import java.io.IOException;

/** Reads the part of a job's spec that the coordinator sends to its driver. */
public final class ProgramJson {
    private static final ObjectReader READER =
            new ObjectMapper().registerModule(new WithoutPodSettings()).readerFor(ShuffleJobSpec.class);

    private ProgramJson() {}

    static ShuffleJobSpec read(String json) throws IOException {
        return READER.readValue(json);
    }
}
