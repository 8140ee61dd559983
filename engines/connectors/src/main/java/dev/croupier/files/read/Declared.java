package dev.croupier.files.read;

import dev.croupier.duckdb.Column;
import dev.croupier.duckdb.Schema;
import dev.croupier.duckdb.Session;
import dev.croupier.duckdb.SqlFailure;
import dev.croupier.failure.JobFailure;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * What a step's {@code columns} says.
 *
 * @param more whether columns that it does not name are read too
 */
public record Declared(Schema schema, boolean more) {
    private static final Pattern NAME_AND_TYPE =
            Pattern.compile("(?s)\\s*(?:\"((?:[^\"]|\"\")+)\"|([^\\s\"]+))\\s+(\\S.*)");

    public static Declared parse(List<String> items, Session session) {
        List<Column> columns = new ArrayList<>();
        for (String item : items) {
            if (!item.equals("*")) {
                Column column = parse(item, session);
                if (new Schema(columns).find(column.name()).isPresent()) {
                    throw JobFailure.invalidJob("columns names '" + column.name() + "' twice");
                }
                columns.add(column);
            }
        }
        return new Declared(new Schema(columns), columns.size() < items.size() || columns.isEmpty());
    }

    Optional<String> typeOf(String name) {
        return schema.find(name).map(Column::type);
    }

    /** What is left for the contents of the files, when {@code others} come from their paths. */
    Declared without(Schema others) {
        List<Column> rest = schema.columns().stream()
                .filter(column -> others.find(column.name()).isEmpty())
                .toList();
        return new Declared(new Schema(rest), more || rest.isEmpty());
    }

    /** The names to read, in order, when the files have {@code found}. */
    public List<String> select(List<String> found) {
        if (!more) {
            return schema.names();
        }
        Stream<String> inFiles =
                found.stream().map(name -> schema.find(name).map(Column::name).orElse(name));
        return Stream.concat(inFiles, schema.names().stream()).distinct().toList();
    }

    private static Column parse(String item, Session session) {
        String advice = "columns: '" + item + "' is not a name and a type, such as id BIGINT or \"unit price\""
                + " DECIMAL(10,2). Quote an item that has a comma if the list is in brackets";
        Matcher parts = NAME_AND_TYPE.matcher(item);
        if (!parts.matches()) {
            throw JobFailure.invalidJob(advice);
        }
        String name = parts.group(1) == null ? parts.group(2) : parts.group(1).replace("\"\"", "\"");
        try {
            Schema cast = session.describe("SELECT CAST(NULL AS " + parts.group(3) + ")");
            return new Column(name, cast.columns().get(0).type());
        } catch (SqlFailure e) {
            throw JobFailure.invalidJob(advice + ". " + e.getMessage());
        }
    }
}
