package dev.croupier.sql;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Where a read sets its bad rows aside. */
class BadRowsOutputTest extends StepsTestBase {
    private static final String JOB = """
            - read: {path: data/in.csv, columns: [id INT], minPartitions: 8, badRows: {path: data/bad, max: %d}}
            - write: {path: data/out}
            """;

    @BeforeEach
    void writeInput() throws IOException {
        Files.writeString(data.resolve("in.csv"), "id\n" + "1\nx\n".repeat(40));
    }

    @Test
    void allAreWrittenThoughThereAreTooManyAndEachSaysWhichRunItIsFrom() {
        assertThat(failure(JOB.formatted(1)))
                .hasMessageContaining("40 rows are bad, and badRows.max is 1. They are set aside in data/bad.");
        String first = runtime.environment().uid();
        assertThat(data.resolve("out")).doesNotExist();

        run(JOB.formatted(40));

        assertThat(query("SELECT job_uid || ' ' || count(job_start) FROM 'data/bad/*.csv' GROUP BY job_uid"))
                .containsExactlyInAnyOrder(first + " 40", runtime.environment().uid() + " 40");
    }

    @Test
    void aFolderWithRowsOfNoRunTakesMore() throws IOException {
        Files.writeString(
                Files.createDirectory(data.resolve("bad")).resolve("part-00000-0123456789abcdef.csv"),
                "file,line,text,error\ndata/in.csv,2,x,no number\n");

        run(JOB.formatted(40));

        assertThat(rows("- read: {path: data/bad}\n- aggregate: {compute: [count(*) AS a, count(job_uid) AS b]}"))
                .containsExactly("41,40");
    }
}
