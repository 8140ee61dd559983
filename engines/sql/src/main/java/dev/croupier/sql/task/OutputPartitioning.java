package dev.croupier.sql.task;

import dev.croupier.duckdb.Schema;
import java.io.Serializable;
import java.util.List;

/** Which bucket a row goes to. */
public sealed interface OutputPartitioning extends Serializable {
    int buckets();

    /** All rows of map task number n go to bucket n, or to the only one, and keep their order. */
    record Whole(int buckets) implements OutputPartitioning {}

    /** Assigns rows one by one. */
    sealed interface ByRow extends OutputPartitioning {
        /** The name of the rows in {@link #key}. */
        default String alias() {
            return Schema.RESERVED_PREFIX + "rows";
        }

        /** SQL for a value of the row. */
        String key();

        /** SQL for the bucket, given SQL for that value. */
        String bucket(String key, int map);
    }

    /**
     * Equal keys meet, provided that their types are the same.
     *
     * @param alias the name by which the keys may qualify a column
     */
    record Hash(String alias, List<String> keys, int buckets) implements ByRow {
        /** Hashed twice, or a bucket's keys would share the bits by which DuckDB's own hash tables place them. */
        @Override
        public String key() {
            return "hash(hash(" + String.join(", ", keys) + "))";
        }

        @Override
        public String bucket(String key, int map) {
            return key + " % " + buckets;
        }
    }

    /** Each map task starts at another bucket, so that small tasks do not all fill the first. */
    record RoundRobin(int buckets) implements ByRow {
        @Override
        public String key() {
            return "row_number() OVER ()";
        }

        @Override
        public String bucket(String key, int map) {
            return "(" + key + " + " + map + ") % " + buckets;
        }
    }

    /**
     * Bucket n holds the keys above bound n - 1, up to and with bound n.
     *
     * @param key SQL for a BLOB that sorts as the rows should
     * @param bounds ascending, in hexadecimal, and fewer than the buckets
     */
    record Range(String key, List<String> bounds, int buckets) implements ByRow {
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
