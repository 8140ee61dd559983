package dev.croupier.files.read;

import dev.croupier.duckdb.Sql;
import dev.croupier.files.rows.Outgrown;
import dev.croupier.files.rows.Spool;
import dev.croupier.files.values.Example;
import dev.croupier.files.values.Field;
import dev.croupier.files.values.Scalar;
import dev.croupier.files.values.ValueType;
import java.io.Serializable;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * The fields of a {@link Spool}, and the SQL that checks and converts them.
 *
 * @param json whether nested values are written as JSON, and not as DuckDB prints them
 */
record RowFields(List<Field> fields, boolean json) implements Serializable {

    /** These fields as the reader of a finished spool gives them: those that it converts itself need no more SQL than text does. */
    RowFields readFrom(Spool spool) {
        return new RowFields(
                IntStream.range(0, fields.size())
                        .mapToObj(
                                i -> spool.isTyped(i) ? new Field(fields.get(i).name(), Scalar.text()) : fields.get(i))
                        .toList(),
                json);
    }

    /** A subquery of a spool's table, on which the other expressions can be used. */
    String over(String table) {
        StringBuilder nested = new StringBuilder();
        for (int i = 0; i < fields.size(); i++) {
            if (!(type(i) instanceof Scalar)) {
                nested.append(", ").append(parse(i)).append(" AS ").append(shaped(i));
            }
        }
        return "(SELECT *" + nested + " FROM " + table + ")";
    }

    /** Whether any text can fail to convert. */
    boolean canFail() {
        return checked().findAny().isPresent();
    }

    /** Whether all the fields convert, or an error that starts with {@code place} if the row has outgrown them. */
    String allFitOrOutgrown(String place) {
        if (fields.stream().map(Field::type).noneMatch(RowFields::isProvisional)) {
            return allFit();
        }
        String outgrown = Sql.literal(Outgrown.PROBLEM);
        return "CASE WHEN " + allFit() + " THEN true WHEN " + problem() + " = " + outgrown + " THEN error(" + place
                + " || " + outgrown + ") ELSE false END";
    }

    /** What is wrong with the first field that does not convert, or NULL. */
    String problem() {
        String cases = checked()
                .mapToObj(i -> "WHEN NOT " + fits(i) + " THEN " + problem(i))
                .collect(Collectors.joining(" "));
        return canFail() ? "CASE " + cases + " END" : "NULL";
    }

    /** The value of a field that is known to convert. */
    String value(String name) {
        int index = indexOf(name);
        return type(index).value(shaped(index));
    }

    /** The value of a field, or an error that is {@code place} followed by the problem. */
    String valueOrError(String name, String place) {
        int index = indexOf(name);
        String error = "error(" + place + " || " + problem(index) + ")";
        if (type(index) instanceof Scalar.Text) {
            return value(name);
        }
        if (type(index) instanceof Scalar) {
            return "coalesce(" + value(name) + ", CASE WHEN NOT " + Scalar.isBlank(text(index)) + " THEN " + error
                    + " END)";
        }
        return "CASE WHEN " + fits(index) + " THEN " + value(name) + " ELSE " + error + " END";
    }

    private String allFit() {
        return canFail() ? checked().mapToObj(this::fits).collect(Collectors.joining(" AND ")) : "true";
    }

    private String fits(int index) {
        String fits = type(index).fits(shaped(index));
        return type(index) instanceof Scalar
                ? fits
                : "((" + shaped(index) + " IS NOT NULL OR " + Scalar.isBlank(text(index)) + ") AND " + fits + ")";
    }

    private String problem(int index) {
        return isProvisional(type(index))
                ? "CASE WHEN " + type(index).outgrows(shaped(index)) + " THEN " + Sql.literal(Outgrown.PROBLEM)
                        + " ELSE " + misfit(index) + " END"
                : misfit(index);
    }

    private static boolean isProvisional(ValueType type) {
        return type.leaves().anyMatch(Scalar::provisional);
    }

    private String misfit(int index) {
        return "'the value ''' || left(" + text(index) + ", " + Example.SHOWN_LENGTH + ") || "
                + Sql.literal("' in column '" + fields.get(index).name() + "' does not fit "
                        + type(index).sql() + ". " + type(index).advice());
    }

    private String parse(int index) {
        String shape = type(index).textShape();
        return json
                ? "from_json(" + text(index) + ", to_json(" + Sql.literal(shape) + "))"
                : "TRY(CAST(" + text(index) + " AS " + shape + "))";
    }

    private IntStream checked() {
        return IntStream.range(0, fields.size()).filter(i -> !(type(i) instanceof Scalar.Text));
    }

    private int indexOf(String name) {
        return fields.stream().map(Field::name).toList().indexOf(name);
    }

    private ValueType type(int index) {
        return fields.get(index).type();
    }

    private String shaped(int index) {
        return type(index) instanceof Scalar ? text(index) : "nested" + index;
    }

    private static String text(int index) {
        return Spool.column(index);
    }
}
