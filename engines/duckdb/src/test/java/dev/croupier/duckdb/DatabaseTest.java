package dev.croupier.duckdb;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import org.duckdb.DuckDBConnection;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DatabaseTest {
    @Test
    void instancesThatWereStartedAheadEachTakeTheirOwnLimits(@TempDir Path mine, @TempDir Path theirs)
            throws IOException {
        String read = "SELECT content FROM read_text("
                + Sql.literal(Files.writeString(theirs.resolve("a"), "b").toString()) + ")";
        Instances.prepare(2);

        try (Database first = new Database(64 << 20, mine, List.of());
                Database second = new Database(128 << 20, theirs, List.of());
                Session confined = first.connect();
                Session other = second.connect()) {
            assertThat(setting(confined, "memory_limit")).isEqualTo("64.0 MiB");
            assertThat(setting(other, "memory_limit")).isEqualTo("128.0 MiB");
            assertThat(setting(confined, "temp_directory"))
                    .isEqualTo(first.spillFolder().toString());
            assertThat(other.query(read, row -> row.getString(1))).containsExactly("b");
            assertThatThrownBy(() -> confined.execute(read)).hasMessageStartingWith("Permission Error");
            assertThatThrownBy(() -> confined.execute("SET threads = 8")).hasMessageContaining("locked");
        }
    }

    @Test
    void anInstanceThatRefusesItsSettingsIsClosed() throws SQLException {
        DuckDBConnection root = Instances.take();

        assertThatThrownBy(() -> Instances.configure(root, "SET memory_limit = 'much'"))
                .isInstanceOf(SQLException.class);

        assertThat(root.isClosed()).isTrue();
    }

    private static String setting(Session session, String name) {
        return session.query("SELECT current_setting(" + Sql.literal(name) + ")", row -> row.getString(1))
                .get(0);
    }
}
