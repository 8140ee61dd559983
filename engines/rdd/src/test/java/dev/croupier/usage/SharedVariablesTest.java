package dev.croupier.usage;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.croupier.api.Broadcast;
import dev.croupier.api.HashPartitioner;
import dev.croupier.api.JobContext;
import dev.croupier.api.LongAccumulator;
import dev.croupier.api.Pair;
import dev.croupier.api.PairRdd;
import dev.croupier.api.Rdd;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SharedVariablesTest extends ProgramTestBase {
    private static long countEvens(JobContext driver) {
        LongAccumulator evens = driver.longAccumulator();
        PairRdd<Integer, Integer> sorted = driver.parallelize(List.of(1, 2, 3, 4, 6), 3)
                .mapToPair(number -> {
                    evens.add(1 - number % 2);
                    return Pair.of(number, number);
                })
                .sortByKey(true, 2)
                .reduceByKey(Integer::sum, 3);
        sorted.first();
        sorted.saveAsTextFile("data/out");
        return evens.value();
    }

    @Test
    void aMapTaskCountsOnceThroughSamplingLaterActionsAndANewDriver() {
        assertThat(countEvens(context)).isEqualTo(3);
        assertThat(countEvens(newDriver())).isEqualTo(3);
        assertThat(runtime.shuffles()).isEqualTo(2);
    }

    @Test
    void eachShuffleOfOneDatasetCountsWheneverItWasMade() {
        LongAccumulator seen = context.longAccumulator();
        PairRdd<Integer, Integer> counted = numbers(5, 2).keyBy(number -> {
            seen.add(1);
            return number;
        });
        List.of(counted.groupByKey(2), counted.groupByKey(2)).forEach(Rdd::count);
        counted.groupByKey(2).count();

        assertThat(seen.value()).isEqualTo(15);
        assertThat(runtime.shuffles()).isEqualTo(3);
    }

    @Test
    void aResultTaskCountsInEachActionAndCannotReadTheSum() {
        LongAccumulator seen = context.longAccumulator("seen");
        Rdd<Integer> counted = numbers(5, 2).filter(number -> {
            seen.add(1);
            return true;
        });
        counted.count();
        counted.collect();

        assertThat(seen).hasToString("seen: 10");
        assertThatThrownBy(() -> counted.map(number -> seen.value()).collect())
                .hasMessageContaining("only the driver can read it");
    }

    @ParameterizedTest
    @CsvSource({"100, 1", "1000000, 2"})
    void aBroadcastReachesMapsAndResultsAndOnlyALargeOneIsAShuffle(int size, int shuffles) {
        byte[] bytes = new byte[size];
        new Random(1).nextBytes(bytes);
        Broadcast<List<byte[]>> table = context.broadcast(List.of(bytes));

        List<Integer> sums = numbers(2, 2)
                .mapToPair(number -> Pair.of(number, (int) table.value().get(0)[number]))
                .partitionBy(new HashPartitioner(2))
                .map(pair -> pair.value() + table.value().get(0).length)
                .collect();

        assertThat(sums).containsExactly(bytes[0] + size, bytes[1] + size);
        assertThat(runtime.shuffles()).isEqualTo(shuffles);
    }

    @Test
    void aFunctionKeepsWhatItCapturedAsItWasAtTheCall() {
        int[] offset = {1};
        Rdd<Integer> shifted = numbers(2, 1).map(number -> number + offset[0]);
        offset[0] = 100;

        assertThat(shifted.collect()).containsExactly(1, 2);
    }
}
