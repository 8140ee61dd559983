package dev.croupier.sql.plan;

import java.util.Collections;
import java.util.List;

/**
 * How large a relation's needed columns are once decoded.
 *
 * @param heldBytes what each of its tasks holds of broadcasts
 */
public record Size(long bytes, Certainty certainty, long heldBytes) {
    /** How far to trust {@link #bytes}, from most to least. */
    public enum Certainty {
        /** The rows are those of files or of a finished shuffle. */
        KNOWN,
        /** It is the size of the stage's inputs, and the rows are most often fewer. */
        LIKELY_SMALLER,
        /** A step of the stage makes any number of rows from one. */
        UNBOUNDED
    }

    static Size known(long bytes) {
        return new Size(bytes, Certainty.KNOWN, 0);
    }

    /** The size of them all. It saturates, since a relation joined with itself doubles at each step. */
    public static Size total(List<Size> parts) {
        return new Size(
                (long) parts.stream().mapToDouble(Size::bytes).sum(),
                Collections.max(parts.stream().map(Size::certainty).toList()),
                (long) parts.stream().mapToDouble(Size::heldBytes).sum());
    }

    public boolean isKnown() {
        return certainty == Certainty.KNOWN;
    }

    Size noSurerThan(Certainty limit) {
        return new Size(bytes, Collections.max(List.of(certainty, limit)), heldBytes);
    }

    Size atMost(long most) {
        return new Size(Math.min(bytes, most), certainty, heldBytes).noSurerThan(Certainty.LIKELY_SMALLER);
    }

    /** The same, when each task holds all of it. */
    Size held() {
        return new Size(bytes, certainty, bytes);
    }
}
