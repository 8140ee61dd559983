package dev.croupier.sql.differential;

import static org.assertj.core.api.Assertions.assertThat;

import dev.croupier.planner.exchange.Choice;
import dev.croupier.sql.ForcedPolicy;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The texts of TPC-H and TPC-DS give what one DuckDB does, with broadcasts forced on and off. {@code -Dscale} sets the size. */
@Tag("slow")
class TpcQueriesTest {
    private static final Pattern LAST_LIMIT = Pattern.compile("(?i)\\blimit\\s+\\d+\\s*$");

    private static Oracle oracle;

    @BeforeAll
    static void createTables(@TempDir Path folder) throws IOException {
        double scale = Double.parseDouble(System.getProperty("scale", "0.01"));
        oracle = new Oracle(folder);
        List<String> tables = new ArrayList<>(TpcTables.createTpcds(scale, oracle.session(), folder));
        // Both benchmarks have a table named customer.
        oracle.session().execute("ALTER TABLE customer RENAME TO ds_customer");
        tables.addAll(TpcTables.createTpch(scale, oracle.session(), folder));
        oracle.session()
                .execute("ALTER TABLE customer RENAME TO h_customer; ALTER TABLE ds_customer RENAME TO customer");
        tables.set(tables.lastIndexOf("customer"), "h_customer");
        // This one has two million rows at any scale.
        oracle.session()
                .execute(
                        "CREATE OR REPLACE TABLE customer_demographics AS FROM customer_demographics WHERE cd_demo_sk <= "
                                + Math.round(2e6 * Math.min(1, 10 * scale)));
        for (String table : tables) {
            oracle.share(table, 2);
        }
    }

    @AfterAll
    static void close() {
        System.out.println(
                "Compared " + oracle.compared() + " TPC queries, of which " + oracle.withRows() + " gave rows");
        oracle.close();
    }

    @ParameterizedTest(name = "broadcasts {0}")
    @ValueSource(booleans = {true, false})
    void allAgreeWithOneProcess(boolean broadcasts) {
        List<Oracle.Query> queries = Stream.concat(
                        IntStream.rangeClosed(1, 22).mapToObj(number -> "tpch/q" + number),
                        TpcTables.tpcdsNames().stream())
                .map(TpcQueriesTest::query)
                .toList();
        int before = oracle.compared();

        assertThat(oracle.differences(queries, new ForcedPolicy(1, Map.of(Choice.BROADCAST, broadcasts)), 2))
                .isEmpty();
        assertThat(oracle.compared() - before).isEqualTo(22 + 103);
    }

    /** Several have ties in their order, so a limit takes the first rows by all columns. */
    private static Oracle.Query query(String name) {
        String text = TpcTables.text(name);
        String own = name.startsWith("tpch") ? text.replaceAll("\\bcustomer\\b", "h_customer") : text;
        return new Oracle.Query(
                name, "FROM (" + LAST_LIMIT.matcher(own).replaceFirst("") + "\n) ORDER BY ALL LIMIT 5000", false);
    }
}
