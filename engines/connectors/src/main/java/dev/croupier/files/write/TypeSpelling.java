package dev.croupier.files.write;

import dev.croupier.files.write.DataType.Field;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads DuckDB's spelling of a type. */
final class TypeSpelling {
    private static final Pattern LIST = Pattern.compile("(?s)(.+)\\[\\d*]");
    private static final Pattern NESTED = Pattern.compile("(?s)(STRUCT|UNION|TUPLE|MAP|ENUM)\\((.*)\\)");
    private static final Pattern FIELD = Pattern.compile("(?s)(?:\"((?:[^\"]++|\"\")*+)\"|([^\\s\"]+)) (.+)");
    private static final Pattern SCALAR =
            Pattern.compile("\"NULL\"|\\w+( WITH TIME ZONE)?(\\((\\d+(, ?\\d+)?|'(?:[^']++|'')*+')\\))?");

    private TypeSpelling() {}

    static DataType parse(String text) {
        Matcher list = LIST.matcher(text);
        if (list.matches()) {
            return new DataType.ListOf(parse(list.group(1)));
        }
        Matcher nested = NESTED.matcher(text);
        if (!nested.matches()) {
            require(SCALAR.matcher(text).matches(), text);
            return new DataType.Scalar(text);
        }
        List<String> items = items(nested.group(2));
        return switch (nested.group(1)) {
            case "ENUM" -> DataType.Scalar.TEXT;
            case "STRUCT" ->
                new DataType.Struct(items.stream().map(TypeSpelling::field).toList());
            case "UNION" ->
                new DataType.Union(items.stream().map(TypeSpelling::field).toList());
            case "TUPLE" ->
                new DataType.Tuple(items.stream().map(TypeSpelling::parse).toList());
            default -> {
                require(items.size() == 2, text);
                yield new DataType.MapOf(parse(items.get(0)), parse(items.get(1)));
            }
        };
    }

    private static Field field(String text) {
        Matcher field = FIELD.matcher(text);
        require(field.matches(), text);
        String name = field.group(1) == null ? field.group(2) : field.group(1).replace("\"\"", "\"");
        return new Field(name, parse(field.group(3)));
    }

    /** Cuts at the commas that are in no quotes or brackets. */
    private static List<String> items(String text) {
        List<String> items = new ArrayList<>();
        int start = 0;
        int depth = 0;
        char quote = 0;
        for (int i = 0; i < text.length(); i++) {
            char c = text.charAt(i);
            if (quote != 0) {
                quote = c == quote ? 0 : quote;
            } else if (c == '"' || c == '\'') {
                quote = c;
            } else if (c == '(' || c == ')') {
                depth += c == '(' ? 1 : -1;
            } else if (c == ',' && depth == 0) {
                items.add(text.substring(start, i).strip());
                start = i + 1;
            }
        }
        if (!text.isEmpty()) {
            items.add(text.substring(start).strip());
        }
        return items;
    }

    private static void require(boolean holds, String text) {
        if (!holds) {
            throw new IllegalArgumentException("not a type: " + text);
        }
    }
}
