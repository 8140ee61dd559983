package dev.croupier;

import dev.croupier.driver.ProgramJson;
import java.util.List;

/** Initializes the classes that are slow to, on another thread, so that they are ready by the time that gRPC is. */
public final class Preload {
    /** Loads DuckDB's library. */
    private static final String ENGINE = "org.duckdb.DuckDBNative";

    private Preload() {}

    public static void forDriver() {
        start(List.of(ProgramJson.class.getName()));
    }

    public static void forSteps() {
        start(List.of(ENGINE));
    }

    private static void start(List<String> classes) {
        Thread loader = new Thread(() -> classes.forEach(Preload::initialize), "preload");
        loader.setDaemon(true);
        loader.start();
    }

    private static void initialize(String name) {
        try {
            Class.forName(name);
        } catch (ClassNotFoundException e) {
            throw new IllegalStateException(e);
        }
    }
}
