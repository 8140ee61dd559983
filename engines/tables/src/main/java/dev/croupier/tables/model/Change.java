package dev.croupier.tables.model;

import dev.croupier.crd.OutputMode;
import dev.croupier.storage.Location;
import java.util.List;
import java.util.Set;

/**
 * What one commit does.
 *
 * @param job the UID that the commit is to be found by
 * @param removed the files that a merge has rewritten. Other modes say themselves what they remove
 */
public record Change(String job, OutputMode mode, List<WrittenFile> added, Set<Location> removed) {}
