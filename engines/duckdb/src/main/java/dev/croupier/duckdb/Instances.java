package dev.croupier.duckdb;

import java.sql.SQLException;
import java.sql.Statement;
import java.util.Properties;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import org.duckdb.DuckDBConnection;
import org.duckdb.DuckDBDriver;

/**
 * Starts instances of DuckDB. Each takes 15 ms, and the first several times that, which a process can spend on another
 * core before it needs them.
 */
public final class Instances {
    /**
     * The first fails on a scan of some of a file's row groups. So does the second, which also trades a window for an
     * aggregate that cannot spill. The third mixes up the columns of some grouping sets.
     */
    static final String FAULTY_OPTIMIZERS = "late_materialization,top_n_window_elimination,grouping_sets";

    private static final int MOST_SPARES = 8;

    /** Those that nobody has taken yet. Whoever comes to one first starts it. */
    private static final Queue<FutureTask<DuckDBConnection>> SPARES = new ConcurrentLinkedQueue<>();

    static {
        // The driver would otherwise start the flight recorder, which takes a tenth of a second. A recording that began
        // with the JVM is past this check.
        System.setProperty("jfr.unsupported.vm", "true");
    }

    private Instances() {}

    /** Returns when {@code count} instances are ready for the next databases, or have been taken by them. */
    public static void prepare(int count) {
        for (int spares = SPARES.size(); spares < Math.min(count, MOST_SPARES); spares++) {
            SPARES.add(new FutureTask<>(Instances::start));
        }
        SPARES.forEach(FutureTask::run);
    }

    /** An instance that has never been used, for the caller to confine and to close. */
    static DuckDBConnection take() throws SQLException {
        FutureTask<DuckDBConnection> spare = SPARES.poll();
        if (spare == null) {
            return start();
        }
        spare.run();
        try {
            return spare.get();
        } catch (ExecutionException e) {
            // So that the fault is thrown as it is, if it lasts.
            return start();
        } catch (InterruptedException e) {
            SPARES.add(spare);
            Thread.currentThread().interrupt();
            throw new SQLException(Session.CANCELLED, e);
        }
    }

    /** Runs statements on an instance that nothing else holds yet, and so closes it if they fail. */
    static void configure(DuckDBConnection root, String statements) throws SQLException {
        try (Statement statement = root.createStatement()) {
            statement.execute(statements);
        } catch (SQLException e) {
            root.close();
            throw e;
        }
    }

    private static DuckDBConnection start() throws SQLException {
        Properties settings = new Properties();
        settings.setProperty("threads", "1");
        settings.setProperty("autoinstall_known_extensions", "false");
        settings.setProperty("autoload_known_extensions", "false");
        settings.setProperty("enable_external_file_cache", "false");
        settings.setProperty("disabled_optimizers", FAULTY_OPTIMIZERS);
        // DriverManager would first search every jar for drivers.
        DuckDBConnection root =
                new DuckDBDriver().connect("jdbc:duckdb:", settings).unwrap(DuckDBConnection.class);
        configure(root, "SET GLOBAL TimeZone = 'UTC'; SET GLOBAL Calendar = 'gregorian'");
        return root;
    }
}
