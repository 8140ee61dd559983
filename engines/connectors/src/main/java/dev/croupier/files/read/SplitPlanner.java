package dev.croupier.files.read;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;

/** Assigns the pieces of files, in order, to partitions of about equal work. */
public record SplitPlanner(int minPartitions, int taskSlots, long taskMemory) {
    /** Less than this is not worth a task of its own. */
    private static final long SMALLEST = 4 << 20;

    private static final long LARGEST = 256 << 20;

    /** DuckDB may hold all of a task's Parquet files open at once. */
    private static final int FILES_IN_A_TASK = 64;

    /** A slice that is not cut further, and its size once decoded. */
    public record Piece<F extends Serializable>(Slice<F> slice, long bytes) {}

    /** How many partitions to aim for: few enough to be worth their tasks, and then a multiple of the slots. */
    public int count(long bytes, int files) {
        long needed = divideUp(bytes + files * costOfAFile(), largest());
        long even = divideUp(needed, taskSlots) * taskSlots;
        long worthwhile = Math.max(needed, bytes / SMALLEST);
        return Math.toIntExact(Math.max(Math.max(1, minPartitions), Math.min(even, worthwhile)));
    }

    /** As many partitions as asked for, or as there are pieces, but at least one. */
    public <F extends Serializable> List<List<Slice<F>>> assign(List<Piece<F>> pieces, int wanted) {
        long remaining = pieces.stream().mapToLong(this::work).sum();
        List<List<Slice<F>>> partitions = new ArrayList<>();
        int next = 0;
        for (int left = Math.max(1, Math.min(wanted, pieces.size())); left > 0; left--) {
            List<Slice<F>> slices = new ArrayList<>();
            long share = remaining / left;
            while (pieces.size() - next >= left
                    && (slices.isEmpty() || left == 1 || work(pieces.get(next)) / 2 < share)) {
                Piece<F> piece = pieces.get(next++);
                share -= work(piece);
                remaining -= work(piece);
                append(slices, piece.slice());
            }
            partitions.add(List.copyOf(slices));
        }
        return List.copyOf(partitions);
    }

    private long work(Piece<?> piece) {
        return piece.bytes() + (piece.slice().start() == 0 ? costOfAFile() : 0);
    }

    private long largest() {
        return Math.max(4 * SMALLEST, Math.min(LARGEST, taskMemory / 4));
    }

    private long costOfAFile() {
        return largest() / FILES_IN_A_TASK;
    }

    private static <F extends Serializable> void append(List<Slice<F>> slices, Slice<F> slice) {
        if (slice.start() == 0 || slices.isEmpty()) {
            slices.add(slice);
        } else {
            Slice<F> previous = slices.remove(slices.size() - 1);
            slices.add(new Slice<>(slice.file(), previous.start(), slice.end()));
        }
    }

    private static long divideUp(long dividend, long divisor) {
        return (dividend + divisor - 1) / divisor;
    }
}
