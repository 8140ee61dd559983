package dev.croupier.cli.copy;

/** How much a copy moved. */
public record Copied(long files, long bytes) {
    static final Copied NOTHING = new Copied(0, 0);

    Copied plusFile(long size) {
        return new Copied(files + 1, bytes + size);
    }
}
