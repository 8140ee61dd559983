package dev.croupier.tables.iceberg;

import dev.croupier.duckdb.Sql;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.util.HexFormat;
import java.util.UUID;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.util.ByteBuffers;
import org.jspecify.annotations.Nullable;

/** Single values between Iceberg's library and DuckDB. They cross as text: a date or a time as its count, and bytes in hexadecimal. */
final class IcebergValues {
    private IcebergValues() {}

    /** The SQL of a value's text, with {@code %1$s} for that of the value. */
    static String template(Type type) {
        return switch (type.typeId()) {
            case DATE -> "CAST(%1$s - DATE '1970-01-01' AS VARCHAR)";
            case TIME, TIMESTAMP -> "CAST(epoch_us(%1$s) AS VARCHAR)";
            case TIMESTAMP_NANO -> "CAST(epoch_ns(%1$s) AS VARCHAR)";
            case FIXED, BINARY -> "hex(%1$s)";
            default -> "CAST(%1$s AS VARCHAR)";
        };
    }

    static Object parse(Type type, String text) {
        return switch (type.typeId()) {
            case BOOLEAN -> Boolean.valueOf(text);
            case INTEGER, DATE -> Integer.valueOf(text);
            case LONG, TIME, TIMESTAMP, TIMESTAMP_NANO -> Long.valueOf(text);
            case FLOAT -> Float.valueOf(inJava(text));
            case DOUBLE -> Double.valueOf(inJava(text));
            case DECIMAL -> new BigDecimal(text);
            case UUID -> UUID.fromString(text);
            case FIXED, BINARY -> ByteBuffer.wrap(HexFormat.of().parseHex(text));
            default -> text;
        };
    }

    static String text(Object value) {
        if (value instanceof ByteBuffer bytes) {
            return text(ByteBuffers.toByteArray(bytes));
        } else if (value instanceof byte[] bytes) {
            return HexFormat.of().formatHex(bytes);
        }
        return value instanceof BigDecimal decimal ? decimal.toPlainString() : value.toString();
    }

    /** SQL that becomes the value when it is cast to its column's type. */
    static String sql(Type type, @Nullable Object value) {
        if (value == null) {
            return "NULL";
        }
        String text = text(value);
        return switch (type.typeId()) {
            case DATE -> "(DATE '1970-01-01' + (" + text + "))";
            case TIME -> "(TIME '00:00:00' + to_microseconds(" + text + "))";
            case TIMESTAMP ->
                (((Types.TimestampType) type).shouldAdjustToUTC() ? "make_timestamptz(" : "make_timestamp(") + text
                        + ")";
            case TIMESTAMP_NANO -> "make_timestamp_ns(" + text + ")";
            case FIXED, BINARY -> "unhex('" + text + "')";
            default -> Sql.literal(text);
        };
    }

    private static String inJava(String floating) {
        return floating.replace("inf", "Infinity").replace("nan", "NaN");
    }
}
