package dev.croupier.rdd;

import dev.croupier.api.Pair;
import dev.croupier.commit.InputLister;
import dev.croupier.failure.FailureReason;
import dev.croupier.failure.JobFailure;
import dev.croupier.storage.Location;
import dev.croupier.storage.StoredFile;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;

/** Lists text files, and cuts them into partitions. */
final class TextInput {
    private static final long BLOCK_BYTES = 32 << 20;

    /** As in Hadoop, the last split of a file may be a tenth larger, so that no sliver is left. */
    private static final double SLOP = 1.1;

    /**
     * The lines of its parent's splits.
     *
     * @param seekableBytes the size of the files if all are cheap to enter anywhere, and otherwise 0
     */
    record Lines(long seekableBytes) implements Operator<String> {
        @Override
        public Iterator<String> compute(int partition, Inputs inputs, Task task) {
            return inputs.<TextSplit>records(0, partition).next().lines(task);
        }
    }

    private TextInput() {}

    static Node<String> lines(Call call, String path, int minPartitions) {
        List<StoredFile> files = list(call, path);
        long size = Math.max(1, Math.min(totalSize(files) / call.partitions(Math.max(1, minPartitions)), BLOCK_BYTES));
        List<TextSplit> splits = new ArrayList<>();
        for (StoredFile file : files) {
            long start = 0;
            for (; TextSplit.canCut(file) && (double) (file.size() - start) / (double) size > SLOP; start += size) {
                splits.add(new TextSplit(file, start, start + size));
            }
            splits.add(new TextSplit(file, start, file.size()));
        }
        Node<TextSplit> source =
                source(call, path, splits.stream().map(List::of).toList());
        boolean seekable = files.stream()
                .allMatch(file -> TextSplit.canCut(file)
                        && call.job()
                                .environment()
                                .storages()
                                .local(file.location())
                                .isPresent());
        return call.child(source, false, new Lines(seekable ? totalSize(files) : 0));
    }

    static Node<Pair<String, String>> wholeFiles(Call call, String path, int minPartitions) {
        List<StoredFile> files = list(call, path);
        double size = Math.min((double) totalSize(files) / call.partitions(Math.max(1, minPartitions)), BLOCK_BYTES);
        List<List<TextSplit>> groups = new ArrayList<>();
        double filled = size;
        for (StoredFile file : files) {
            if (filled >= size) {
                groups.add(new ArrayList<>());
                filled = 0;
            }
            groups.get(groups.size() - 1).add(new TextSplit(file, 0, file.size()));
            filled += (double) file.size();
        }
        return call.narrow(
                source(call, path, groups),
                false,
                (whole, partition, task) -> Iterators.map(
                        whole, each -> Pair.of(each.file().location().toString(), each.text(task))));
    }

    private static Node<TextSplit> source(Call call, String path, List<List<TextSplit>> partitions) {
        return new Call(call.job(), "splits of " + path, call.site())
                .node(
                        partitions.size(),
                        List.of(),
                        (partition, inputs, task) -> partitions.get(partition).iterator());
    }

    private static List<StoredFile> list(Call call, String paths) {
        InputLister lister = call.job().environment().outputs().lister();
        try {
            // A comma may be part of a name, and is part of a glob between braces.
            List<String> each = List.of(paths);
            List<List<StoredFile>> found = lister.list(each);
            if (found.get(0).isEmpty()) {
                each = List.of(paths.split(",(?![^{]*})", -1));
                found = lister.list(each);
            }
            int missing = found.indexOf(List.of());
            if (missing >= 0) {
                throw new JobFailure(
                        FailureReason.INPUT_NOT_FOUND,
                        "there is no file at " + each.get(missing) + " (names that start with _ or . are skipped)");
            }
            each.forEach(path -> call.job().footprint().read(new Location(path)));
            return found.stream().flatMap(List::stream).toList();
        } catch (JobFailure e) {
            throw call.failed(e);
        }
    }

    private static long totalSize(List<StoredFile> files) {
        return files.stream().mapToLong(StoredFile::size).sum();
    }
}
