package dev.croupier.protocol;

import static dev.croupier.protocol.ProcessSettings.CERTIFICATE_VARIABLE;
import static dev.croupier.protocol.ProcessSettings.HOST_VARIABLE;
import static dev.croupier.protocol.ProcessSettings.PRIVATE_KEY_VARIABLE;
import static dev.croupier.protocol.ProcessSettings.TOKEN_VARIABLE;

import dev.croupier.protocol.ProcessSettings.Common;
import dev.croupier.protocol.ProcessSettings.Driver;
import dev.croupier.protocol.ProcessSettings.Executor;
import dev.croupier.protocol.ProcessSettings.ShuffleFolder;
import dev.croupier.protocol.ProcessSettings.ShuffleServer;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** {@link ProcessSettings} as environment variables. */
record SettingsVariables(Map<String, String> variables) {
    private static final String ROLE = "CROUPIER_ROLE";
    private static final String COORDINATOR = "CROUPIER_COORDINATOR";
    private static final String JOB_UID = "CROUPIER_JOB_UID";
    private static final String PROCESS_ID = "CROUPIER_PROCESS_ID";
    private static final String PROGRAM = "CROUPIER_PROGRAM";
    private static final String MEMORY_BYTES = "CROUPIER_MEMORY_BYTES";
    // Not CROUPIER_PORT, which Kubernetes sets beside any Service named croupier.
    private static final String LISTEN_PORT = "CROUPIER_LISTEN_ON";
    private static final String CORES = "CROUPIER_CORES";
    private static final String SCRATCH = "CROUPIER_SCRATCH";
    private static final String SHUFFLE_VOLUME = "CROUPIER_SHUFFLE_VOLUME";
    private static final String SHUFFLE_FOLDER = "CROUPIER_SHUFFLE_FOLDER";
    private static final String VOLUME_NAME = "CROUPIER_VOLUME_NAME_";
    private static final String VOLUME_FOLDER = "CROUPIER_VOLUME_FOLDER_";

    static Map<String, String> write(ProcessSettings settings) {
        SettingsVariables out = new SettingsVariables(new TreeMap<>());
        out.put(ROLE, settings.role());
        out.putCommon(settings.common());
        if (settings instanceof Driver driver) {
            out.putListen(driver.listen());
            out.put(SCRATCH, driver.scratch());
            out.putVolumes(driver.volumes());
        } else if (settings instanceof Executor executor) {
            out.put(CORES, executor.cores());
            out.put(SCRATCH, executor.scratch());
            out.putVolumes(executor.volumes());
            executor.shuffle().ifPresent(out::putShuffle);
        } else if (settings instanceof ShuffleServer server) {
            out.putListen(server.listen());
            out.putShuffle(server.shuffle());
        }
        return out.variables;
    }

    static ProcessSettings read(Map<String, String> environment) {
        SettingsVariables in = new SettingsVariables(environment);
        return switch (in.get(ROLE)) {
            case Driver.ROLE -> new Driver(in.common(), in.listen(), Path.of(in.get(SCRATCH)), in.volumes());
            case Executor.ROLE ->
                new Executor(
                        in.common(),
                        Integer.parseInt(in.get(CORES)),
                        Path.of(in.get(SCRATCH)),
                        in.volumes(),
                        environment.containsKey(SHUFFLE_VOLUME) ? Optional.of(in.shuffle()) : Optional.empty());
            case ShuffleServer.ROLE -> new ShuffleServer(in.common(), in.listen(), in.shuffle());
            default -> throw new IllegalArgumentException(ROLE + " is not a role: " + in.get(ROLE));
        };
    }

    private void putCommon(Common common) {
        put(COORDINATOR, common.coordinator());
        put(JOB_UID, common.job().uid());
        put(TOKEN_VARIABLE, common.job().token());
        common.job().key().ifPresent(key -> {
            put(CERTIFICATE_VARIABLE, key.certificateText());
            put(PRIVATE_KEY_VARIABLE, key.privateKeyText());
        });
        put(PROCESS_ID, common.id());
        put(MEMORY_BYTES, common.memoryBytes());
        if (common.engine() == EngineKind.RDD) {
            put(PROGRAM, true);
        }
    }

    private Common common() {
        return new Common(
                Address.parse(get(COORDINATOR)),
                new JobIdentity(get(JOB_UID), get(TOKEN_VARIABLE), key()),
                get(PROCESS_ID),
                Long.parseLong(get(MEMORY_BYTES)),
                variables.containsKey(PROGRAM) ? EngineKind.RDD : EngineKind.SQL);
    }

    private Optional<JobKey> key() {
        return Optional.ofNullable(variables.get(CERTIFICATE_VARIABLE))
                .map(certificate -> JobKey.parse(certificate, get(PRIVATE_KEY_VARIABLE)));
    }

    private void putListen(Address listen) {
        put(HOST_VARIABLE, listen.host());
        put(LISTEN_PORT, listen.port());
    }

    private Address listen() {
        return new Address(get(HOST_VARIABLE), Integer.parseInt(get(LISTEN_PORT)));
    }

    private void putShuffle(ShuffleFolder shuffle) {
        put(SHUFFLE_VOLUME, shuffle.volumeId());
        put(SHUFFLE_FOLDER, shuffle.folder());
    }

    private ShuffleFolder shuffle() {
        return new ShuffleFolder(get(SHUFFLE_VOLUME), Path.of(get(SHUFFLE_FOLDER)));
    }

    private void putVolumes(Map<String, Path> volumes) {
        int index = 0;
        for (Map.Entry<String, Path> volume : new TreeMap<>(volumes).entrySet()) {
            put(VOLUME_NAME + index, volume.getKey());
            put(VOLUME_FOLDER + index, volume.getValue());
            index++;
        }
    }

    private Map<String, Path> volumes() {
        Map<String, Path> volumes = new TreeMap<>();
        for (int index = 0; variables.containsKey(VOLUME_NAME + index); index++) {
            volumes.put(get(VOLUME_NAME + index), Path.of(get(VOLUME_FOLDER + index)));
        }
        return volumes;
    }

    private void put(String name, Object value) {
        variables.put(name, value.toString());
    }

    private String get(String name) {
        String value = variables.get(name);
        if (value == null) {
            throw new IllegalArgumentException("the environment variable " + name + " is not set");
        }
        return value;
    }
}
