package dev.croupier.usage;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.croupier.api.Pair;
import dev.croupier.api.PairRdd;
import dev.croupier.rdd.MapSideCombining;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Each answer is worked out in memory by the JDK's collections, and by the engine with ever less room. */
class SpillTest extends ProgramTestBase {
    private static final int ROOMY = 1 << 28;

    /** Keys with equal hashes, equal prefixes and characters past one byte, and one key that has a third of the values. */
    private static List<Pair<String, Integer>> pairs(int count, long seed) {
        SplittableRandom random = new SplittableRandom(seed);
        List<String> starts = List.of("", "Aa", "BB", "a long shared start ", "\u00ff", "\u0100", "\0");
        return IntStream.range(0, count)
                .mapToObj(i -> Pair.of(
                        i % 3 == 0 ? "hot" : starts.get(random.nextInt(starts.size())) + random.nextInt(count / 20 + 1),
                        i))
                .toList();
    }

    private static Map<String, List<Integer>> grouped(List<Pair<String, Integer>> pairs) {
        return pairs.stream()
                .collect(Collectors.groupingBy(Pair::key, Collectors.mapping(Pair::value, Collectors.toList())));
    }

    private PairRdd<String, Integer> within(int memory, List<Pair<String, Integer>> pairs) {
        runtime.withTaskMemory(memory);
        return context.parallelizePairs(pairs, 3);
    }

    @ParameterizedTest
    @CsvSource({"4000, adaptive", "4000, never", "100000, always", "100000, never", ROOMY + ", always"})
    void groupsAndCombinersKeepTheOrderOfTheirValues(int memory, String choice) {
        if (!choice.equals("adaptive")) {
            combining = new MapSideCombining(10, choice.equals("always") ? 0 : 2);
            context = newDriver();
        }
        List<Pair<String, Integer>> pairs = pairs(9_000, 1);
        PairRdd<String, Integer> input = within(memory, pairs);
        PairRdd<String, List<Integer>> lists = input.aggregateByKey(
                new ArrayList<>(),
                2,
                (list, value) -> {
                    list.add(value);
                    return list;
                },
                (first, second) -> {
                    first.addAll(second);
                    return first;
                });

        assertThat(lists.collect()).hasSize(grouped(pairs).size());
        assertThat(runtime.shuffledRecords() > pairs.size() * 0.85).isEqualTo(choice.equals("never"));
        assertThat(lists.collectAsMap()).isEqualTo(grouped(pairs));
        assertThat(input.groupByKey(2).mapValues(ProgramTestBase::list).collectAsMap())
                .isEqualTo(grouped(pairs));
        assertThat(runtime.metrics().total().getBytesSpilled() > 0).isEqualTo(memory != ROOMY);
    }

    @ParameterizedTest
    @ValueSource(ints = {4_000, 100_000, ROOMY})
    void aSortIsStable(int memory) {
        List<Pair<String, Integer>> pairs = pairs(9_000, 2);
        PairRdd<String, Integer> input = within(memory, pairs);
        Comparator<String> byLength = (Comparator<String> & Serializable) (a, b) -> a.length() - b.length();

        assertThat(input.sortByKey(true, 3).collect()).isEqualTo(sorted(pairs, Comparator.naturalOrder()));
        assertThat(input.sortByKey(false, 2).collect()).isEqualTo(sorted(pairs, Comparator.reverseOrder()));
        assertThat(input.sortByKey(byLength).collect()).isEqualTo(sorted(pairs, byLength));
    }

    @Test
    void numbersSortAsTheyCompare() {
        List<Double> doubles = List.of(Double.NaN, 0.0, -0.0, -1.5, Double.NEGATIVE_INFINITY, 2.0, Double.MIN_VALUE);
        List<Long> longs = List.of(0L, Long.MAX_VALUE, -1L, Long.MIN_VALUE, 1L << 40);

        assertThat(context.parallelize(doubles).sortBy(each -> each, true, 2).collect())
                .isEqualTo(doubles.stream().sorted().toList());
        assertThat(context.parallelize(longs).sortBy(each -> each, true, 2).collect())
                .isEqualTo(longs.stream().sorted().toList());
        assertThat(context.parallelize(List.of(1, -7, 0))
                        .sortBy(each -> each, false, 1)
                        .collect())
                .containsExactly(1, 0, -7);
    }

    @ParameterizedTest
    @ValueSource(ints = {4_000, 30_000, ROOMY})
    void operatorsThatShareATaskSpillOneAnotherWhileTheyAreRead(int memory) {
        List<Pair<String, Integer>> left = pairs(6_000, 3);
        List<Pair<String, Integer>> right = pairs(120, 4);
        Map<String, List<Integer>> matches = grouped(right);
        Map<String, Long> expected = new HashMap<>();
        left.forEach(pair -> matches.getOrDefault(pair.key(), List.of(1))
                .forEach(value -> expected.merge(pair.key(), (long) pair.value() * value, Long::sum)));

        PairRdd<String, Long> sums = within(memory, left)
                .leftOuterJoin(context.parallelizePairs(right), 2)
                .mapValues(both -> (long) both.key() * both.value().orElse(1))
                .reduceByKey(Long::sum)
                .groupByKey()
                .mapValues(values -> values.iterator().next())
                .reduceByKey(Long::sum, 5);

        assertThat(sums.collectAsMap()).isEqualTo(expected);
    }

    @Test
    void aGroupOnDiskIsJoinedThereAndIsRefusedAsOneRecord() {
        PairRdd<String, Iterable<Integer>> groups =
                within(20_000, pairs(6_000, 6)).groupByKey(2);

        assertThat(groups.join(context.parallelizePairs(List.of(Pair.of("hot", 0))))
                        .map(both -> list(both.value().key()).size())
                        .collect())
                .containsExactly(2_000);
        assertThatThrownBy(() -> groups.cache().count()).hasMessageContaining("a group of 2000 values");
    }

    @Test
    void theOrderOfCombinedKeysDoesNotDependOnMemory() {
        PairRdd<String, Integer> sums = within(ROOMY, pairs(5_000, 5)).reduceByKey(Integer::sum, 1);
        List<Pair<String, Integer>> roomy = sums.collect();
        runtime.withTaskMemory(10_000);

        assertThat(sums.collect()).isEqualTo(roomy);
    }

    @Test
    void keysThatDifferInOneBitOrInTheirTypeStayApart() {
        List<Object> keys = new ArrayList<>(List.of("", 0, 0L, 0.0, 1, 1L, -1, -1L, 1L << 32));
        for (int length = 1; length <= 14; length++) {
            keys.add("\0".repeat(length));
            for (int place = 0; place < length; place++) {
                for (char odd : List.of('\1', '\u0080', '\u0100')) {
                    keys.add("\0".repeat(place) + odd + "\0".repeat(length - place - 1));
                }
            }
        }
        PairRdd<Object, Integer> ones = context.parallelize(keys, 1)
                .flatMapToPair(key -> List.of(Pair.of(key, 1), Pair.of(key, 1)).iterator());

        assertThat(ones.reduceByKey(Integer::sum, 1).collect())
                .containsExactlyInAnyOrderElementsOf(
                        keys.stream().map(key -> Pair.of(key, 2)).toList());
    }

    @ParameterizedTest
    @ValueSource(ints = {200_000, ROOMY})
    void recordsThatDoNotShrinkAreShuffledAmongOthersThatDo(int memory) {
        SplittableRandom random = new SplittableRandom(7);
        List<byte[]> records =
                Stream.generate(() -> new byte[1_000]).limit(4_000).toList();
        records.subList(100, 300).forEach(random::nextBytes);
        runtime.withTaskMemory(memory);

        assertThat(context.parallelize(records, 1).cache().collect().toArray()).isEqualTo(records.toArray());
        assertThat(runtime.shuffledBytes()).isLessThan(2_000_000);
    }

    private static List<Pair<String, Integer>> sorted(List<Pair<String, Integer>> pairs, Comparator<String> order) {
        return pairs.stream().sorted(Comparator.comparing(Pair::key, order)).toList();
    }
}
