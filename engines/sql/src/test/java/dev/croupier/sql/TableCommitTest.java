package dev.croupier.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.croupier.commit.Pins;
import dev.croupier.commit.PublishedOutput;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Drivers that die, and writers that come between a job's read and its commit. */
@Tag("slow")
@ParameterizedClass
@ValueSource(strings = {"iceberg", "delta"})
class TableCommitTest extends StepsTestBase {
    private final String format;
    private final Pins pins = new Pins();

    TableCommitTest(String format) {
        this.format = format;
    }

    private String write(String query, String table, String mode) {
        return "- sql: %s\n- write: {path: data/%s, format: %s, mode: %s}\n".formatted(query, table, format, mode);
    }

    private List<String> numbers(String table) {
        return rows("- sql: FROM 'data/" + table + "' ORDER BY ALL");
    }

    private Runnable once(Runnable action) {
        AtomicInteger calls = new AtomicInteger();
        return () -> {
            if (calls.getAndIncrement() == 0) {
                action.run();
            }
        };
    }

    @Test
    void aSecondDriverFindsTheCommitOfTheFirstThoughItsInputIsGone() throws IOException {
        table("in", "SELECT 1 AS n");
        String job = write("FROM 'data/in'", "t", "error");
        List<PublishedOutput> published = drive(job, "job", pins, () -> {});
        run(write("SELECT 2 AS n", "t", "append"));

        assertThat(drive(job, "job", pins, () -> {})).isEqualTo(published).hasSize(1);
        Files.delete(data.resolve("in/0.parquet"));
        assertThat(drive(job, "job", pins, () -> {})).isEqualTo(published);
        assertThat(numbers("t")).containsExactly("1", "2");
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aDriverThatWakesAfterItsSuccessorDoesNotCommitAgain(boolean exists) {
        if (exists) {
            run(write("SELECT 0 AS n WHERE false", "t", "append"));
        }
        String job = write("SELECT 1 AS n", "t", "append");
        drive(job, "job", pins, () -> drive(job, "job", pins, () -> {}));
        assertThat(numbers("t")).containsExactly("1");
    }

    @Test
    void anAppendGoesOnTopOfAnother() {
        drive(
                write("SELECT 1 AS n", "t", "append"),
                "job",
                pins,
                once(() -> run(write("SELECT 2 AS n", "t", "append"))));
        assertThat(numbers("t")).containsExactly("1", "2");
    }

    @Test
    void aJobThatReadsWhatItWritesIsPlannedAgainAfterAnotherWriter() {
        run(write("SELECT 1 AS n", "t", "append"));
        String tenfold = write("SELECT 10 * n AS n FROM 'data/t'", "t", "overwrite");
        Runnable other = () -> run(write("SELECT 2 AS n", "t", "append"));

        drive(tenfold, "job", pins, once(other));
        assertThat(numbers("t")).containsExactly("10", "20");

        assertThatThrownBy(() -> drive(tenfold, "unlucky", new Pins(), other))
                .hasMessageContaining("5 times in a row. Nothing was written");
        assertThat(numbers("t")).containsExactly("2", "2", "2", "2", "2", "10", "20");
    }

    @Test
    void aMergeDoesNotDoubleAKeyThatAnotherWriterAdds() {
        run(write("SELECT 1 AS n, 'old' AS v", "t", "append"));
        drive(
                write("SELECT 2 AS n, 'ours' AS v", "t", "merge, keys: [n]"),
                "job",
                pins,
                once(() -> run(write("SELECT unnest([2, 3]) AS n, 'theirs' AS v", "t", "append"))));
        assertThat(numbers("t")).containsExactly("1,old", "2,ours", "3,theirs");
    }

    @Test
    void aSecondDriverReadsWhatTheFirstDidAndCommitsOnlyTheRest() {
        run(write("SELECT 1 AS n", "t", "append"));
        String job = write("SELECT n + 1 AS n FROM 'data/t'", "t", "append") + "- write: {path: data/copy}";
        AtomicInteger commits = new AtomicInteger();
        assertThatThrownBy(() -> drive(
                        job,
                        "job",
                        pins,
                        () -> assertThat(commits.incrementAndGet()).isOne()))
                .isInstanceOf(AssertionError.class);
        assertThat(numbers("t")).containsExactly("1", "2");

        assertThat(drive(job, "job", pins, () -> {}))
                .extracting(PublishedOutput::path)
                .containsExactly("data/t", "data/copy");
        assertThat(numbers("t")).containsExactly("1", "2");
        assertThat(numbers("copy")).containsExactly("2");
    }

    @Test
    void aFolderThatChangesAfterATablesCommitSaysThatThisStands() throws IOException {
        table("inbox", "SELECT 1 AS n");
        String job =
                write("FROM 'data/inbox'", "t", "append") + "- limit: 0\n- write: {path: data/inbox, mode: overwrite}";
        assertThatThrownBy(() ->
                        drive(job, "job", pins, once(() -> execute("COPY (SELECT 2 AS n) TO 'data/inbox/1.parquet'"))))
                .hasMessageContainingAll("data/inbox has changed", "commits to data/t stand");
    }

    @Test
    void aConflictAfterOneOfTwoTablesSaysWhichStands() {
        run(write("SELECT 1 AS n", "u", "append"));
        String job = write("FROM 'data/u'", "t", "append") + "- write: {path: data/u, mode: overwrite}";
        assertThatThrownBy(() -> drive(job, "job", pins, once(() -> run(write("SELECT 2 AS n", "u", "append")))))
                .hasMessageContainingAll("another writer changed data/u", "commits to data/t stand");
        assertThat(numbers("u")).containsExactly("1", "2");
    }
}
