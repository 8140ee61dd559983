package dev.croupier.duckdb;

import java.util.Collection;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Collectors;

/** The only way that a name or a text enters SQL. */
public final class Sql {
    private Sql() {}

    public static String identifier(String name) {
        return '"' + name.replace("\"", "\"\"") + '"';
    }

    /** A qualified name. */
    public static String path(List<String> names) {
        return names.stream().map(Sql::identifier).collect(Collectors.joining("."));
    }

    public static String literal(String text) {
        String quoted = "'" + text.replace("'", "''") + "'";
        // A statement ends at its first NUL.
        return text.indexOf('\0') < 0 ? quoted : "(" + quoted.replace("\0", "' || chr(0) || '") + ")";
    }

    /** The SQL of each item, with commas between. */
    public static <T> String list(Collection<T> items, Function<T, String> sql) {
        return items.stream().map(sql).collect(Collectors.joining(", "));
    }

    /** A name as DuckDB compares it: without the case of ASCII letters. */
    public static String fold(String name) {
        char[] letters = name.toCharArray();
        for (int i = 0; i < letters.length; i++) {
            if (letters[i] >= 'A' && letters[i] <= 'Z') {
                letters[i] = Character.toLowerCase(letters[i]);
            }
        }
        return new String(letters);
    }
}
