package dev.croupier.cli.copy;

/** How much a copy moved. */
public record CopyTotals(long files, long bytes) {
    static final CopyTotals NOTHING = new CopyTotals(0, 0);

    CopyTotals plusFile(long size) {
        return new CopyTotals(files + 1, bytes + size);
    }
}
