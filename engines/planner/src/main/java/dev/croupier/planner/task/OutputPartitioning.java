package dev.croupier.planner.task;

import java.io.Serializable;
import java.util.List;

/** Which bucket a row goes to. */
public sealed interface OutputPartitioning extends Serializable {
    /** The column of a map's query that a {@link ByRow} goes by. */
    String KEY = "bucket_key";

    int buckets();

    /** All rows go to one bucket, and keep their order. */
    record Whole() implements OutputPartitioning {
        @Override
        public int buckets() {
            return 1;
        }
    }

    /** Assigns rows one by one. */
    sealed interface ByRow extends OutputPartitioning {
        /** SQL for the bucket, given SQL for the row's key. */
        String bucket(String key, int map);
    }

    /** The key is a hash. */
    record Hash(int buckets) implements ByRow {
        @Override
        public String bucket(String key, int map) {
            return key + " % " + buckets;
        }
    }

    /** The key is a hash, or NULL for a row that goes to every bucket. */
    record Replicating(int buckets) implements ByRow {
        @Override
        public String bucket(String key, int map) {
            return "unnest(CASE WHEN %1$s IS NULL THEN range(%2$s) ELSE [CAST(%1$s %% %2$s AS BIGINT)] END)"
                    .formatted(key, buckets);
        }
    }

    /** The key counts the rows. Each map task starts at another bucket, so that small tasks do not all fill the first. */
    record RoundRobin(int buckets) implements ByRow {
        @Override
        public String bucket(String key, int map) {
            return "(" + key + " + " + map + ") % " + buckets;
        }
    }

    /**
     * The key is a BLOB that sorts as the rows should. Bucket n holds those above bound n - 1, up to and with bound n.
     *
     * @param bounds ascending, in hexadecimal, and fewer than the buckets
     */
    record Range(List<String> bounds, int buckets) implements ByRow {
        @Override
        public String bucket(String key, int map) {
            return search(key, 0, bounds.size());
        }

        private String search(String key, int first, int last) {
            if (first == last) {
                return Integer.toString(first);
            }
            int middle = (first + last) / 2;
            return "CASE WHEN " + key + " <= unhex('" + bounds.get(middle) + "') THEN " + search(key, first, middle)
                    + " ELSE " + search(key, middle + 1, last) + " END";
        }
    }
}
