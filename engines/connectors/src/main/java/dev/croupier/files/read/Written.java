package dev.croupier.files.read;

import dev.croupier.duckdb.Schema;
import dev.croupier.duckdb.Session;
import dev.croupier.files.values.Scalar;
import dev.croupier.files.values.Spellings;
import dev.croupier.files.values.ValueType;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * What the commit record of one of Croupier's CSV or JSON outputs says that its files cannot.
 *
 * @param types of the columns, by name and in order
 */
record Written(Map<String, String> types, Map<String, String> options) {
    static final Written UNKNOWN = new Written(Map.of(), Map.of());

    /** A record is a file like any other, so only these of its types enter SQL. */
    private static final Pattern PLAIN_TYPE = Pattern.compile("(?:U?(?:TINYINT|SMALLINT|INTEGER|BIGINT|HUGEINT)|FLOAT"
            + "|DOUBLE|DECIMAL\\(\\d\\d?,\\d\\d?\\)|BOOLEAN|VARCHAR|DATE|TIME|TIMESTAMP(?:_M?S|_NS| WITH TIME ZONE)?)"
            + "(?:\\[]){0,10}");

    /** A format with less, such as {@code %Y-%m}, makes labels and not dates. */
    private static final Pattern WHOLE_DAY = Pattern.compile("(?s)(?=.*%Y)(?=.*%-?[mbB])(?=.*%-?d).*");

    Optional<String> option(String name) {
        return Optional.ofNullable(options.get(name));
    }

    List<String> names() {
        return List.copyOf(types.keySet());
    }

    /** What is left for the contents of the files, when {@code others} come from their paths. */
    Written without(Schema others) {
        Map<String, String> rest = new LinkedHashMap<>(types);
        rest.keySet().removeIf(name -> others.find(name).isPresent());
        return new Written(rest, options);
    }

    /** The type of a column whose values would suggest another: text, or dates in a format of the writer's choice. */
    Optional<ValueType> typeDespiteValues(String name, Session session) {
        String type = types.getOrDefault(name, "");
        if (type.equals("VARCHAR")) {
            return Optional.of(Scalar.text());
        }
        return Optional.of(type)
                .filter(PLAIN_TYPE.asMatchPredicate())
                .filter(plain -> plain.matches("DATE|TIMESTAMP[\\w ]*"))
                .flatMap(time -> option(time.equals("DATE") ? "dateFormat" : "timestampFormat"))
                .filter(WHOLE_DAY.asMatchPredicate())
                .map(format -> {
                    Spellings spellings = new Spellings(null, null, null, format, true);
                    spellings.check(session);
                    return spellings.declared(type, session);
                });
    }

    /** The type of a column of an output that has no rows. */
    Optional<ValueType> typeWithoutValues(String name, Session session) {
        return Optional.ofNullable(types.get(name))
                .map(type ->
                        PLAIN_TYPE.matcher(type).matches() ? Spellings.PLAIN.declared(type, session) : Scalar.json());
    }
}
