package dev.croupier.usage;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.croupier.api.Broadcast;
import dev.croupier.api.Function;
import dev.croupier.api.HashPartitioner;
import dev.croupier.api.Partitioner;
import dev.croupier.api.internal.Keys;
import java.time.DayOfWeek;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class KeysTest extends ProgramTestBase {
    static final class NoEquals {
        final int number;

        NoEquals(int number) {
            this.number = number;
        }
    }

    record Caseless(String text) {
        @Override
        public boolean equals(Object other) {
            return other instanceof Caseless that && text.equalsIgnoreCase(that.text);
        }

        @Override
        public int hashCode() {
            return text.toLowerCase(Locale.ROOT).hashCode();
        }
    }

    /** Equal by some fields, with an enum in a hash code that it keeps. */
    static final class Account {
        final int id;
        final String name;
        final DayOfWeek day = DayOfWeek.MONDAY;
        final LocalDate opened = LocalDate.of(2026, 1, 1);
        final long balance;
        int hash;

        Account(int id, String name, long balance) {
            this.id = id;
            this.name = name;
            this.balance = balance;
        }

        @Override
        public boolean equals(Object other) {
            return other instanceof Account that
                    && id == that.id
                    && name.equalsIgnoreCase(that.name)
                    && day == that.day
                    && opened.equals(that.opened);
        }

        @Override
        public int hashCode() {
            if (hash == 0) {
                hash = Objects.hash(id, day);
            }
            return hash;
        }
    }

    static final class Season {
        final DayOfWeek start;
        final int year;

        Season(DayOfWeek start, int year) {
            this.start = start;
            this.year = 1900 + Objects.checkIndex(year - 1900, 200);
        }

        @Override
        public boolean equals(Object other) {
            return other instanceof Season that && start == that.start && year == that.year;
        }

        @Override
        public int hashCode() {
            return Objects.hash(start, year);
        }
    }

    record ByRemainder(DayOfWeek day, long number) {
        @Override
        public boolean equals(Object other) {
            return other instanceof ByRemainder that && day == that.day && number % 5 == that.number % 5;
        }

        @Override
        public int hashCode() {
            return Objects.hash(day, number % 5);
        }
    }

    static final class ByIdentity {
        final long[] numbers = {1};

        @Override
        public boolean equals(Object other) {
            return other instanceof ByIdentity;
        }

        @Override
        @SuppressWarnings("ArrayHashCode")
        public int hashCode() {
            return numbers.hashCode();
        }
    }

    @SuppressWarnings("serial")
    static final class Tagged extends ArrayList<String> {
        int tag;

        @Override
        public boolean equals(Object other) {
            return other instanceof Tagged that && tag == that.tag && super.equals(that);
        }

        @Override
        public int hashCode() {
            return tag;
        }
    }

    private long distinct(Function<Integer, Object> key) {
        return numbers(3_000, 4).map(key).distinct(7).count();
    }

    @Test
    void aKeyWithNoEqualsGoesByItsValue() {
        assertThat(distinct(number -> new NoEquals(number % 10))).isEqualTo(10);
        assertThat(distinct(number -> new byte[] {(byte) (number % 10)})).isEqualTo(10);
        assertThat(distinct(number -> new TreeMap<>(Map.of(1, number % 10)).values()))
                .isEqualTo(10);
    }

    @Test
    void aKeyWithAnEqualsGoesByThat() {
        assertThat(distinct(number -> new Caseless(List.of("Aa", "BB", "aa").get(number % 3))))
                .isEqualTo(2);
        assertThat(distinct(number -> new Account(number % 2_000, number < 2_000 ? "a" : "A", number)))
                .isEqualTo(2_000);
        assertThat(distinct(number -> {
                    Tagged list = new Tagged();
                    list.tag = number % 10;
                    return list;
                }))
                .isEqualTo(10);
    }

    @Test
    void theConstructorOfAKeyMayCheckItsArguments() {
        assertThat(distinct(number -> new Season(DayOfWeek.MONDAY, 2000 + number % 10)))
                .isEqualTo(10);
    }

    @Test
    void theHashOfAKeyThatHoldsAnEnumHasNothingOfItsHashCode() {
        Account stale = new Account(7, "a", 0);
        stale.hash = 12_345;
        Partitioner partitioner = new HashPartitioner(Integer.MAX_VALUE);

        assertThat(partitioner.getPartition(stale))
                .isEqualTo(partitioner.getPartition(List.of("MONDAY", 7, LocalDate.of(2026, 1, 1))));
    }

    @Test
    void aKeyWhoseEqualCopiesWouldNotMeetIsRefused() {
        assertThatThrownBy(() -> distinct(number -> new ByRemainder(DayOfWeek.MONDAY, number)))
                .hasMessageContaining("ByRemainder cannot be a key");
        assertThatThrownBy(() -> distinct(number -> new ByIdentity()))
                .hasMessageContaining("another hashCode after the shuffle");
        assertThatThrownBy(() -> distinct(number -> new AtomicLong()))
                .hasMessageContaining("AtomicLong cannot be a key");
    }

    @Test
    void twoIntsPackedIntoALongDoNotCollide() {
        assertThat(IntStream.range(0, 10_000)
                        .map(i -> Keys.hash((long) (i / 100) << 32 | i % 100))
                        .distinct()
                        .count())
                .isGreaterThan(9_990);
    }

    @Test
    void aCollectedMapLooksKeysUpByValueAlsoInATask() {
        Map<byte[], Long> counts =
                numbers(5, 2).map(number -> new byte[] {(byte) (number % 2)}).countByValue();
        Broadcast<Map<byte[], Long>> shared = context.broadcast(counts);

        assertThat(numbers(1, 1)
                        .map(any -> List.of(
                                counts.get(new byte[] {0}), shared.value().get(new byte[] {1})))
                        .first())
                .containsExactly(3L, 2L);
    }
}
