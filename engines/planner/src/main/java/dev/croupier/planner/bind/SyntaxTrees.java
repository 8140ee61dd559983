package dev.croupier.planner.bind;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.croupier.duckdb.Schema;
import dev.croupier.duckdb.Session;
import dev.croupier.duckdb.Sql;
import dev.croupier.failure.JobFailure;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;

/** Text to tree and back, both by DuckDB. The shape of the trees belongs to the pinned release. */
public final class SyntaxTrees {
    private static final ObjectMapper JSON = new ObjectMapper();
    private static final String SEPARATOR = Schema.RESERVED_PREFIX + "next";

    private final Session session;

    SyntaxTrees(Session session) {
        this.session = session;
    }

    /** The query node of each statement. Nodes have their {@code query_location}, in bytes. */
    public List<ObjectNode> parse(String text) {
        return parse(text, "%s");
    }

    /** The one query of a text of our own. Equal parts of it have equal trees. */
    ObjectNode parseWithoutLocations(String text) {
        return parse(text, "regexp_replace(%s, ',\"query_location(_length)?\":\\d+', '', 'g')")
                .get(0);
    }

    /** The index in a text of the character that starts after so many bytes. */
    public static int index(String text, int bytes) {
        byte[] encoded = text.getBytes(UTF_8);
        return new String(encoded, 0, Math.max(0, Math.min(bytes, encoded.length)), UTF_8).length();
    }

    /** The SQL of an expression. */
    public String print(JsonNode expression) {
        return printAll(List.of(expression.toString())).get(0);
    }

    /** The SQL of expressions that are given as JSON, in one call. */
    List<String> printAll(List<String> expressions) {
        String separator = unusedIn(expressions.toString(), SEPARATOR);
        String items = String.join("," + column(separator) + ",", expressions);
        String select = printQuery("""
                {"type": "SELECT_NODE", "cte_map": {}, "select_list": [%s], "from_table": {"type": "EMPTY"},
                "aggregate_handling": "STANDARD_HANDLING"}""".formatted(items));
        return List.of(select.substring("SELECT ".length()).split(", " + separator + ", ", -1));
    }

    /** The SQL of a query node that is given as JSON. */
    public String printQuery(String node) {
        String statements = "{\"statements\": [{\"node\": " + node + "}]}";
        return session.query("SELECT json_deserialize_sql(" + Sql.literal(statements) + ")", row -> row.getString(1))
                .get(0);
    }

    static ObjectNode column(String name) {
        ObjectNode node = JSON.createObjectNode().put("class", "COLUMN_REF").put("type", "COLUMN_REF");
        node.putArray("column_names").add(name);
        return node;
    }

    /** A name that starts with {@code stem}, and is no part of the text. */
    static String unusedIn(String text, String stem) {
        String name = stem;
        while (text.contains(name)) {
            name += "x";
        }
        return name;
    }

    /** The outermost objects under a node, or the node itself, that pass a test. */
    public static List<ObjectNode> outermost(JsonNode node, Predicate<JsonNode> test) {
        List<ObjectNode> found = new ArrayList<>();
        collect(node, test, false, found);
        return found;
    }

    /** All objects of a tree that pass a test, parents first. */
    public static List<ObjectNode> all(JsonNode node, Predicate<JsonNode> test) {
        List<ObjectNode> found = new ArrayList<>();
        collect(node, test, true, found);
        return found;
    }

    /** Whether a node has this {@code type}, such as {@code BASE_TABLE}. */
    public static boolean is(JsonNode node, String type) {
        return type.equals(node.path("type").textValue());
    }

    public static List<String> texts(JsonNode array) {
        List<String> texts = new ArrayList<>();
        array.forEach(text -> texts.add(text.asText()));
        return texts;
    }

    private static void collect(JsonNode node, Predicate<JsonNode> test, boolean descend, List<ObjectNode> found) {
        if (node instanceof ObjectNode object && test.test(object)) {
            found.add(object);
            if (!descend) {
                return;
            }
        }
        for (JsonNode child : node) {
            if (child.isContainerNode()) {
                collect(child, test, descend, found);
            }
        }
    }

    private List<ObjectNode> parse(String text, String form) {
        String call = form.formatted("json_serialize_sql(" + Sql.literal(text) + ")");
        JsonNode answer;
        try {
            answer = JSON.readTree(
                    session.query("SELECT " + call, row -> row.getString(1)).get(0));
        } catch (StreamConstraintsException e) {
            throw JobFailure.invalidJob("it is nested too deeply. Split it over several steps.");
        } catch (IOException e) {
            throw new IllegalStateException(e);
        }
        if (answer.path("error").asBoolean()) {
            throw QueryError.ofSyntax(answer, text);
        }
        List<ObjectNode> queries = new ArrayList<>();
        answer.path("statements").forEach(statement -> queries.add((ObjectNode) statement.path("node")));
        return queries;
    }
}
