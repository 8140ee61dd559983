package dev.croupier.commit;

import java.io.Serializable;
import java.util.List;

/** What one attempt staged, in the order of its rows. */
public record Staged(long rows, List<File> files) implements Serializable {
    /**
     * One part of the output, which has no number yet.
     *
     * @param name its name in the staging folder
     * @param folder where it belongs below the output: empty, or a partition's path with a slash at the end
     */
    public record File(String name, String folder, long bytes) implements Serializable {}

    public Staged {
        files = List.copyOf(files);
    }

    public long bytes() {
        return files.stream().mapToLong(File::bytes).sum();
    }
}
