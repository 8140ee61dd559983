package dev.croupier.sql.plan;

import dev.croupier.lineage.ShuffleDependency;
import dev.croupier.lineage.ShuffleSizes;
import dev.croupier.sql.task.SegmentFormat;
import dev.croupier.sql.task.ShuffleInput;
import dev.croupier.sql.task.ShufflePartitionSpec;
import dev.croupier.sql.task.StepLabel;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The written side of a shuffle, and the ways to read it. Its sizes are estimates until it is measured. */
public final class Exchange {
    private final StepLabel step;
    private final ShuffleDependency dependency;
    private final SegmentFormat format;
    private final Size estimate;
    private final Supplier<String> inputNames;
    private @Nullable ShuffleSizes measured;

    Exchange(
            StepLabel step,
            ShuffleDependency dependency,
            SegmentFormat format,
            Size estimate,
            Supplier<String> inputNames) {
        this.step = step;
        this.dependency = dependency;
        this.format = format;
        this.estimate = new Size(estimate.bytes(), estimate.certainty(), 0);
        this.inputNames = inputNames;
    }

    ShuffleDependency dependency() {
        return dependency;
    }

    StepLabel step() {
        return step;
    }

    Set<String> columns() {
        return Set.copyOf(format.carried().names());
    }

    boolean isMeasured() {
        return measured != null;
    }

    void measured(ShuffleSizes sizes) {
        measured = sizes;
    }

    int maps() {
        return dependency.handle().maps();
    }

    public int buckets() {
        return dependency.handle().buckets();
    }

    public Size size() {
        if (measured == null) {
            return estimate;
        }
        // Text that compresses very well looks smaller in a bucket than in the files that it came from.
        long least = estimate.isKnown() ? estimate.bytes() : 0;
        return Size.known(Math.max(least, format.decodedBytes(measured.bytes(), measured.records())));
    }

    /** How {@link #size} is spread over the buckets. */
    List<Long> bucketBytes() {
        if (measured == null) {
            return Collections.nCopies(buckets(), estimate.bytes() / buckets());
        }
        double growth = (double) size().bytes() / Math.max(1, measured.bytes());
        return measured.bucketBytes().stream()
                .map(bytes -> (long) (bytes * growth))
                .toList();
    }

    /** Its rows in brackets, to follow its name, or nothing if they have not been counted. */
    public String describe() {
        return measured == null
                ? ""
                : String.format(Locale.ROOT, " (%,d %s)", measured.records(), measured.records() == 1 ? "row" : "rows");
    }

    /** A partition for each bucket. */
    public Relation read() {
        return read(Layout.of(buckets()));
    }

    public Relation read(Layout layout) {
        return read(layout.specs());
    }

    /** All rows, in up to so many partitions, whatever their buckets. */
    public Relation spread(int partitions) {
        int slices = Math.min(partitions, maps());
        return read(IntStream.range(0, slices)
                .mapToObj(slice -> ShufflePartitionSpec.of(0, buckets()).sliced(slice, slices))
                .toList());
    }

    Relation read(List<ShufflePartitionSpec> specs) {
        return Relation.of(
                step,
                new TableDataset(step, specs.size(), List.of(dependency)),
                new ShuffleInput(inputNames.get(), dependency.handle(), format, specs),
                format.schema(),
                size());
    }
}
