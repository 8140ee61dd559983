package dev.croupier.coordinator.status;

import dev.croupier.scheduler.TaskMetrics;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** The figures of a stage's tasks that count. A stage may have a million, so each takes a few longs and no object. */
final class TaskTotals {
    enum Figure {
        RECORDS_IN,
        BYTES_IN,
        REMOTE_BYTES,
        RECORDS_OUT,
        BYTES_OUT,
        SPILL_BYTES,
        SHUFFLE_BYTES
    }

    private static final int FIGURES = Figure.values().length;
    private static final int WIDTH = FIGURES + 1;
    private static final int TASKS_IN_A_PAGE = 64;
    private static final long UNTIMED = -1;

    /** For each task its figures, and then its milliseconds. */
    private final long[][] pages;

    private final BitSet done = new BitSet();
    private final long[] totals = new long[FIGURES];

    /** How many tasks took each time. */
    private final TreeMap<Long, Integer> millis = new TreeMap<>();

    private int count;
    private int timed;

    TaskTotals(int tasks) {
        pages = new long[tasks / TASKS_IN_A_PAGE + 1][0];
    }

    /** @param time absent if the task was adopted */
    void add(int task, TaskMetrics metrics, long shuffleBytes, Optional<Long> time) {
        long[] row = {
            metrics.recordsIn(),
            metrics.bytesIn(),
            metrics.remoteBytes(),
            metrics.recordsOut(),
            metrics.bytesOut(),
            metrics.spillBytes(),
            shuffleBytes,
            time.orElse(UNTIMED)
        };
        int page = task / TASKS_IN_A_PAGE;
        if (pages[page].length == 0) {
            pages[page] = new long[TASKS_IN_A_PAGE * WIDTH];
        }
        System.arraycopy(row, 0, pages[page], task % TASKS_IN_A_PAGE * WIDTH, WIDTH);
        done.set(task);
        tally(row, 1);
    }

    void remove(int task) {
        if (done.get(task)) {
            done.clear(task);
            int start = task % TASKS_IN_A_PAGE * WIDTH;
            tally(Arrays.copyOfRange(pages[task / TASKS_IN_A_PAGE], start, start + WIDTH), -1);
        }
    }

    int count() {
        return count;
    }

    @SuppressWarnings("EnumOrdinal") // The order is that of a row.
    long total(Figure figure) {
        return totals[figure.ordinal()];
    }

    Optional<Long> medianMillis() {
        int passed = 0;
        for (Map.Entry<Long, Integer> time : millis.entrySet()) {
            passed += time.getValue();
            if (passed > timed / 2) {
                return Optional.of(time.getKey());
            }
        }
        return Optional.empty();
    }

    Optional<Long> longestMillis() {
        return millis.isEmpty() ? Optional.empty() : Optional.of(millis.lastKey());
    }

    private void tally(long[] row, int sign) {
        count += sign;
        for (int figure = 0; figure < FIGURES; figure++) {
            totals[figure] += sign * row[figure];
        }
        if (row[FIGURES] != UNTIMED) {
            timed += sign;
            millis.merge(row[FIGURES], sign, (had, more) -> had + more == 0 ? null : had + more);
        }
    }
}
