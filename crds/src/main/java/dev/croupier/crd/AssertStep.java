package dev.croupier.crd;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Min;
import io.fabric8.generator.annotation.Size;
import io.fabric8.generator.annotation.ValidationRule;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The verb {@code assert}. */
@ValidationRule(
        value = "has(self.that) || has(self.unique) || has(self.rows)",
        message = "an assert needs that, unique or rows")
public record AssertStep(
        @JsonPropertyDescription("A condition that must be true for every row. NULL is not true.")
        @Size(min = 1, max = Limits.MAX_SQL_LENGTH)
        @Nullable
        String that,

        @JsonPropertyDescription("The columns in which no two rows may agree. NULL agrees with NULL.")
        @Size(min = 1, max = Limits.MAX_LIST_ITEMS)
        @Nullable
        List<String> unique,

        @JsonPropertyDescription("How many rows there must be.") @Nullable
        RowBounds rows,

        @JsonPropertyDescription("What the failure says first.") @Size(min = 1, max = Limits.MAX_PATH_LENGTH) @Nullable
        String message) {

    /** Bounds on a count of rows. */
    public record RowBounds(
            @JsonPropertyDescription("The fewest. 0 by default.") @Min(0) @Nullable
            Long min,

            @JsonPropertyDescription("The most. No limit by default.") @Min(0) @Nullable
            Long max) {}
}
