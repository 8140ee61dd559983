package dev.croupier.files.parquet;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Path;
import java.util.List;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.Statistics;
import org.apache.parquet.format.TimeUnit;
import org.apache.parquet.format.Type;
import org.jspecify.annotations.Nullable;

/**
 * What the statistics of some chunks of a column say of its values. A number is NaN if one of them does not say.
 *
 * @param least a number, or for a date or a timestamp its day since 1970
 * @param distinct the most that one chunk has
 * @param narrowest the least distance between the bounds of one chunk
 * @param whole whether the values are integers or dates, and so no more than lie between the bounds
 * @param exact whether no value can lie outside the bounds. Otherwise they are good only for estimates
 */
public record Spread(double least, double greatest, double distinct, double narrowest, boolean whole, boolean exact) {
    private static final Spread UNKNOWN = unbounded(Double.NaN);
    private static final long SECONDS_IN_A_DAY = 86_400;

    /** Of a column in each row group that has rows. */
    public static List<Spread> ofRowGroups(Footer footer, int index) {
        SchemaField column = footer.columns().get(index);
        if (column.kind() != SchemaField.Kind.LEAF) {
            return footer.chunks(column).stream().map(chunk -> UNKNOWN).toList();
        }
        boolean exact = !StatisticsBounds.mislead(footer, column) && !new Values(footer, Path.of("")).holdsTimes(index);
        return StatisticsBounds.of(footer.chunks(column))
                .map(statistics -> of(column, statistics, exact))
                .toList();
    }

    static Spread of(Footer footer, int column) {
        return ofRowGroups(footer, column).stream().reduce(Spread::and).orElse(UNKNOWN);
    }

    public Spread and(Spread other) {
        return new Spread(
                Math.min(least, other.least),
                Math.max(greatest, other.greatest),
                Math.max(distinct, other.distinct),
                Math.min(narrowest, other.narrowest),
                whole && other.whole,
                exact && other.exact);
    }

    /** How many different values so many rows are likely to have, or NaN. */
    public double values(double rows) {
        return whole && !Double.isNaN(least) ? Math.min(rows, greatest - least + 1) : distinct;
    }

    /** Whether chunks hold different stretches of the values, as they do if the rows are sorted by them. */
    public boolean isClustered() {
        return exact && narrowest < (greatest - least) * 0.6;
    }

    private static Spread of(SchemaField column, Statistics statistics, boolean trusted) {
        SchemaElement leaf = column.element();
        double distinct = statistics.isSetDistinct_count() ? (double) statistics.getDistinct_count() : Double.NaN;
        String converted = leaf.isSetConverted_type() ? leaf.getConverted_type().name() : "";
        boolean timestamp = column.logicalType().isSetTIMESTAMP();
        if ((leaf.getType() != Type.INT32 && leaf.getType() != Type.INT64)
                || converted.startsWith("UINT")
                || (!timestamp
                        && (converted.startsWith("TIME") || column.logicalType().isSetTIME()))) {
            return unbounded(distinct);
        }
        long perDay = timestamp
                ? SECONDS_IN_A_DAY
                        * perSecond(column.logicalType().getTIMESTAMP().getUnit())
                : 1;
        double unit = Math.pow(10, leaf.getScale());
        double least = number(statistics.getMin_value(), perDay) / unit;
        double greatest = number(statistics.getMax_value(), perDay) / unit;
        return new Spread(least, greatest, distinct, greatest - least, unit == 1 && !timestamp, trusted && unit == 1);
    }

    private static Spread unbounded(double distinct) {
        return new Spread(Double.NaN, Double.NaN, distinct, Double.NaN, false, false);
    }

    private static long perSecond(TimeUnit unit) {
        return unit.isSetMILLIS() ? 1_000 : unit.isSetMICROS() ? 1_000_000 : 1_000_000_000;
    }

    private static double number(byte @Nullable [] bound, long divisor) {
        if (bound == null || (bound.length != Integer.BYTES && bound.length != Long.BYTES)) {
            return Double.NaN;
        }
        ByteBuffer bytes = ByteBuffer.wrap(bound).order(ByteOrder.LITTLE_ENDIAN);
        return (double) Math.floorDiv(bound.length == Integer.BYTES ? bytes.getInt() : bytes.getLong(), divisor);
    }
}
