package dev.croupier.planner.exchange;

/** What the planner may do or leave, by the size of the data. None changes a job's rows. */
public enum Choice {
    /** One task reads several small buckets. */
    MERGE_BUCKETS,
    /** Rows that have outgrown their buckets are repartitioned into more. */
    REPARTITION,
    /** Every task of a join reads all of one side, and the other side is not shuffled. */
    BROADCAST,
    /** Every task computes the side that is broadcast, which saves a stage. */
    INLINE,
    /** Rows that can match nothing of a join's small side are dropped before their shuffle. */
    FILTER_BY_KEYS,
    /** A scan leaves out the folders and the row groups that have no key of its join's small side. */
    PRUNE_BY_KEYS,
    /** Several tasks share a join's hot bucket. */
    SPLIT_HOT_BUCKETS,
    /** Map tasks hand on their rows as they are, since few have the same key. */
    SKIP_COMBINING
}
