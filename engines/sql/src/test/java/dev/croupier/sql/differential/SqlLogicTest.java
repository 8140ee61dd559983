package dev.croupier.sql.differential;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * The queries of sqllogictest's {@code select1} to {@code select5} give what one DuckDB does, with each table in two
 * partitions. It takes every 60th, and {@code -Devery=1} all.
 */
@Tag("slow")
class SqlLogicTest {
    private static final int QUERIES_FOR_A_POLICY = 10;

    @ParameterizedTest(name = "select{0}")
    @ValueSource(ints = {1, 2, 3, 4, 5})
    void allAgreeWithOneProcess(int file, @TempDir Path folder) throws IOException {
        List<Oracle.Query> queries = new ArrayList<>();
        int every = Integer.getInteger("every", 60);
        try (Oracle oracle = new Oracle(folder);
                InputStream in = getClass().getResourceAsStream("/test/select" + file + ".test")) {
            int seen = 0;
            for (String entry : new String(in.readAllBytes(), UTF_8).split("\n\n", -1)) {
                String[] parts = entry.strip().split("\n----", 2)[0].split("\n", 2);
                if (parts[0].equals("statement ok") && !parts[1].startsWith("CREATE INDEX")) {
                    oracle.session().execute(parts[1]);
                } else if (parts[0].startsWith("query") && seen++ % every == 0) {
                    queries.add(new Oracle.Query("query " + seen, parts[1], parts[0].contains("nosort")));
                }
            }
            for (String table : oracle.session().query("SHOW TABLES", row -> row.getString(1))) {
                oracle.share(table, 2);
            }
            List<String> differences = new ArrayList<>();
            int batch = Math.max(QUERIES_FOR_A_POLICY, queries.size() / 20);
            for (int first = 0; first < queries.size(); first += batch) {
                differences.addAll(oracle.differences(
                        queries.subList(first, Math.min(queries.size(), first + batch)),
                        Oracle.policy(first / batch),
                        2));
            }

            System.out.println("Compared " + oracle.compared() + " of the " + seen + " queries of select" + file);
            assertThat(differences).isEmpty();
            assertThat(oracle.compared()).isEqualTo(queries.size());
        }
    }
}
