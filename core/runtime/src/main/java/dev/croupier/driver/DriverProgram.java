package dev.croupier.driver;

import dev.croupier.crd.DriverSpec;
import dev.croupier.lineage.DriverActions;
import dev.croupier.lineage.JobEnvironment;
import java.io.IOException;

/** What a driver runs: it builds the lineage, submits actions, and publishes through its environment. */
public interface DriverProgram {
    void run(DriverSpec spec, JobEnvironment environment, DriverActions actions) throws IOException;
}
