package dev.croupier.coordinator.status;

import static java.util.Objects.requireNonNull;

import dev.croupier.crd.SkippedRows;
import dev.croupier.proto.SkippedRange;
import java.util.Comparator;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * Counts each skipped row once. Retries and other stages read a file again, perhaps cut into other ranges, so a file's
 * count is the greatest that ranges which do not overlap add up to.
 */
final class SkippedTally {
    private record Counts(long titles, long footers, long emptyRows) {
        static final Counts NONE = new Counts(0, 0, 0);

        Counts plus(Counts other) {
            return new Counts(titles + other.titles, footers + other.footers, emptyRows + other.emptyRows);
        }

        Counts minus(Counts other) {
            return new Counts(titles - other.titles, footers - other.footers, emptyRows - other.emptyRows);
        }

        long all() {
            return titles + footers + emptyRows;
        }
    }

    private record Range(long start, long end, Counts counts) {}

    private static final Comparator<Range> BY_END = Comparator.comparingLong(Range::end)
            .thenComparingLong(Range::start)
            .thenComparingLong(range -> range.counts().all());

    private final NavigableMap<String, Set<Range>> files = new TreeMap<>();
    private Counts total = Counts.NONE;
    private @Nullable SkippedRows inherited;

    void add(SkippedRange range) {
        Set<Range> ranges = files.computeIfAbsent(range.getPath(), path -> new TreeSet<>(BY_END));
        Counts before = count(ranges);
        ranges.add(new Range(
                range.getStart(),
                range.getEnd(),
                new Counts(range.getTitles(), range.getFooters(), range.getEmptyRows())));
        total = total.minus(before).plus(count(ranges));
    }

    /** What an earlier coordinator had counted. Which rows those were is not known, so it is a floor and no addend. */
    void inherit(@Nullable SkippedRows stored) {
        inherited = stored;
    }

    @Nullable
    SkippedRows status() {
        if (files.isEmpty()) {
            return inherited;
        }
        SkippedRows floor = inherited == null ? new SkippedRows(0, 0, 0, 0, "") : inherited;
        return new SkippedRows(
                Math.max(total.titles(), floor.titles()),
                Math.max(total.footers(), floor.footers()),
                Math.max(total.emptyRows(), floor.emptyRows()),
                Math.max(files.size(), floor.files()),
                Texts.cut(files.firstKey(), StatusLimits.SKIPPED_PATH_BYTES));
    }

    private static Counts count(Set<Range> byEnd) {
        NavigableMap<Long, Counts> mostUpTo = new TreeMap<>();
        Counts most = Counts.NONE;
        mostUpTo.put(Long.MIN_VALUE, most);
        for (Range range : byEnd) {
            Counts with = requireNonNull(mostUpTo.floorEntry(range.start()))
                    .getValue()
                    .plus(range.counts());
            most = with.all() > most.all() ? with : most;
            mostUpTo.put(range.end(), most);
        }
        return most;
    }
}
