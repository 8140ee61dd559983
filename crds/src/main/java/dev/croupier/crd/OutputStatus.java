package dev.croupier.crd;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import org.jspecify.annotations.Nullable;

/** One published output. */
public record OutputStatus(
        @JsonPropertyDescription("Where it is, as its step names it.")
        String path,

        @JsonPropertyDescription("The rows written.") long rows,
        @JsonPropertyDescription("The files written.") long files,
        @JsonPropertyDescription("The bytes written.") long bytes,

        @JsonPropertyDescription("The UID of an earlier job that did the same work and stopped past its commit point. "
                + "This job finished that write, and wrote no row again.")
        @Nullable
        String committedBy) {}
