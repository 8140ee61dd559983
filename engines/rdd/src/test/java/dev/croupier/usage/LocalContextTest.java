package dev.croupier.usage;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.croupier.api.LocalContext;
import dev.croupier.api.LongAccumulator;
import dev.croupier.api.Pair;
import dev.croupier.api.PairRdd;
import dev.croupier.api.Rdd;
import dev.croupier.api.WriteMode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LocalContextTest {
    @AutoClose
    final LocalContext context = LocalContext.create();

    @Test
    void pathsAreThisMachinesOwn(@TempDir Path folder) throws IOException {
        Path old =
                Files.writeString(Files.createDirectory(folder.resolve("out")).resolve("old.txt"), "old");

        context.textFile("pom.xml", 3).saveAsTextFile(folder + "/out", WriteMode.OVERWRITE);
        context.parallelize(List.of(1)).saveAsTextFile(folder + "/new/deep");

        assertThat(old).doesNotExist();
        assertThat(context.textFile(folder + "/out/part-*").collect())
                .isEqualTo(Files.readAllLines(Path.of("pom.xml")));
        assertThat(context.wholeTextFiles(folder + "/new").keys().collect())
                .hasSize(2)
                .allMatch(path -> Files.exists(Path.of(path)));
        assertThatThrownBy(() -> context.parallelize(List.of(1)).saveAsTextFile(folder.toString(), WriteMode.OVERWRITE))
                .hasMessageContaining("may not write");
    }

    @Test
    void functionsAreCopiedAndTheirFaultsReachTheTest() {
        List<Integer> seen = new ArrayList<>();
        Rdd<Integer> numbers = context.parallelize(List.of(1, 0));
        Thread thread = Thread.currentThread();

        assertThat(numbers.map(n -> seen.add(n)).count()).isEqualTo(2);
        assertThat(seen).isEmpty();
        assertThatThrownBy(() -> numbers.map(n -> thread.getName())).hasMessageContaining("java.lang.Thread");
        assertThatThrownBy(() -> numbers.map(n -> 1 / n).distinct().count())
                .hasMessageContaining("LocalContextTest.java:")
                .hasRootCauseInstanceOf(ArithmeticException.class);
    }

    @Test
    void eachShuffleOfADeepLineageRunsOnce() {
        LongAccumulator calls = context.longAccumulator();
        PairRdd<Integer, Integer> pairs = context.parallelizePairs(List.of(Pair.of(0, 1)), 1);
        for (int round = 0; round < 100; round++) {
            PairRdd<Integer, Integer> moved = pairs.mapToPair(pair -> {
                        calls.add(1);
                        return Pair.of(pair.key() + 1, pair.value());
                    })
                    .reduceByKey(Integer::sum, 1);
            pairs = moved.union(moved).reduceByKey(Math::max);
        }

        assertThat(pairs.collectAsMap()).isEqualTo(Map.of(100, 1));
        assertThat(pairs.count()).isEqualTo(1);
        assertThat(calls.value()).isEqualTo(100);
    }

    @Test
    void aClosedContextRunsNothing() {
        Rdd<Integer> numbers = context.parallelize(List.of(1));
        context.close();

        assertThatThrownBy(numbers::collect).hasMessageContaining("has been closed");
    }
}
