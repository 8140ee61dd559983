package dev.croupier.crd;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Pattern;
import io.fabric8.generator.annotation.Required;
import io.fabric8.generator.annotation.Size;
import org.jspecify.annotations.Nullable;

/** A service that knows tables by name. Its credentials come from the driver's environment. */
public record CatalogSpec(
        @JsonPropertyDescription("What the names of its tables start with: lake, for lake.sales.customers.")
        @Required
        @Size(min = 1, max = Limits.MAX_NAME_LENGTH)
        @Pattern("^[A-Za-z][A-Za-z0-9_]*$")
        @Nullable
        String name,

        @JsonPropertyDescription("rest, for the REST protocol of Iceberg.") @Required @Nullable
        Protocol type,

        @JsonPropertyDescription("Where it answers: https://catalog.example.com.")
        @Required
        @Size(min = 1, max = Limits.MAX_PATH_LENGTH)
        @Nullable
        String uri,

        @JsonPropertyDescription("Which of its warehouses to use, if it has several.")
        @Size(min = 1, max = Limits.MAX_PATH_LENGTH)
        @Nullable
        String warehouse) {

    /** How a catalog is spoken to. */
    public enum Protocol {
        @JsonProperty("rest")
        REST
    }
}
