package dev.croupier.table.read.values;

import dev.croupier.failure.JobFailure;
import dev.croupier.table.sql.Session;
import dev.croupier.table.sql.Sql;
import dev.croupier.table.sql.SqlFailure;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * What the options say of how values are written, and how freely the rest may be inferred.
 *
 * @param plainOnly whether a program wrote the files, so that only plain numbers and ISO dates are not text
 */
public record Spellings(
        Optional<String> decimalSeparator,
        Optional<String> thousandsSeparator,
        Optional<String> dateFormat,
        Optional<String> timestampFormat,
        boolean plainOnly) {

    /** Plain numbers and ISO dates. */
    public static final Spellings PLAIN =
            new Spellings(Optional.empty(), Optional.empty(), Optional.empty(), Optional.empty(), true);

    /** Refuses what cannot be used. */
    public void check(Session session) {
        for (String separator : Stream.concat(
                        decimalSeparator.stream(), thousandsSeparator.stream().filter(text -> !text.isEmpty()))
                .toList()) {
            if (!separator.matches("[^\\p{Alnum}+-]")) {
                throw JobFailure.invalidJob("options.decimalSeparator and thousandsSeparator are one character each,"
                        + " and not a digit, letter or sign: '" + separator + "' will not do");
            }
        }
        if (decimalSeparator.isPresent() && decimalSeparator.equals(thousandsSeparator)) {
            throw JobFailure.invalidJob("options.decimalSeparator and thousandsSeparator must differ");
        }
        dateFormat.ifPresent(format -> checkFormat("dateFormat", format, session));
        timestampFormat.ifPresent(format -> checkFormat("timestampFormat", format, session));
    }

    /** How to read a type that the job declares, given as DuckDB spells it. */
    public ValueType declared(String type, Session session) {
        String nothing = "CAST(NULL AS " + type + ")";
        if (type.endsWith("[]")) {
            return new ValueType.ListOf(declared(type.substring(0, type.length() - 2), session));
        }
        if (type.startsWith("MAP(VARCHAR, ") && type.endsWith(")")) {
            return new ValueType.MapOf(declared(type.substring("MAP(VARCHAR, ".length(), type.length() - 1), session));
        }
        if (type.startsWith("STRUCT(") && type.endsWith(")")) {
            return new ValueType.StructOf(session.describe("SELECT unnest(" + nothing + ")").columns().stream()
                    .map(member -> new Field(member.name(), declared(member.type(), session)))
                    .toList());
        }
        if (NumberType.names(type)) {
            return new NumberType(type, numbers(), false);
        }
        if (TimeType.names(type)) {
            return new TimeType(type, formats());
        }
        return type.equals("VARCHAR") ? Scalar.text() : new Scalar.Cast(type);
    }

    boolean namesSeparators() {
        return decimalSeparator.isPresent() || thousandsSeparator.isPresent();
    }

    NumberSpelling numbers() {
        String thousands = thousandsSeparator.orElse("");
        return new NumberSpelling(decimalSeparator.orElse(thousands.equals(".") ? "," : "."), thousands);
    }

    List<String> formats() {
        return Stream.concat(timestampFormat.stream(), dateFormat.stream()).toList();
    }

    private static void checkFormat(String option, String format, Session session) {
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
