package dev.croupier.benchmarks.differential;

import dev.croupier.api.FlatMapFunction;
import dev.croupier.api.Function;
import dev.croupier.api.Function2;
import dev.croupier.api.HashPartitioner;
import dev.croupier.api.Pair;
import dev.croupier.api.PairFlatMapFunction;
import dev.croupier.api.PairFunction;
import dev.croupier.api.Partitioner;
import dev.croupier.api.VoidFunction;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import scala.Tuple2;

/** Respells records, functions and partitioners between our API and Spark's. It computes nothing. */
@SuppressWarnings("unchecked")
final class SparkValues {
    private SparkValues() {}

    static Object toSpark(Object value) {
        if (value instanceof Pair<?, ?> pair) {
            return new Tuple2<>(toSpark(pair.key()), toSpark(pair.value()));
        } else if (value instanceof Optional<?> optional) {
            return org.apache.spark.api.java.Optional.ofNullable(toSpark(optional.orElse(null)));
        } else if (value instanceof HashPartitioner hash) {
            return new org.apache.spark.HashPartitioner(hash.numPartitions());
        } else if (value instanceof Partitioner partitioner) {
            return partitioner instanceof FromSpark theirs ? theirs.original() : new ForSpark(partitioner);
        } else if (value instanceof Comparator<?> comparator) {
            Comparator<Object> order = (Comparator<Object>) comparator;
            return (Comparator<Object> & Serializable) (a, b) -> order.compare(toOurs(a), toOurs(b));
        }
        return value instanceof Iterator<?> || value instanceof Iterable<?>
                ? elements(value, SparkValues::toSpark)
                : function(value);
    }

    static Object toOurs(Object value) {
        if (value instanceof Tuple2<?, ?> tuple) {
            return Pair.of(toOurs(tuple._1()), toOurs(tuple._2()));
        } else if (value instanceof org.apache.spark.api.java.Optional<?> optional) {
            return Optional.ofNullable(toOurs(optional.orNull()));
        } else if (value instanceof org.apache.spark.HashPartitioner hash) {
            return new HashPartitioner(hash.numPartitions());
        } else if (value instanceof org.apache.spark.Partitioner partitioner) {
            return partitioner instanceof ForSpark ours ? ours.original : new FromSpark(partitioner);
        } else if (value instanceof Map<?, ?> map) {
            Map<Object, Object> copy = new HashMap<>();
            map.forEach((key, entry) -> copy.put(toOurs(key), toOurs(entry)));
            return copy;
        }
        return value instanceof Iterator<?> || value instanceof Iterable<?>
                ? elements(value, SparkValues::toOurs)
                : value;
    }

    private static Object elements(Object many, UnaryOperator<Object> respell) {
        List<Object> list = new ArrayList<>();
        (many instanceof Iterable<?> iterable ? iterable.iterator() : (Iterator<?>) many)
                .forEachRemaining(element -> list.add(respell.apply(element)));
        return many instanceof Iterable<?> ? list : list.iterator();
    }

    private static Object function(Object value) {
        if (value instanceof Function<?, ?> function) {
            return (org.apache.spark.api.java.function.Function<Object, Object>)
                    x -> toSpark(((Function<Object, ?>) function).call(toOurs(x)));
        } else if (value instanceof Function2<?, ?, ?> function) {
            return (org.apache.spark.api.java.function.Function2<Object, Object, Object>)
                    (x, y) -> toSpark(((Function2<Object, Object, ?>) function).call(toOurs(x), toOurs(y)));
        } else if (value instanceof FlatMapFunction<?, ?> function) {
            return (org.apache.spark.api.java.function.FlatMapFunction<Object, Object>)
                    x -> (Iterator<Object>) toSpark(((FlatMapFunction<Object, ?>) function).call(toOurs(x)));
        } else if (value instanceof PairFunction<?, ?, ?> function) {
            return (org.apache.spark.api.java.function.PairFunction<Object, Object, Object>)
                    x -> (Tuple2<Object, Object>) toSpark(((PairFunction<Object, ?, ?>) function).call(toOurs(x)));
        } else if (value instanceof PairFlatMapFunction<?, ?, ?> function) {
            return (org.apache.spark.api.java.function.PairFlatMapFunction<Object, Object, Object>)
                    x -> (Iterator<Tuple2<Object, Object>>)
                            toSpark(((PairFlatMapFunction<Object, ?, ?>) function).call(toOurs(x)));
        } else if (value instanceof VoidFunction<?> function) {
            return (org.apache.spark.api.java.function.VoidFunction<Object>)
                    x -> ((VoidFunction<Object>) function).call(toOurs(x));
        }
        return value;
    }

    private record FromSpark(org.apache.spark.Partitioner original) implements Partitioner {
        @Override
        public int numPartitions() {
            return original.numPartitions();
        }

        @Override
        public int getPartition(Object key) {
            return original.getPartition(toSpark(key));
        }
    }

    private static final class ForSpark extends org.apache.spark.Partitioner {
        private final Partitioner original;

        ForSpark(Partitioner original) {
            this.original = original;
        }

        @Override
        public int numPartitions() {
            return original.numPartitions();
        }

        @Override
        public int getPartition(Object key) {
            return original.getPartition(toOurs(key));
        }

        @Override
        public boolean equals(Object other) {
            return other instanceof ForSpark that && original.equals(that.original);
        }

        @Override
        public int hashCode() {
            return original.hashCode();
        }
    }
}
