package dev.croupier.table.write;

import dev.croupier.crd.FileFormat;
import dev.croupier.failure.JobFailure;
import dev.croupier.table.sql.Column;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/** Questions about a column's type that look inside lists, structs and maps. */
final class Types {
    private static final Pattern QUOTED = Pattern.compile("\"[^\"]*\"|'[^']*'");

    private Types() {}

    /** SQL for the column with each of the types replaced, at any depth. */
    static String replace(Column column, List<Map.Entry<String, String>> replacements) {
        String value = column.identifier();
        for (Map.Entry<String, String> types : replacements) {
            if (column.type().contains(types.getKey())) {
                value = "replace_type(%s, CAST(NULL AS %s), CAST(NULL AS %s))"
                        .formatted(value, types.getKey(), types.getValue());
            }
        }
        return value;
    }

    static void refuseUnion(Column column, FileFormat format) {
        if (withoutNames(column).contains("UNION(")) {
            throw JobFailure.invalidJob("the column " + column.name() + " holds a UNION, whose tag " + format
                    + " would lose. Select its members with union_extract, or write json");
        }
    }

    static boolean isNested(Column column) {
        return withoutNames(column).matches("(STRUCT|TUPLE|MAP|UNION|VARIANT).*|.*]");
    }

    private static String withoutNames(Column column) {
        return QUOTED.matcher(column.type()).replaceAll("");
    }
}
