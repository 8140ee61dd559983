package dev.croupier.planner.exchange;

import dev.croupier.planner.algebra.Expression;
import dev.croupier.planner.algebra.Operation;
import dev.croupier.planner.algebra.Predicates;
import dev.croupier.planner.task.OutputPartitioning;
import dev.croupier.planner.task.PipelineRunner;
import java.util.List;
import java.util.Optional;

/** How a stage writes its rows, and so how they can be read. */
sealed interface Partitioning {
    default OutputPartitioning output() {
        return new OutputPartitioning.Whole();
    }

    /** What {@link #output} goes by. */
    default Optional<Expression> key() {
        return Optional.empty();
    }

    /** In order, for one task. */
    record Gathered() implements Partitioning {}

    /** As they are, to be counted, broadcast or used several times. */
    record Stored() implements Partitioning {}

    /**
     * By the hash of the keys.
     *
     * @param fixed whether each bucket is to be a partition, as the user asked
     * @param refined whether these rows have outgrown fewer buckets
     * @param replicating whether every bucket gets the rows whose one key is NULL, and some row: all that {@code IN}
     * must know of the other buckets
     * @param heldBytesInARow what their reader holds for each row beside its values, and cannot spill
     */
    record Hashed(
            List<Expression> keys,
            int buckets,
            boolean fixed,
            boolean refined,
            boolean replicating,
            int heldBytesInARow)
            implements Partitioning {
        Hashed refinedTo(int more) {
            return new Hashed(keys, more, fixed, true, replicating, heldBytesInARow);
        }

        @Override
        public OutputPartitioning output() {
            if (buckets == 1) {
                return new OutputPartitioning.Whole();
            }
            return replicating ? new OutputPartitioning.Replicating(buckets) : new OutputPartitioning.Hash(buckets);
        }

        /**
         * Hashed twice, or a bucket's keys would share the bits by which DuckDB's own hash tables place them. Only the
         * operator itself may fail on a key that cannot be computed.
         */
        @Override
        public Optional<Expression> key() {
            if (buckets == 1) {
                return Optional.empty();
            }
            List<Expression> safe = keys.stream()
                    .map(key -> Predicates.widened(key).isPresent() ? key : Operation.call("TRY", key))
                    .toList();
            Expression hash = Operation.call("hash", Operation.call("hash", safe));
            return Optional.of(
                    replicating
                            ? Operation.of(
                                    "CASE",
                                    "CASE WHEN ? IS NOT NULL AND row_number() OVER () > 1 THEN ? END",
                                    safe.get(0),
                                    hash)
                            : hash);
        }
    }

    /** By ranges of a key that sorts as the rows should. */
    record Ranged(Expression sortKey, OutputPartitioning.Range output) implements Partitioning {
        @Override
        public Optional<Expression> key() {
            return Optional.of(sortKey);
        }
    }

    /** At random, so that a few buckets are a sample. They are read by their maps, as if they were {@link Stored}. */
    record Sampled() implements Partitioning {
        static final int BUCKETS = 64;

        @Override
        public OutputPartitioning output() {
            return new OutputPartitioning.Hash(BUCKETS);
        }

        @Override
        public Optional<Expression> key() {
            return Optional.of(
                    Operation.of("hash", "hash(hash(row_number() OVER (), " + PipelineRunner.PARTITION + "))"));
        }
    }

    /** Evenly. */
    record Even(int buckets) implements Partitioning {
        @Override
        public OutputPartitioning output() {
            return new OutputPartitioning.RoundRobin(buckets);
        }

        @Override
        public Optional<Expression> key() {
            return Optional.of(Operation.of("row_number", "row_number() OVER ()"));
        }
    }
}
