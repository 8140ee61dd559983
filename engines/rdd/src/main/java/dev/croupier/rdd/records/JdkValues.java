package dev.croupier.rdd.records;

import com.esotericsoftware.kryo.Kryo;
import com.esotericsoftware.kryo.Serializer;
import com.esotericsoftware.kryo.io.Input;
import com.esotericsoftware.kryo.io.Output;
import com.esotericsoftware.kryo.serializers.MapSerializer;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Date;
import java.util.DoubleSummaryStatistics;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IntSummaryStatistics;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.LinkedList;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.PriorityQueue;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;

/** How classes of the JDK travel. One that is not named here goes by Java's serialization, which is slow but exact. */
final class JdkValues {
    static final Set<Class<?>> STOCK_COLLECTIONS = Set.of(
            ArrayList.class,
            LinkedList.class,
            ArrayDeque.class,
            PriorityQueue.class,
            HashSet.class,
            LinkedHashSet.class,
            TreeSet.class,
            HashMap.class,
            TreeMap.class,
            ConcurrentHashMap.class);

    /** Kryo gives these back whole. It drops the script of a locale, say, and the rules of a time zone. */
    static final Set<Class<?>> STOCK_VALUES = Set.of(
            BigInteger.class,
            BigDecimal.class,
            Class.class,
            Date.class,
            StringBuilder.class,
            BitSet.class,
            UUID.class,
            Optional.class,
            OptionalInt.class,
            OptionalLong.class,
            OptionalDouble.class,
            Instant.class,
            Duration.class,
            LocalDate.class,
            LocalTime.class,
            LocalDateTime.class,
            OffsetDateTime.class,
            ZoneOffset.class);

    private JdkValues() {}

    static Serializer<?> serializer(Class<?> type) {
        if (type == ZonedDateTime.class) {
            return parts(
                    (ZonedDateTime time) ->
                            List.of(time.toInstant(), time.getZone().getId()),
                    parts -> ((Instant) parts[0]).atZone(ZoneId.of((String) parts[1])));
        } else if (type == IntSummaryStatistics.class) {
            return parts(
                    (IntSummaryStatistics of) -> List.of(of.getCount(), of.getMin(), of.getMax(), of.getSum()),
                    parts ->
                            new IntSummaryStatistics((long) parts[0], (int) parts[1], (int) parts[2], (long) parts[3]));
        } else if (type == LongSummaryStatistics.class) {
            return parts(
                    (LongSummaryStatistics of) -> List.of(of.getCount(), of.getMin(), of.getMax(), of.getSum()),
                    parts -> new LongSummaryStatistics(
                            (long) parts[0], (long) parts[1], (long) parts[2], (long) parts[3]));
        } else if (type == DoubleSummaryStatistics.class) {
            return parts(
                    (DoubleSummaryStatistics of) -> List.of(of.getCount(), of.getMin(), of.getMax(), of.getSum()),
                    parts -> new DoubleSummaryStatistics(
                            (long) parts[0], (double) parts[1], (double) parts[2], (double) parts[3]));
        } else if (type == Object.class) {
            return parts(lock -> List.of(), parts -> new Object());
        }
        return type == LinkedHashMap.class ? new LinkedMaps() : new JavaSerialized();
    }

    private static <T> Serializer<T> parts(Function<T, List<?>> split, Function<Object[], T> join) {
        return new Serializer<>() {
            @Override
            public void write(Kryo kryo, Output output, T value) {
                kryo.writeObject(output, split.apply(value).toArray(new Object[0]));
            }

            @Override
            public T read(Kryo kryo, Input input, Class<? extends T> type) {
                return join.apply(kryo.readObject(input, Object[].class));
            }
        };
    }

    /** Keeps a map in the order of its use, if it was. Only trying a copy tells that. */
    private static final class LinkedMaps extends MapSerializer<LinkedHashMap<Object, Object>> {
        @Override
        @SuppressWarnings({"unchecked", "NonApiType"})
        protected void writeHeader(Kryo kryo, Output output, LinkedHashMap<Object, Object> map) {
            Map<Object, Object> copy = (Map<Object, Object>) map.clone();
            copy.clear();
            List.of(true, false, true).forEach(key -> copy.put(key, key));
            output.writeBoolean(copy.keySet().iterator().next().equals(false));
        }

        @Override
        @SuppressWarnings("NonApiType")
        protected LinkedHashMap<Object, Object> create(
                Kryo kryo, Input input, Class<? extends LinkedHashMap<Object, Object>> type, int size) {
            return new LinkedHashMap<>(size, 0.75f, input.readBoolean());
        }
    }
}
