package dev.croupier.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SqlCommandTest {
    @TempDir
    Path folder;

    private String tables;

    @BeforeEach
    void writeTables() throws IOException {
        Path orders = Files.createDirectories(folder.resolve("tables/orders"));
        Files.writeString(orders.resolve("a.csv"), "id,customer\n1,10\n2,20\n");
        Files.writeString(folder.resolve("tables/Customers.jsonl"), "{\"customer\": 10, \"name\": \"Ann, B\"}\n");
        Files.writeString(folder.resolve("tables/notes.docx"), "not a table, and not used");
        tables = "--tables=" + folder.resolve("tables");
    }

    @Test
    void itPrintsCsvJsonOrATableAndNothingElse() {
        String query = "SELECT id, name FROM orders LEFT JOIN customers USING (customer) ORDER BY id";

        assertThat(Outcome.of("sql", tables, query)).isEqualTo(new Outcome(0, null, "id,name\n1,\"Ann, B\"\n2,\n", ""));
        assertThat(Outcome.of("sql", tables, "--format=json", query).out())
                .startsWith("{\"id\":1,\"name\":\"Ann, B\"}\n");
        assertThat(Outcome.of("sql", tables, "--format=table", query).out()).contains("|  2 | NULL   |");
    }

    @Test
    void severalPartsHaveOneHeader() {
        Outcome outcome = Outcome.of("sql", "--cores=2", "SELECT 1 AS \"a\nb\" UNION ALL SELECT 2");

        assertThat(outcome.out()).isEqualTo("\"a\nb\"\n1\n2\n");
    }

    @Test
    void itReadsAFileAndWritesAFolderThatAPathOfThisMachineReadsBack() throws IOException {
        Path query = Files.writeString(
                folder.resolve("query.sql"), "\uFEFF-- ids\r\nSELECT id FROM orders WHERE id > $least::INT;\r\n");
        Path output = folder.resolve("new/ids");
        String[] write = {"sql", tables, "-f", query.toString(), "--param", "least=1", "--output", output.toString()};

        assertThat(Outcome.of(write).err()).contains("Wrote " + output);
        assertThat(Outcome.of(write).err()).contains("OutputExists", "--overwrite", "Here output/ is " + folder);
        assertThat(Outcome.of("sql", "-- a model\nFROM '${place}/ids'", "--param", "place=" + output.getParent())
                        .out())
                .isEqualTo("id\n2\n");
        assertThat(Outcome.of("sql", "FROM '" + output + "'").out()).isEqualTo("id\n2\n");
    }

    @Test
    void theJobThatItPrintsRuns() throws IOException {
        Outcome printed =
                Outcome.of("sql", tables, "--yaml", "SELECT count(*) AS total\nFROM orders WHERE '/etc/x' <> '.'");

        assertThat(printed.out()).containsOnlyOnce("claimName:").startsWith("# tables/ is " + folder);
        assertThat(Outcome.run(Files.writeString(folder.resolve("job.yaml"), printed.out()))
                        .out())
                .contains("|     2 |");
    }

    @Test
    void itExplainsEachStageWithItsRowsAndItsJoins() {
        assertThat(Outcome.of("sql", tables, "--explain", "FROM orders JOIN customers USING (customer)")
                        .out())
                .contains("Stage 0", "Join inner on", "row", "in each task, since it is small");
    }

    @Test
    void aWrongQueryIsAWrongCall() {
        Outcome outcome = Outcome.of("sql", tables, "SELECT nme FROM customers");

        assertThat(outcome.exit()).isEqualTo(2);
        assertThat(outcome.out()).isEmpty();
        assertThat(outcome.err()).contains("line 1, column 8", "\n  SELECT nme FROM customers\n         ^");
    }
}
