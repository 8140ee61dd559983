package dev.croupier.crd;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Max;
import io.fabric8.generator.annotation.Min;
import io.fabric8.generator.annotation.Required;
import io.fabric8.generator.annotation.Size;
import io.fabric8.generator.annotation.ValidationRule;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The verb {@code join}. */
@ValidationRule(
        value = "!has(self.match) || !has(self.using) || size(self.using) == 0",
        message = "a join takes either using or match, not both")
public record JoinStep(
        @JsonPropertyDescription("The name of the step that gives the right side.")
        @Required
        @Size(min = 1, max = Limits.MAX_NAME_LENGTH)
        @Nullable
        String with,

        @JsonPropertyDescription("What match and select call the right side. Its step's name by default.")
        @Size(min = 1, max = Limits.MAX_NAME_LENGTH)
        @Nullable
        String as,

        @JsonPropertyDescription("The columns that must be equal on both sides. The result has each once.")
        @Size(max = Limits.MAX_LIST_ITEMS)
        @Nullable
        List<String> using,

        @JsonPropertyDescription("In place of using, a condition with an equality. Each side goes by its step's name.")
        @Size(max = Limits.MAX_SQL_LENGTH)
        @Nullable
        String match,

        @JsonPropertyDescription("inner (the default), left, right, full, semi, anti or cross.") @Nullable
        JoinType type,

        @JsonPropertyDescription("The columns of the result. All by default.")
        @Size(max = Limits.MAX_LIST_ITEMS)
        @Nullable
        List<String> select,

        @JsonPropertyDescription(Step.PARTITIONS) @Min(1) @Max(Limits.MAX_PARTITIONS) @Nullable
        Integer partitions) {}
