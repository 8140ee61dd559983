package dev.croupier.table.read.values;

import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A type with no members. Text that is blank is NULL in all but {@link Text}. */
public sealed interface Scalar extends ValueType permits Scalar.Text, Scalar.Cast, NumberType, TimeType {
    static Scalar text() {
        return new Text(null);
    }

    static Scalar json() {
        return new Cast("JSON");
    }

    /** Stands for a type that the sample did not settle. */
    static Scalar doubtful(String reason) {
        return new Text(reason);
    }

    @Override
    default String textShape() {
        return "VARCHAR";
    }

    @Override
    default String fits(String text) {
        return "(" + value(text) + " IS NOT NULL OR " + isBlank(text) + ")";
    }

    @Override
    default Optional<String> doubt() {
        return Optional.empty();
    }

    static String isBlank(String text) {
        return "coalesce(trim(" + text + "), '') = ''";
    }

    /** Text as it stands. */
    record Text(@Nullable String reasonForDoubt) implements Scalar {
        @Override
        public String sql() {
            return "VARCHAR";
        }

        @Override
        public String value(String text) {
            return text;
        }

        @Override
        public String fits(String text) {
            return "true";
        }

        @Override
        public Optional<String> doubt() {
            return Optional.ofNullable(reasonForDoubt);
        }
    }

    /** A type such as BOOLEAN or UUID, whose cast from text is exact or fails. */
    record Cast(String sql) implements Scalar {
        @Override
        public String value(String text) {
            return "TRY(CAST(trim(" + text + ") AS " + sql + "))";
        }
    }
}
