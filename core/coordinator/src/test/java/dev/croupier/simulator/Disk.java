package dev.croupier.simulator;

import java.util.LinkedHashMap;
import java.util.Map;

/** A shuffle volume. */
final class Disk {
    final String id;

    /** By attempt. */
    final Map<String, Output> files = new LinkedHashMap<>();

    /** Where it was first mounted, or null. */
    Node node;

    int roomInFiles = Integer.MAX_VALUE;

    /** It cannot be mounted ever again. */
    boolean destroyed;

    boolean claimDeleted;

    Disk(String id) {
        this.id = id;
    }

    boolean isFull() {
        return files.size() >= roomInFiles;
    }

    boolean canServe(String attemptId) {
        Output file = files.get(attemptId);
        return file != null && !file.damaged;
    }

    @Override
    public String toString() {
        return id;
    }
}
