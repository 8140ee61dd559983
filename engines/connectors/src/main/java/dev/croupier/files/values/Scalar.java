package dev.croupier.files.values;

import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A type with no members. Text that is blank is NULL in all but VARCHAR. */
public sealed interface Scalar extends ValueType permits Scalar.Text, Scalar.Unseen, Scalar.Cast, NumberType, TimeType {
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
    default String outgrows(String text) {
        return "false";
    }

    @Override
    default Stream<Scalar> leaves() {
        return Stream.of(this);
    }

    /** Whether rows that have not been looked at may call for another type. */
    default boolean provisional() {
        return false;
    }

    /** Why the sample did not settle this type, and which option would. Such a column must not be used. */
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

    /** Text, for a column in which no value was seen. While that is provisional, it takes only plain words. */
    record Unseen(boolean provisional) implements Scalar {
        @Override
        public String sql() {
            return "VARCHAR";
        }

        @Override
        public String value(String text) {
            return "CASE WHEN NOT " + outgrows(text) + " THEN " + text + " END";
        }

        @Override
        public String outgrows(String text) {
            return provisional
                    ? "coalesce(regexp_matches(" + text + ", '\\d|^[\\[{]|^\\s*(?i:true|false)\\s*$'), false)"
                    : "false";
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
