package dev.croupier.protocol;

/** Which engine runs a job. Only the job's own pods load it: others need to know no more than this. */
public enum EngineKind {
    /** Steps, in DuckDB. */
    SQL,
    /** A Java program. */
    RDD;

    /** Whether it keeps its data on the Java heap. */
    public boolean worksOnHeap() {
        return this == RDD;
    }
}
