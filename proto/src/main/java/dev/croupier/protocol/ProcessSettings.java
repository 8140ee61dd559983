package dev.croupier.protocol;

import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;

/** All that one of a job's processes is told at its start. A pod or a child JVM gets it as environment variables. */
public sealed interface ProcessSettings {
    /** A variable of its own, so that a pod can take it from a Secret. */
    String TOKEN_VARIABLE = "CROUPIER_TOKEN";

    /** The two halves of a {@link JobKey}, from the same Secret. */
    String CERTIFICATE_VARIABLE = "CROUPIER_TLS_CERTIFICATE";

    String PRIVATE_KEY_VARIABLE = "CROUPIER_TLS_KEY";

    /** The host that a driver or a server binds and advertises. A pod takes it from its own IP address. */
    String HOST_VARIABLE = "CROUPIER_HOST";

    /** The job's namespace and name, which a pod puts in each line of its log. */
    String JOB_NAME_VARIABLE = "CROUPIER_JOB_NAME";

    Common common();

    /** {@code driver}, {@code executor} or {@code shuffle-server}: the image's command, and the pod's role label. */
    String role();

    /** How the process divides its memory. */
    MemoryBudget budget();

    default Map<String, String> toEnvironment() {
        return SettingsVariables.write(this);
    }

    /** Reads what {@link #toEnvironment} wrote. A missing variable is an {@link IllegalArgumentException}. */
    static ProcessSettings fromEnvironment(Map<String, String> environment) {
        return SettingsVariables.read(environment);
    }

    /**
     * What every role has.
     *
     * @param id the coordinator's name for this process
     * @param memoryBytes the limit of the whole process
     *
     */
    record Common(Address coordinator, JobIdentity job, String id, long memoryBytes, EngineKind engine) {}

    /** A shuffle volume, and where this process finds it. */
    record ShuffleFolder(String volumeId, Path folder) {}

    /**
     * Runs the job's program.
     *
     * @param volumes the folder of each of the job's volumes, by name
     */
    record Driver(Common common, Address listen, Path scratch, Map<String, Path> volumes) implements ProcessSettings {
        static final String ROLE = "driver";

        @Override
        public MemoryBudget budget() {
            return MemoryBudget.forDriver(common.memoryBytes(), common.engine());
        }

        @Override
        public String role() {
            return ROLE;
        }
    }

    /**
     * Runs tasks.
     *
     * @param shuffle where map tasks write; an executor without one is given none
     */
    record Executor(Common common, int cores, Path scratch, Map<String, Path> volumes, Optional<ShuffleFolder> shuffle)
            implements ProcessSettings {
        static final String ROLE = "executor";

        @Override
        public MemoryBudget budget() {
            return MemoryBudget.forExecutor(common.memoryBytes(), cores, common.engine());
        }

        @Override
        public String role() {
            return ROLE;
        }
    }

    /** Serves one shuffle volume. */
    record ShuffleServer(Common common, Address listen, ShuffleFolder shuffle) implements ProcessSettings {
        static final String ROLE = "shuffle-server";

        @Override
        public MemoryBudget budget() {
            return MemoryBudget.forShuffleServer(common.memoryBytes());
        }

        @Override
        public String role() {
            return ROLE;
        }
    }
}
