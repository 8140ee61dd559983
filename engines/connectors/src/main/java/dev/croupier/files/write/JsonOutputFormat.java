package dev.croupier.files.write;

import dev.croupier.duckdb.Column;
import dev.croupier.duckdb.Schema;
import dev.croupier.duckdb.Sql;
import dev.croupier.files.write.DataType.Field;
import dev.croupier.files.write.DataType.ListOf;
import dev.croupier.files.write.DataType.MapOf;
import dev.croupier.files.write.DataType.Scalar;
import dev.croupier.files.write.DataType.Struct;
import dev.croupier.files.write.DataType.Tuple;
import dev.croupier.files.write.DataType.Union;
import dev.croupier.lines.Compression;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/**
 * JSON Lines as RFC 8259 has it, with every digit. Each line is put together here, since DuckDB's own writer leaves NaN
 * bare, and rounds the numbers inside a JSON or VARIANT value.
 */
record JsonOutputFormat(TimeFormats times, Compression compression) implements OutputFormat {
    private static final String STRING = "(\"(?:[^\"\\\\]|\\\\.)*\")";

    static JsonOutputFormat of(WriteOptions options) {
        options.takeUtf8();
        return new JsonOutputFormat(TimeFormats.of(options), options.takeCompression());
    }

    @Override
    public String extension() {
        return ".json" + compression.extension();
    }

    @Override
    public String copyOptions(long bufferBytes) {
        return TextOutputFormat.bareLines(compression);
    }

    @Override
    public Map<String, String> spelling() {
        return times.spelling();
    }

    @Override
    public List<Value> fields(List<Value> columns) {
        String members = Sql.list(columns, column -> "',', " + member(column.name(), column.sql(), column.type(), 0));
        return List.of(new Value(new Column("line", "VARCHAR"), enclose("{", members, "}")));
    }

    /** SQL for the JSON text of a value, which is never NULL. */
    private String encode(String value, DataType type, int depth) {
        return "coalesce(" + (type.all().anyMatch(this::needsCare) ? carefully(value, type, depth) : json(value))
                + ", 'null')";
    }

    private boolean needsCare(DataType type) {
        return type instanceof Scalar scalar
                && (scalar.isFloating()
                        || scalar.sql().matches("JSON|VARIANT")
                        || times.format(scalar).isPresent());
    }

    private String carefully(String value, DataType type, int depth) {
        String item = Schema.RESERVED_PREFIX + "json_" + depth;
        if (type instanceof ListOf list) {
            return "'[' || " + joined(value, item, encode(item, list.element(), depth + 1)) + " || ']'";
        } else if (type instanceof MapOf map) {
            String entry = json("CAST(" + part(item, 0) + " AS VARCHAR)") + " || ':' || "
                    + encode(part(item, 1), map.value(), depth + 1);
            return "'{' || " + joined("map_entries(" + value + ")", item, entry) + " || '}'";
        } else if (type instanceof Struct struct) {
            return unlessNull(
                    value,
                    "{",
                    type,
                    "}",
                    i -> member(
                            struct.fields().get(i).name(),
                            part(value, i),
                            type.parts().get(i),
                            depth));
        } else if (type instanceof Tuple) {
            return unlessNull(
                    value,
                    "[",
                    type,
                    "]",
                    i -> encode(part(value, i), type.parts().get(i), depth));
        } else if (type instanceof Union union) {
            return union(value, union, depth);
        }
        return scalar(value, (Scalar) type);
    }

    private String scalar(String value, Scalar type) {
        if (type.isFloating()) {
            return "CASE WHEN isfinite(%1$s) THEN %2$s ELSE '\"' || %2$s || '\"' END".formatted(value, json(value));
        }
        return times.format(type)
                .map(format -> json("strftime(" + value + ", " + Sql.literal(format) + ")"))
                .orElseGet(() -> strict("CAST(CAST(" + value + " AS JSON) AS VARCHAR)"));
    }

    private String union(String value, Union type, int depth) {
        StringBuilder cases = new StringBuilder("CASE union_tag(" + value + ")");
        for (Field field : type.members()) {
            String tag = Sql.literal(field.name());
            String member = member(field.name(), "union_extract(" + value + ", " + tag + ")", field.type(), depth);
            cases.append(" WHEN " + tag + " THEN concat('{', " + member + ", '}')");
        }
        return cases + " END";
    }

    private String member(String name, String value, DataType type, int depth) {
        return json(Sql.literal(name)) + " || ':', " + encode(value, type, depth);
    }

    /** DuckDB takes line breaks, a comma before a bracket and bare nan and inf for JSON, and no other text needs a change. */
    private static String strict(String text) {
        String compact = replace(text, STRING + "|\\s+|,\\s*([\\]}])", "\\1\\2");
        // Each word gets a control character on both sides, and each string two after it, which then go again.
        String marked = replace(compact, STRING + "|(?i:(-?(?:nan|inf(?:inity)?)))", "\\1\u0001\\2\u0001");
        return "CASE WHEN json_valid(%s) IS FALSE THEN error('a JSON value is not valid: ' || left(%s, 80))"
                        .formatted(text, text)
                + " ELSE replace(replace(" + marked + ", chr(1) || chr(1), ''), chr(1), '\"') END";
    }

    private static String unlessNull(String value, String open, DataType type, String close, IntFunction<String> part) {
        String parts = Sql.list(IntStream.range(0, type.parts().size()).boxed().toList(), i -> "',', " + part.apply(i));
        return "CASE WHEN " + value + " IS NOT NULL THEN " + enclose(open, parts, close) + " END";
    }

    /** Takes arguments of {@code concat}, with a comma before each item. */
    private static String enclose(String open, String items, String close) {
        return "concat('" + open + "', " + items.substring("',', ".length()) + ", '" + close + "')";
    }

    private static String joined(String list, String item, String text) {
        return "array_to_string(list_transform(" + list + ", lambda " + item + ": " + text + "), ',')";
    }

    private static String part(String struct, int index) {
        return "struct_extract_at(" + struct + ", " + (index + 1) + ")";
    }

    private static String json(String value) {
        return "CAST(to_json(" + value + ") AS VARCHAR)";
    }

    private static String replace(String text, String pattern, String replacement) {
        return "regexp_replace(%s, %s, %s, 'g')".formatted(text, Sql.literal(pattern), Sql.literal(replacement));
    }
}
