package dev.croupier.duckdb;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.duckdb.DuckDBFunctions;

/** The functions from text to text that Java computes for one database. Each is NULL for NULL. */
final class TextFunctions {
    private final Map<UnaryOperator<String>, String> names = new HashMap<>();

    synchronized String nameOf(UnaryOperator<String> function, Connection connection) throws SQLException {
        String name = names.get(function);
        if (name == null) {
            name = Schema.RESERVED_PREFIX + "function_" + names.size();
            DuckDBFunctions.scalarFunction()
                    .withName(name)
                    .withParameter(String.class)
                    .withReturnType(String.class)
                    .withFunction((String text) -> text == null ? null : function.apply(text))
                    .register(connection);
            names.put(function, name);
        }
        return name;
    }
}
