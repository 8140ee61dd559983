package dev.croupier.files.read;

import java.util.regex.Pattern;

/**
 * What a planner may assume of a column. Any of it may be wrong, and all but the width is NaN if it is not known.
 *
 * @param width the bytes of a value once decoded
 * @param least a number, or for a date its day since 1970
 */
public record ColumnStatistics(double width, double distinct, double least, double greatest) {
    private static final double GUESSED_WIDTH = 24;
    private static final Pattern NARROW_TYPE = Pattern.compile(
            "BOOLEAN|U?(TINYINT|SMALLINT|INTEGER|BIGINT)|FLOAT|DOUBLE|DATE|TIME.*|DECIMAL\\((\\d|1[0-8]),.*");

    /** Of a column of which only the type is known. */
    public static ColumnStatistics unknown(String type) {
        return ofWidth(NARROW_TYPE.matcher(type).matches() ? Long.BYTES : GUESSED_WIDTH);
    }

    public static ColumnStatistics ofWidth(double width) {
        return new ColumnStatistics(width, Double.NaN, Double.NaN, Double.NaN);
    }

    public ColumnStatistics withDistinct(double other) {
        return new ColumnStatistics(width, other, least, greatest);
    }

    public ColumnStatistics withWidth(double other) {
        return new ColumnStatistics(other, distinct, least, greatest);
    }
}
