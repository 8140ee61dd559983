package dev.croupier.usage;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.croupier.api.JobException;
import dev.croupier.api.Rdd;
import java.io.IOException;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class FaultsTest extends ProgramTestBase {
    private final int field = "x".length();

    private static int parse(String text) {
        return Integer.parseInt(text);
    }

    private static int thisLine() {
        return new Throwable().getStackTrace()[1].getLineNumber();
    }

    @Test
    void anExceptionComesWithItsMessageAndTheUsersInnermostLine() {
        assertThatThrownBy(() -> context.parallelize(List.of("x"))
                        .map(text -> parse(text) + 1)
                        .distinct()
                        .count())
                .hasMessageContaining(
                        "java.lang.NumberFormatException: For input string: \"x\", at dev.croupier.usage.FaultsTest.parse(FaultsTest.java:");
    }

    @Test
    void whatFailsIsAJobExceptionWithTheFunctionsOwnAsItsCause() {
        assertThatThrownBy(() ->
                        context.parallelize(List.of("x")).map(FaultsTest::parse).count())
                .isInstanceOf(JobException.class)
                .hasMessageStartingWith("java.lang.NumberFormatException")
                .hasCauseExactlyInstanceOf(NumberFormatException.class);
        assertThatThrownBy(() -> context.textFile("data/none")).isInstanceOf(JobException.class);
    }

    @Test
    void aCheckedExceptionIsShownWithItsCause() {
        assertThatThrownBy(() -> numbers(1, 1).foreachPartition(records -> {
                    throw new SQLException("no table", new IOException("no disk"));
                }))
                .hasMessageContainingAll(
                        "java.sql.SQLException: no table, at ",
                        "FaultsTest.java:",
                        "caused by java.io.IOException: no disk")
                .hasMessageNotContaining("Calls");
    }

    @Test
    void aFunctionThatCannotBeSerializedFailsAtItsCallAndNamesWhatItCaptured() {
        Rdd<Integer> one = numbers(1, 1);
        int line = thisLine() + 1;
        assertThatThrownBy(() -> one.map(number -> number + field))
                .hasMessageStartingWith("map at FaultsTest.java:" + line)
                .hasMessageContaining("captures a dev.croupier.usage.FaultsTest,");
        assertThatThrownBy(() -> one.filter(number -> one.count() > 0)).hasMessageContaining("captures a dataset");
        assertThatThrownBy(() -> one.keyBy(number -> number).sortByKey((a, b) -> b - a))
                .hasMessageContaining("(Comparator<T> & Serializable)");
        assertThat(runtime.tasks()).isZero();
    }

    @Test
    void keysThatCannotBeComparedAreNotSortedByTheirBits() {
        for (int partitions : new int[] {1, 3}) {
            Rdd<Integer> all = numbers(5000, 2);
            assertThatThrownBy(() -> all.<Object>keyBy(number -> number == 77 ? (Object) (-3L << 32) : (Object) number)
                            .sortByKey(true, partitions)
                            .collect())
                    .hasStackTraceContaining("cannot be cast");
        }
    }

    @Test
    void aNullPairOrIteratorNamesItsCall() {
        assertThatThrownBy(() ->
                        numbers(1, 1).mapToPair(number -> null).groupByKey().count())
                .hasMessageContainingAll("mapToPair at FaultsTest.java:", "returned null");
        assertThatThrownBy(() -> numbers(1, 1).flatMap(number -> null).count())
                .hasMessageContainingAll("flatMap at FaultsTest.java:", "returned null");
    }

    @Test
    void aCollectPastTheLimitSaysWhatToDo() {
        assertThatThrownBy(
                        () -> numbers(130, 2).map(number -> new byte[1 << 20]).collect())
                .hasMessageContainingAll("collect at FaultsTest.java:", "larger than 128 MiB", "driver.memory");
    }

    @Test
    void indexesThatWouldBeWrongAreRefused() {
        Rdd<Integer> growing = numbers(2, 2)
                .mapPartitions(records ->
                        IntStream.range(0, Passes.COUNT.incrementAndGet()).iterator());

        assertThatThrownBy(() -> growing.zipWithIndex().count())
                .hasMessageContaining("Call cache() before zipWithIndex");
        assertThat(growing.cache().zipWithIndex().values().collect()).isSorted().doesNotHaveDuplicates();
    }

    @Test
    void aPipedProgramThatFailsShowsItsStatusAndItsErrors() {
        assertThat(numbers(3, 2).pipe("tr 0-2 a-c").collect()).containsExactly("a", "b", "c");
        assertThatThrownBy(() -> numbers(1, 1)
                        .pipe(List.of("sh", "-c", "echo $WHY >&2; exit 3"), Map.of("WHY", "no luck"))
                        .count())
                .hasMessageContaining("sh exited with status 3: no luck");
    }

    @Test
    void argumentsThatMakeNoSenseAreRefusedAtOnce() {
        assertThatThrownBy(() -> numbers(1, 0)).hasMessageContaining("from 1 to 10000 partitions, not 0");
        assertThatThrownBy(() -> numbers(1, 1).repartition(10_001)).hasMessageContaining("not 10001");
        assertThatThrownBy(() -> numbers(1, 1).sample(false, 1.5)).hasMessageContaining("the fraction cannot be 1.5");
        assertThatThrownBy(() -> numbers(0, 2).first()).hasMessageContaining("the dataset is empty");
        assertThatThrownBy(() -> numbers(1, 1).union(newDriver().parallelize(List.of(1))))
                .hasMessageContaining("another JobContext");
    }

    private static final class Passes {
        static final AtomicInteger COUNT = new AtomicInteger();
    }
}
