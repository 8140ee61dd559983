package dev.croupier.sql.expression;

import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.croupier.duckdb.Session;
import dev.croupier.duckdb.Sql;
import dev.croupier.failure.JobFailure;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;

/** Text to tree and back, both by DuckDB. The shape of the trees belongs to the pinned release. */
final class SyntaxTrees {
    private static final ObjectMapper JSON = new ObjectMapper();

    private final Session session;

    /** By query. Each takes DuckDB a millisecond, and planning repeats many. */
    private final Map<String, String> answers = new HashMap<>();

    SyntaxTrees(Session session) {
        this.session = session;
    }

    /** DuckDB's answer, which holds the trees or an error. */
    JsonNode parse(String statement) {
        try {
            return JSON.readTree(call("json_serialize_sql", statement));
        } catch (StreamConstraintsException e) {
            throw JobFailure.invalidJob("an expression is nested too deeply. Split it over several select steps.");
        } catch (IOException e) {
            throw new IllegalStateException(e);
        }
    }

    String print(ObjectNode expression) {
        String statement = """
                {"statements": [{"node": {"type": "SELECT_NODE", "cte_map": {}, "select_list": [%s],
                "from_table": {"type": "EMPTY"}, "aggregate_handling": "STANDARD_HANDLING"}}]}""".formatted(expression);
        return call("json_deserialize_sql", statement).substring("SELECT ".length());
    }

    ObjectNode column(String name) {
        ObjectNode node = JSON.createObjectNode().put("class", "COLUMN_REF").put("type", "COLUMN_REF");
        node.putArray("column_names").add(name);
        return node;
    }

    private String call(String function, String text) {
        return answers.computeIfAbsent(
                "SELECT " + function + "(" + Sql.literal(text) + ")",
                query -> session.query(query, row -> row.getString(1)).get(0));
    }
}
