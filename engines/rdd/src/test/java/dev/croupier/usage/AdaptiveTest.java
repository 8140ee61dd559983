package dev.croupier.usage;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.croupier.api.Pair;
import dev.croupier.api.Rdd;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What the engine decides from the records that it sees. */
class AdaptiveTest extends ProgramTestBase {
    private static final int LINES = 100_000;

    @ParameterizedTest
    @CsvSource({"1000, 1000", "140000, 150000"})
    void aMapCombinesOnlyIfItsFirstRecordsRepeatKeys(int keys, long shuffled) {
        Rdd<Integer> numbers =
                numbers(1, 1).flatMap(one -> IntStream.range(0, 150_000).iterator());

        assertThat(numbers.mapToPair(number -> Pair.of(number % keys, number + ","))
                        .reduceByKey(String::concat)
                        .filter(pair -> pair.key() == 7)
                        .values()
                        .flatMap(joined -> List.of(joined.split(",")).iterator())
                        .map(Integer::valueOf)
                        .collect())
                .isEqualTo(IntStream.iterate(7, number -> number < 150_000, number -> number + keys)
                        .boxed()
                        .toList());
        assertThat(runtime.shuffledRecords()).isEqualTo(shuffled);
    }

    @Test
    void aSortFindsEvenRangesInASampleOfItsFile() throws IOException {
        Rdd<String> sorted = orderedLines().sortBy(line -> line, false, 2);

        assertThat(runtime.metrics().total().getRecordsRead()).isLessThan(LINES / 10);
        assertThat(sizes(sorted)).allSatisfy(size -> assertThat(size).isBetween(48_000, 52_000));
    }

    @Test
    void aSortReadsAllIfASampleShowsFewKeys() throws IOException {
        Rdd<String> rare = orderedLines().filter(line -> line.startsWith("000", 3));

        assertThat(sizes(rare.sortBy(line -> line, true, 2))).containsExactly(50, 50);
    }

    @Test
    void aFunctionThatNeedsEveryLineCanBeSorted() throws IOException {
        int[] next = {0};
        Rdd<String> checked = orderedLines().map(line -> {
            int number = Integer.parseInt(line.strip());
            if (next[0] != 0 && number != next[0]) {
                throw new IllegalStateException("a line is missing");
            }
            next[0] = number + 1;
            return line;
        });

        assertThat(sizes(checked.sortBy(line -> line, true, 2))).allMatch(size -> size > LINES / 3);
        assertThatThrownBy(() -> checked.sortBy(Integer::parseInt, true, 2)).hasMessageContaining("For input string");
    }

    private Rdd<String> orderedLines() throws IOException {
        String filler = " ".repeat(93);
        Files.write(
                data.resolve("lines"),
                IntStream.range(LINES, 2 * LINES)
                        .mapToObj(number -> number + filler)
                        .toList());
        return context.textFile("data/lines", 3);
    }

    private static List<Integer> sizes(Rdd<String> lines) {
        return lines.mapPartitions(
                        records -> List.of(list(() -> records).size()).iterator())
                .collect();
    }
}
