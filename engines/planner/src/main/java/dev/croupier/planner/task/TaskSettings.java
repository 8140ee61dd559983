package dev.croupier.planner.task;

import dev.croupier.duckdb.Database;

/** How DuckDB is set for one task. Under memory pressure it gives up speed, and then its margin, before the job fails. */
record TaskSettings(long engineMemory, int memoryPressure, int columns, int inputs) {
    /** DuckDB counts a vector for each column of each operator, though most only point to those of the one before. */
    private static final long UNTOUCHED_BYTES_OF_A_COLUMN = 64 << 10;

    private static final long LARGEST_PAGE_BYTES = 128 << 20;

    void applyTo(Database database) {
        database.configure(engineMemory + allowance(), memoryPressure == 0);
        // They hold joins in the planner's order, but dozens of them over dozens of columns would take all memory.
        database.keepProjections(UNTOUCHED_BYTES_OF_A_COLUMN * columns * inputs <= engineMemory / 2);
    }

    /**
     * Smaller tasks do not help one that needs a few large buffers, such as two pages of a Parquet file, which DuckDB
     * counts rounded up to a power of two.
     */
    private long allowance() {
        long forColumns = memoryPressure > 0 ? UNTOUCHED_BYTES_OF_A_COLUMN * columns : 0;
        return Math.min(
                engineMemory,
                Math.max(forColumns, memoryPressure > 1 ? Math.min(engineMemory / 2, LARGEST_PAGE_BYTES) : 0));
    }
}
