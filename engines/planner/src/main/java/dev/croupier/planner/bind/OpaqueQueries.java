package dev.croupier.planner.bind;

import static java.util.stream.Collectors.toSet;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.croupier.duckdb.Sql;
import dev.croupier.planner.algebra.Attribute;
import dev.croupier.planner.algebra.Expression;
import dev.croupier.planner.algebra.Functions;
import dev.croupier.planner.algebra.OpaqueNode;
import dev.croupier.planner.algebra.Operation;
import dev.croupier.planner.algebra.PlanNode;
import dev.croupier.planner.algebra.Relation;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.stream.Stream;

/** Keeps as SQL what has no operator of its own. The tables and subqueries that it reads are still planned as usual. */
final class OpaqueQueries {
    private static final double GUESSED_ROWS = 100;

    private final Binding binding;
    private final BiFunction<JsonNode, Map<String, Relation>, ExportedQuery.Rows> tables;

    /** Takes the reader of a table or a subquery in a FROM clause. */
    OpaqueQueries(Binding binding, BiFunction<JsonNode, Map<String, Relation>, ExportedQuery.Rows> tables) {
        this.binding = binding;
        this.tables = tables;
    }

    /** The schema and the name of a table. A CTE has no schema. */
    static String nameOf(JsonNode table) {
        return table.path("schema_name").asText() + "."
                + Sql.fold(table.path("table_name").asText());
    }

    /** A FROM item that reads no table: none at all, or a table function. */
    ExportedQuery.Rows constants(JsonNode item) {
        if (SyntaxTrees.is(item, "EMPTY")) {
            OpaqueNode.Query oneRow = new OpaqueNode.Query(List.of("SELECT NULL"), Optional.empty(), 1, false);
            return new ExportedQuery.Rows(
                    new OpaqueNode(binding.origin(), oneRow, List.of(), List.of(), List.of()), List.of());
        }
        ObjectNode select = binding.trees().parseWithoutLocations("SELECT * FROM item");
        return opaque(select.set("from_table", item), Optional.empty(), Map.of());
    }

    ExportedQuery.Rows recursion(JsonNode cte, Map<String, Relation> names) {
        ObjectNode select = binding.trees()
                .parseWithoutLocations(
                        "SELECT * FROM " + Sql.identifier(cte.path("key").asText()));
        select.putObject("cte_map").putArray("map").add(cte);
        return opaque(select, Optional.of("it is a recursive CTE"), names);
    }

    /** The query's own CTEs must be among the names. */
    Optional<ExportedQuery.Rows> ifUndistributable(JsonNode query, Map<String, Relation> names) {
        Optional<String> obstacle = obstacle(query);
        if (obstacle.isEmpty() && !SyntaxTrees.is(query.path("from_table"), "EXPRESSION_LIST")) {
            return Optional.empty();
        }
        ObjectNode body = JsonNodeFactory.instance.objectNode().setAll((ObjectNode) query);
        body.putObject("cte_map");
        return Optional.of(opaque(body, obstacle, names));
    }

    private static Optional<String> obstacle(JsonNode query) {
        JsonNode sample = query.path("sample");
        if (sample.path("repeatable").asBoolean()) {
            return Optional.of("its sample has a seed");
        } else if (sample.path("is_percentage").asBoolean()
                && sample.path("method").asText().equals("Reservoir")) {
            return Optional.of("its sample is an exact share of all rows");
        } else if (isPositional(query.path("from_table"))) {
            return Optional.of("it joins rows by their position");
        }
        for (JsonNode modifier : query.path("modifiers")) {
            if (modifier.path("limit_type").asText().equals("PERCENTAGE")
                    || Stream.of(modifier.path("limit"), modifier.path("offset"))
                            .anyMatch(count -> count.isObject() && !Templates.isConstant(count))) {
                return Optional.of("its LIMIT is not a fixed count");
            }
        }
        return Optional.empty();
    }

    private static boolean isPositional(JsonNode item) {
        return SyntaxTrees.is(item, "JOIN")
                && (item.path("ref_type").asText().equals("POSITIONAL")
                        || isPositional(item.path("left"))
                        || isPositional(item.path("right")));
    }

    private ExportedQuery.Rows opaque(ObjectNode query, Optional<String> obstacle, Map<String, Relation> names) {
        Set<String> own = new HashSet<>();
        SyntaxTrees.all(
                        query,
                        node -> SyntaxTrees.is(node, "RECURSIVE_CTE_NODE")
                                || node.path("value").has("query_node"))
                .forEach(cte -> own.add(
                        Sql.fold(cte.path(cte.has("key") ? "key" : "cte_name").asText())));
        List<ObjectNode> items = SyntaxTrees.outermost(query, node -> isInput(node, own));
        String marker = Templates.marker(query);
        IdentityHashMap<JsonNode, JsonNode> gaps = new IdentityHashMap<>();
        List<ExportedQuery.Rows> inputs = new ArrayList<>();
        List<List<Expression>> columns = new ArrayList<>();
        for (ObjectNode item : items) {
            ExportedQuery.Rows input = tables.apply(item, names);
            gaps.put(
                    item,
                    gap(
                            item,
                            Templates.gap(marker, inputs.size()),
                            input.columns().size()));
            inputs.add(input);
            columns.add(used(query, item, input.columns()));
        }
        Templates.Template template = Templates.Template.of(
                binding.trees().printQuery(Templates.copy(query, gaps).toString()), marker);
        List<List<Expression>> inOrder = template.inOrder(columns);
        StringBuilder overNoRows = new StringBuilder(template.text().get(0));
        for (int i = 0; i < inOrder.size(); i++) {
            overNoRows.append("(SELECT " + Sql.list(inOrder.get(i), column -> column.sql(Binding::name)) + " FROM "
                    + Binding.empty(Expression.references(inOrder.get(i))) + ")"
                    + template.text().get(i + 1));
        }
        List<Attribute> produced = binding.describe(overNoRows.toString(), index -> "column" + index);
        boolean random = !SyntaxTrees.all(
                        query,
                        node -> Functions.RANDOM.contains(
                                        node.path("function_name").asText())
                                || (node.has("sample_size")
                                        && !node.path("repeatable").asBoolean()))
                .isEmpty();
        Optional<String> reason = obstacle.or(
                () -> Optional.of("its values are not constants").filter(unused -> random || !inputs.isEmpty()));
        OpaqueNode.Query sql = new OpaqueNode.Query(template.text(), reason, rows(query), random);
        List<PlanNode> nodes =
                template.inOrder(inputs).stream().map(ExportedQuery.Rows::node).toList();
        return new ExportedQuery.Rows(new OpaqueNode(binding.origin(), sql, nodes, inOrder, produced), produced);
    }

    /** A table, or a subquery in a FROM clause, that can be computed beforehand. */
    private static boolean isInput(JsonNode node, Set<String> ownCtes) {
        return (SyntaxTrees.is(node, "BASE_TABLE") || (SyntaxTrees.is(node, "SUBQUERY") && !node.has("class")))
                && SyntaxTrees.all(node, part -> SyntaxTrees.is(part, "BASE_TABLE")).stream()
                        .noneMatch(table -> !table.path("schema_name").asText().equals("main")
                                && ownCtes.contains(
                                        Sql.fold(table.path("table_name").asText())));
    }

    /** A table with the alias of an item, and its columns' names. The last column stands for the rowid. */
    private ObjectNode gap(JsonNode item, String name, int width) {
        ObjectNode table = (ObjectNode)
                binding.trees().parseWithoutLocations("SELECT * FROM " + name).path("from_table");
        ArrayNode columns = table.put(
                        "alias",
                        item.path(item.path("alias").asText().isEmpty() ? "table_name" : "alias")
                                .asText())
                .putArray("column_name_alias");
        for (int i = 0; i < width; i++) {
            columns.add(item.path("column_name_alias").path(i).asText("c" + i));
        }
        columns.add(ExportedQuery.ROW_ID);
        return table;
    }

    /** NULL in the place of each column of a job's table that the query does not name. */
    private static List<Expression> used(JsonNode query, JsonNode item, List<Attribute> columns) {
        Set<List<String>> named = SyntaxTrees.all(query, node -> node.has("column_names")).stream()
                .map(reference -> SyntaxTrees.texts(reference.path("column_names")))
                .collect(toSet());
        List<Expression> used = new ArrayList<>();
        for (Attribute column : columns) {
            List<String> name = List.of(
                    item.path("alias").asText(),
                    item.path("column_name_alias").path(used.size()).asText());
            used.add(
                    named.contains(name) || !item.path("schema_name").asText().equals("main")
                            ? column
                            : Operation.constant("NULL"));
        }
        used.add(Operation.constant("CAST(0 AS BIGINT)"));
        return used;
    }

    /** The rows of a VALUES list or the end of a range, if it is one. */
    private static double rows(JsonNode query) {
        JsonNode from = query.path("from_table");
        if (from.has("values")) {
            return from.path("values").size();
        }
        return SyntaxTrees.all(
                        from.path("function"),
                        node -> node.path("kind").asText().equals("INTEGER"))
                .stream()
                .mapToDouble(literal -> literal.path("text").asDouble())
                .max()
                .orElse(GUESSED_ROWS);
    }
}
