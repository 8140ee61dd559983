package dev.croupier.commit;

/** What a job added to one output, whose path is as the user wrote it. */
public record PublishedOutput(String path, long rows, long files, long bytes) {}
