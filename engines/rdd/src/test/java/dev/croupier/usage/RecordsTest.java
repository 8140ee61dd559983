package dev.croupier.usage;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.croupier.api.Pair;
import dev.croupier.api.Rdd;
import dev.croupier.rdd.records.Entry;
import java.io.Serializable;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.sql.Timestamp;
import java.time.DayOfWeek;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.util.AbstractMap;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collections;
import java.util.Comparator;
import java.util.Date;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.Set;
import java.util.SimpleTimeZone;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.UUID;
import java.util.concurrent.ConcurrentSkipListSet;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class RecordsTest extends ProgramTestBase {
    enum Suit {
        HEARTS,
        SPADES {
            @Override
            public String toString() {
                return "spades";
            }
        }
    }

    record Card(Suit suit, int rank, List<String> marks) {}

    static class Plain {
        private final String name;
        Plain next;
        Object owner;

        Plain(String name) {
            this.name = name;
        }
    }

    @SuppressWarnings("serial")
    static final class Bag extends ArrayList<Plain> {
        int weight;
    }

    static Stream<Object> values() {
        return Stream.of(
                "é\uD800",
                Long.MIN_VALUE,
                -0.0,
                'c',
                1.5f,
                Suit.SPADES,
                new Card(Suit.HEARTS, 7, List.of("a")),
                new int[] {1, 2},
                new Card[] {new Card(Suit.SPADES, 1, null), null},
                Stream.of(1, null).toList(),
                List.of(1, 2, 3).subList(1, 2),
                Arrays.asList("x", null),
                Collections.unmodifiableMap(new TreeMap<>(Map.of(1, "a"))),
                Map.of("k", Set.of(Suit.HEARTS)).entrySet(),
                Map.entry(1, Optional.of(2L)),
                EnumSet.noneOf(Suit.class),
                new EnumMap<>(Map.of(Suit.HEARTS, new Card(Suit.HEARTS, 2, List.of()))),
                List.of(ZonedDateTime.parse("2026-10-25T02:30:00.123456789+01:00[Europe/Berlin]")),
                List.of(
                        Locale.forLanguageTag("zh-Hant-TW"),
                        new SimpleTimeZone(5_000, "odd"),
                        Date.from(Instant.EPOCH)),
                List.of(LocalDateTime.MAX, LocalTime.MAX, OffsetDateTime.MIN, ZoneOffset.MAX),
                List.of(OptionalLong.of(1), OptionalInt.empty(), OptionalDouble.of(2), Suit.class),
                List.of(LocalDate.of(2026, 1, 2), Duration.ofNanos(-1), DayOfWeek.MONDAY, Instant.MAX),
                Timestamp.valueOf("2026-01-02 03:04:05.123456789"),
                List.of(new BigDecimal("1.50"), BigInteger.TEN.pow(30), new UUID(1, 2), Locale.GERMANY, new BitSet(3)),
                Pair.of(null, Pair.of(1, Optional.empty())));
    }

    @ParameterizedTest
    @MethodSource("values")
    void aValueCrossesAShuffleAndMeetsItsCopyAsAKey(Object value) {
        List<Pair<Object, Iterable<Object>>> groups = context.parallelize(List.of(value, value), 2)
                .groupBy(each -> each, 3)
                .collect();

        assertThat(groups).hasSize(1);
        assertThat(groups.get(0).key()).isEqualTo(value);
        assertThat(groups.get(0).value()).containsExactly(value, value);
    }

    @Test
    void aPlainClassNeedsNoConstructorAndMayHoldACycle() {
        Plain ring = new Plain("a");
        ring.next = new Plain("b");
        ring.next.next = ring;

        Plain copy = shuffled(ring);

        assertThat(copy.next.name).isEqualTo("b");
        assertThat(copy.next.next).isSameAs(copy);
    }

    @Test
    void aSubclassOfACollectionKeepsItsFieldsAndItsElements() {
        Bag bag = new Bag();
        bag.add(new Plain("a"));
        bag.weight = 7;

        Bag copy = shuffled(bag);

        assertThat(copy.weight).isEqualTo(7);
        assertThat(copy.get(0).name).isEqualTo("a");
    }

    @Test
    void aSortedCollectionKeepsItsOrder() {
        Comparator<Integer> byLastDigit = (Comparator<Integer> & Serializable) (a, b) -> a % 10 - b % 10;
        for (SortedSet<Integer> set :
                List.<SortedSet<Integer>>of(new TreeSet<>(byLastDigit), new ConcurrentSkipListSet<>(byLastDigit))) {
            set.addAll(List.of(9, 11));
            SortedSet<Integer> copy = shuffled(Collections.synchronizedSortedSet(set));
            copy.add(25);

            assertThat(copy).containsExactly(11, 25, 9);
            assertThat(shuffled(set)).containsExactly(11, 9);
        }
    }

    @Test
    void aRecordThatCannotTravelIsNamed() {
        assertThatThrownBy(() ->
                        numbers(1, 1).map(number -> List.of(Stream.of(number))).collect())
                .hasMessageContaining("cannot be serialized")
                .hasMessageContaining("java.util.stream");
    }

    @Test
    void aRecordThatIsReusedIsTakenAsItWas() {
        Rdd<int[]> reused = numbers(3, 1).mapPartitions(numbers -> {
            int[] box = new int[1];
            return Stream.of(1, 2, 3)
                    .peek(number -> box[0] = number)
                    .map(number -> box)
                    .iterator();
        });

        assertThat(reused.repartition(1).map(box -> box[0]).collect()).containsExactly(1, 2, 3);
    }

    record Cents(long amount) {
        @Override
        public long amount() {
            return amount / 100;
        }
    }

    @Test
    void whatKryosOwnSerializersWouldLoseIsKept() {
        Map<String, Integer> caseless = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        caseless.put("a", 1);
        Map<Integer, Integer> byUse = new LinkedHashMap<>(4, 1, true);
        List.of(1, 2).forEach(key -> byUse.put(key, key));
        Map<Integer, Integer> used = shuffled(byUse);
        used.put(1, 1);
        long[] shared = {1};

        assertThat(shuffled(new Cents(123_456))).isEqualTo(new Cents(123_456));
        assertThat(shuffled(Collections.unmodifiableMap(caseless))).containsEntry("A", 1);
        assertThat(used.keySet()).containsExactly(2, 1);
        assertThat(shuffled(List.of(shared, shared)))
                .satisfies(both -> assertThat(both.get(0)).isSameAs(both.get(1)));
        assertThat(shuffled(IntStream.of(1, 5).summaryStatistics()).getAverage())
                .isEqualTo(3);
        assertThat(shuffled(new Object())).isExactlyInstanceOf(Object.class);
    }

    /** As Gson's maps do, it has Java's serialization write a map of another class. */
    @SuppressWarnings("serial")
    static final class Members extends AbstractMap<String, Integer> implements Serializable {
        final String only = "a";

        @Override
        public Set<Entry<String, Integer>> entrySet() {
            return Set.of(Map.entry(only, 1));
        }

        private Object writeReplace() {
            return new TreeMap<>(this);
        }
    }

    static final class Document {
        final Members members = new Members();
    }

    @Test
    void aFieldKeepsItsClassWhateverJavasSerializationWouldMakeOfIt() {
        assertThat(shuffled(new Document()).members)
                .isExactlyInstanceOf(Members.class)
                .containsEntry("a", 1);
    }

    @Test
    void aCycleThatCannotBeRebuiltIsRefused() {
        Bag bag = new Bag();
        bag.add(new Plain("a"));
        bag.get(0).owner = bag;

        assertThatThrownBy(() -> shuffled(bag)).hasMessageContaining("Bag is in a cycle");
    }

    private <T> T shuffled(T value) {
        return context.parallelize(List.of(value), 1).repartition(1).first();
    }
}
