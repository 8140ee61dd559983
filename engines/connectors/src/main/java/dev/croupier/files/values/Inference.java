package dev.croupier.files.values;

import dev.croupier.duckdb.Session;

/**
 * What goes into a column's type besides its own values.
 *
 * @param provisional whether the files have rows that have not been looked at
 */
public record Inference(Commas commas, boolean provisional, Session session) {
    /** Whether the files' author writes 1,5 for one and a half. */
    public enum Commas {
        /** Nothing says so. */
        UNSEEN,
        /** Some column has values such as 1,5, which may as well be lists. */
        POSSIBLE,
        DECIMAL
    }
}
