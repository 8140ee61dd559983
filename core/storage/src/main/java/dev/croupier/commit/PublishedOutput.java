package dev.croupier.commit;

import java.util.Optional;

/**
 * What a job added to one output, whose path is as the user wrote it.
 *
 * @param committedBy the UID of an earlier job with the same work, if this one only finished that job's commit
 */
public record PublishedOutput(String path, long rows, long files, long bytes, Optional<String> committedBy) {}
