package dev.croupier.files.rows;

import dev.croupier.duckdb.Session;
import dev.croupier.files.values.ValueType;
import dev.croupier.lines.Head;
import java.io.IOException;
import java.util.List;

/** Learns from the head of each file what columns the files have, and how each is to be read. */
public interface Sampler {
    /** Looks at the next file, and tells whether it has any row. */
    boolean add(Head head) throws IOException;

    /** The columns of all the files, in the order in which they first appear. */
    List<String> names();

    /** The type of a column, which is {@code provisional} if the files have rows that have not been looked at. */
    ValueType infer(String name, boolean provisional, Session session);

    /** Whether rows that have not been looked at may have columns that the job would read. */
    default boolean findsColumnsInRows() {
        return false;
    }

    /** Whether the rows so far have columns, but none of those that the job reads. */
    default boolean lacksAllDeclared() {
        return false;
    }

    /** A survey that has seen no row. */
    Survey survey();

    /** Takes in what a copy of the {@link #survey} has seen. */
    void learn(Survey survey);

    /** The type that the job declares for a column, with a doubt if the sample raises one. */
    default ValueType check(String name, ValueType declared) {
        return declared;
    }

    /** The format of the file that was added as number {@code index}. For use once all are added. */
    RowFormat format(int index, boolean provisional);
}
