package dev.croupier.planner.bind;

import static org.assertj.core.api.Assertions.assertThat;

import dev.croupier.duckdb.Database;
import dev.croupier.duckdb.Session;
import dev.croupier.planner.algebra.Functions;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Fails when a new release of DuckDB brings a function that planning must know of. */
class FunctionsTest {
    /** Marked as unstable, yet the same in every task. */
    private static final Set<String> HARMLESS =
            Set.of("current_database", "current_schema", "current_schemas", "in_search_path");

    @TempDir
    Path folder;

    @Test
    void everyUnstableFunctionIsAccountedFor() {
        Set<String> known = new HashSet<>(HARMLESS);
        known.addAll(Functions.VOLATILE);
        known.addAll(Functions.PER_CONNECTION);
        known.addAll(JobClock.FUNCTIONS.keySet());

        assertThat(functions("stability <> 'CONSISTENT'")).contains("random").isSubsetOf(known);
    }

    @Test
    void everyAggregateIsKnown() {
        assertThat(Set.copyOf(functions("function_type = 'aggregate'"))).isEqualTo(Functions.AGGREGATES);
    }

    private List<String> functions(String condition) {
        try (Database database = new Database(256 << 20, folder, List.of());
                Session session = database.connect()) {
            return session.query(
                    "SELECT function_name FROM duckdb_functions() WHERE " + condition, row -> row.getString(1));
        }
    }
}
