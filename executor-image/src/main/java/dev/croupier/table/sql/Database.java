package dev.croupier.table.sql;

import java.nio.file.Path;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Properties;
import org.duckdb.DuckDBConnection;

/** An in-memory DuckDB with one thread, which spills past its memory limit and sees only the folders it is given. */
public final class Database implements AutoCloseable {
    private final DuckDBConnection root;
    private final Path spillFolder;

    /** Opens a database that spills inside {@code workFolder}, and may use it and {@code volumeFolders}. */
    public Database(long memoryLimit, Path workFolder, Collection<Path> volumeFolders) {
        spillFolder = workFolder.resolve("spill");
        Properties settings = new Properties();
        settings.setProperty("threads", "1");
        settings.setProperty("memory_limit", memoryLimit + "B");
        settings.setProperty("temp_directory", spillFolder.toString());
        settings.setProperty("autoinstall_known_extensions", "false");
        settings.setProperty("autoload_known_extensions", "false");
        settings.setProperty("enable_external_file_cache", "false");
        // The first fails on a scan of some of a file's row groups. So does the second, which also trades a window for
        // an aggregate that cannot spill.
        settings.setProperty("disabled_optimizers", "late_materialization,top_n_window_elimination");
        List<Path> folders = new ArrayList<>(volumeFolders);
        folders.add(workFolder);
        try {
            root = DriverManager.getConnection("jdbc:duckdb:", settings).unwrap(DuckDBConnection.class);
            try (Statement statement = root.createStatement()) {
                statement.execute("SET GLOBAL TimeZone = 'UTC'; SET GLOBAL Calendar = 'gregorian';"
                        + " SET allowed_directories = ["
                        + Sql.list(folders, folder -> Sql.literal(folder.toAbsolutePath() + "/"))
                        + "]; SET enable_external_access = false; SET lock_configuration = true");
            }
        } catch (SQLException e) {
            throw new SqlFailure(e);
        }
    }

    public Path spillFolder() {
        return spillFolder;
    }

    /** A session of its own: its temporary tables and macros go when it is closed. */
    public Session connect() {
        try {
            return new Session(root.duplicate());
        } catch (SQLException e) {
            throw new SqlFailure(e);
        }
    }

    @Override
    public void close() {
        try {
            root.close();
        } catch (SQLException e) {
            throw new SqlFailure(e);
        }
    }
}
