package dev.croupier.driver;

import dev.croupier.crd.ShuffleJobSpec;
import dev.croupier.lineage.JobEnvironment;
import dev.croupier.proto.PublishedOutput;
import java.io.IOException;
import java.util.List;

/** What a driver runs: it builds the lineage, submits actions, and returns the outputs that it has published. */
public interface DriverProgram {
    List<PublishedOutput> run(ShuffleJobSpec spec, JobEnvironment environment, DriverActions actions)
            throws IOException;
}
