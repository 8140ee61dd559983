package dev.croupier.files.values;

import static java.util.Objects.requireNonNullElse;

import dev.croupier.duckdb.Column;
import dev.croupier.duckdb.Session;
import dev.croupier.duckdb.Sql;
import dev.croupier.duckdb.SqlFailure;
import dev.croupier.failure.JobFailure;
import java.io.Serializable;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What the options say of how values are written, and how freely the rest may be inferred.
 *
 * @param plainOnly whether Croupier wrote the files, so that only plain numbers and ISO dates are not text
 */
public record Spellings(
        @Nullable String decimalSeparator,
        @Nullable String thousandsSeparator,
        @Nullable String dateFormat,
        @Nullable String timestampFormat,
        boolean plainOnly)
        implements Serializable {

    /** Plain numbers and ISO dates. */
    public static final Spellings PLAIN = new Spellings(null, null, null, null, true);

    private static final Pattern ARRAY = Pattern.compile("(?s)(.*)\\[(\\d*)]");

    /** Refuses what cannot be used. */
    public void check(Session session) {
        for (String separator : Stream.concat(
                        Stream.ofNullable(decimalSeparator),
                        Stream.ofNullable(thousandsSeparator).filter(text -> !text.isEmpty()))
                .toList()) {
            if (!separator.matches("[^\\p{Alnum}+-]")) {
                throw JobFailure.invalidJob("options.decimalSeparator and thousandsSeparator are one character each,"
                        + " and not a digit, letter or sign: '" + separator + "' will not do");
            }
        }
        if (decimalSeparator != null && decimalSeparator.equals(thousandsSeparator)) {
            throw JobFailure.invalidJob("options.decimalSeparator and thousandsSeparator must differ");
        }
        checkFormat("dateFormat", dateFormat, session);
        checkFormat("timestampFormat", timestampFormat, session);
    }

    /** The formats that the options give, for a message: empty if there are none. */
    public String namedFormats() {
        return Stream.concat(
                        Stream.ofNullable(timestampFormat).map(format -> "options.timestampFormat '" + format + "'"),
                        Stream.ofNullable(dateFormat).map(format -> "options.dateFormat '" + format + "'"))
                .collect(Collectors.joining(" or "));
    }

    /** How to read a type that the job declares, given as DuckDB spells it. */
    public ValueType declared(String type, Session session) {
        String nothing = "CAST(NULL AS " + type + ")";
        Matcher array = ARRAY.matcher(type);
        if (array.matches()) {
            ValueType.ListOf list = new ValueType.ListOf(declared(array.group(1), session));
            return array.group(2).isEmpty() ? list : new ValueType.ArrayOf(list, Integer.parseInt(array.group(2)));
        }
        if (type.startsWith("MAP(") && type.endsWith(")")) {
            List<Column> parts = session.describe(
                            "SELECT map_keys(" + nothing + ")[1] AS k, map_values(" + nothing + ")[1] AS v")
                    .columns();
            if (declared(parts.get(0).type(), session) instanceof Scalar key) {
                return new ValueType.MapOf(key, declared(parts.get(1).type(), session));
            }
        }
        if (type.startsWith("STRUCT(") && type.endsWith(")")) {
            return new ValueType.StructOf(session.describe("SELECT unnest(" + nothing + ")").columns().stream()
                    .map(member -> new Field(member.name(), declared(member.type(), session)))
                    .toList());
        }
        if (NumberType.names(type)) {
            return new NumberType(type, numbers(), NumberType.Origin.DECLARED);
        }
        if (TimeType.names(type)) {
            return new TimeType(type, formats(), namedFormats());
        }
        return type.equals("VARCHAR") ? Scalar.text() : new Scalar.Cast(type);
    }

    boolean namesSeparators() {
        return decimalSeparator != null || thousandsSeparator != null;
    }

    NumberSpelling numbers() {
        String thousands = requireNonNullElse(thousandsSeparator, "");
        return new NumberSpelling(requireNonNullElse(decimalSeparator, thousands.equals(".") ? "," : "."), thousands);
    }

    List<String> formats() {
        return Stream.concat(Stream.ofNullable(timestampFormat), Stream.ofNullable(dateFormat))
                .toList();
    }

    private static void checkFormat(String option, @Nullable String format, Session session) {
        if (format == null) {
            return;
        }
        String advice = "options." + option + " takes a strptime format, such as %d/%m/%Y or %d/%m/%Y %H:%M:%S";
        if (!format.contains("%")) {
            throw JobFailure.invalidJob(advice + ", which '" + format + "' is not");
        }
        try {
            session.describe("SELECT try_strptime('', " + Sql.literal(format) + ")");
        } catch (SqlFailure e) {
            throw JobFailure.invalidJob(advice + ": " + e.getMessage());
        }
    }
}
