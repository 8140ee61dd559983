package dev.croupier.files.write;

import dev.croupier.failure.JobFailure;
import dev.croupier.files.Format;
import java.util.List;
import java.util.Map;

/** What a format must change or refuse in a column's type, at any depth. */
final class Types {
    private Types() {}

    /** The column with each of the types replaced. */
    static Value replace(Value column, List<Map.Entry<String, String>> replacements) {
        String value = column.sql();
        for (Map.Entry<String, String> types : replacements) {
            if (column.type().all().anyMatch(type -> type.sql().equals(types.getKey()))) {
                value = "replace_type(%s, CAST(NULL AS %s), CAST(NULL AS %s))"
                        .formatted(value, types.getKey(), types.getValue());
            }
        }
        return new Value(column.column(), value);
    }

    static void refuseUnion(Value column, Format format) {
        if (column.type().all().anyMatch(DataType.Union.class::isInstance)) {
            throw JobFailure.invalidJob("the column " + column.name() + " holds a UNION, whose tag " + format
                    + " would lose. Select its members with union_extract, or write json");
        }
    }
}
