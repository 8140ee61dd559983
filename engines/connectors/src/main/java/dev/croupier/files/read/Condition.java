package dev.croupier.files.read;

import dev.croupier.files.parquet.Spread;
import java.io.Serializable;
import java.util.Optional;
import java.util.Set;

/**
 * A deterministic condition that every wanted row meets. A scan may use it to leave rows out, and still gives some that
 * fail it.
 *
 * @param columns the columns that {@code sql} names, spelt as in the schema
 * @param bounds what follows from it for its one column, if that holds integers, dates or timestamps
 */
public record Condition(String sql, Set<String> columns, Optional<Bounds> bounds) {
    /** The least and the greatest wanted value, both included: a number, or a day since 1970. Either may be infinite. */
    public record Bounds(String column, double least, double greatest) implements Serializable {
        /** Whether values that are spread so, in a column of the same type, are all unwanted. */
        boolean exclude(Spread spread) {
            return spread.exact() && (spread.greatest() < least || spread.least() > greatest);
        }
    }
}
