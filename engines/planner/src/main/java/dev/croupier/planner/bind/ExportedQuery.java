package dev.croupier.planner.bind;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.croupier.duckdb.Sql;
import dev.croupier.planner.algebra.Attribute;
import dev.croupier.planner.algebra.Expression;
import dev.croupier.planner.algebra.JoinKind;
import dev.croupier.planner.algebra.JoinNode;
import dev.croupier.planner.algebra.LateralNode;
import dev.croupier.planner.algebra.Operation;
import dev.croupier.planner.algebra.Origin;
import dev.croupier.planner.algebra.PlanNode;
import dev.croupier.planner.algebra.ProjectNode;
import dev.croupier.planner.algebra.Relation;
import dev.croupier.planner.algebra.UnnestNode;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Reads the SQL that {@code EXPLAIN (SQL)} exports: CTEs, set operations and FROM clauses. */
final class ExportedQuery {
    /** DuckDB scans it when it needs no column of a table. */
    static final String ROW_ID = "rowid";

    /** An operator, and its columns by position. */
    record Rows(PlanNode node, List<Attribute> columns) {}

    private final Binding binding;
    private final Origin origin;
    private final OpaqueQueries opaque;
    private IdentityHashMap<JsonNode, Templates.Template> templates = new IdentityHashMap<>();

    ExportedQuery(Binding binding) {
        this.binding = binding;
        this.origin = binding.origin();
        this.opaque = new OpaqueQueries(binding, this::table);
    }

    /** Takes the CTEs that the tables of the catalog stand for, by folded name. */
    Rows read(ObjectNode query, Map<String, Relation> tables) {
        templates = binding.templates().of(query);
        Map<String, Relation> names = new HashMap<>();
        tables.forEach((name, cte) -> names.put("main." + name, cte));
        return query(query, names);
    }

    private Rows query(JsonNode query, Map<String, Relation> outer) {
        Map<String, Relation> names = query.path("cte_map").path("map").isEmpty() ? outer : new HashMap<>(outer);
        for (JsonNode cte : query.path("cte_map").path("map")) {
            JsonNode definition = cte.path("value").path("query_node");
            Rows rows = SyntaxTrees.is(definition, "RECURSIVE_CTE_NODE")
                    ? opaque.recursion(cte, names)
                    : query(definition, names);
            List<String> unnamed = Collections.nCopies(rows.columns().size(), "");
            names.put(
                    "." + Sql.fold(cte.path("key").asText()),
                    binding.builder().define(new Relation(rows.node(), rows.columns(), unnamed)));
        }
        Optional<Rows> whole = opaque.ifUndistributable(query, names);
        if (whole.isPresent()) {
            return whole.get();
        } else if (SyntaxTrees.is(query, "SET_OPERATION_NODE")) {
            List<Rows> inputs = new ArrayList<>();
            query.path("children").forEach(child -> inputs.add(query(child, names)));
            Rows combined = SetOperations.of(
                    query.path("setop_type").asText(), query.path("setop_all").asBoolean(), inputs, binding);
            return new ExportedSelect(binding, new ExportedExpressions(templates, Map.of()), combined.node())
                    .limited(query, combined.columns());
        } else if (!SyntaxTrees.is(query, "SELECT_NODE")
                || query.path("having").isObject()
                || query.path("qualify").isObject()) {
            throw Binding.unknown("a " + query.path("type").asText());
        }
        Map<List<String>, Attribute> columns = new HashMap<>();
        PlanNode from = from(query.path("from_table"), names, columns);
        return new ExportedSelect(binding, new ExportedExpressions(templates, columns), from).read(query);
    }

    /** Adds the item's columns to {@code columns}. */
    private PlanNode from(JsonNode item, Map<String, Relation> names, Map<List<String>, Attribute> columns) {
        if (SyntaxTrees.is(item, "JOIN")) {
            return join(item, names, columns);
        }
        Rows rows = table(item, names);
        name(item, rows.columns(), columns);
        if (!item.path("schema_name").asText().equals("main")) {
            return rows.node();
        }
        Attribute rowId = binding.builder().attribute(ROW_ID, "BIGINT");
        columns.put(List.of(item.path("alias").asText(), ROW_ID), rowId);
        return new ProjectNode(origin, rows.node(), Map.of(rowId, Operation.constant("CAST(0 AS BIGINT)")));
    }

    private Rows table(JsonNode item, Map<String, Relation> names) {
        if (item.path("sample").isObject()) {
            throw Binding.unknown("a TABLESAMPLE");
        } else if (SyntaxTrees.is(item, "SUBQUERY")) {
            return query(item.path("subquery").path("node"), names);
        } else if (!SyntaxTrees.is(item, "BASE_TABLE")) {
            return opaque.constants(item);
        }
        Relation cte = names.get(OpaqueQueries.nameOf(item));
        if (cte == null) {
            throw Binding.unknown("the table " + item.path("table_name").asText());
        }
        Relation use = binding.builder().use(cte);
        return new Rows(use.node(), use.attributes());
    }

    private PlanNode join(JsonNode join, Map<String, Relation> names, Map<List<String>, Attribute> columns) {
        PlanNode left = from(join.path("left"), names, columns);
        ExportedExpressions expressions = new ExportedExpressions(templates, columns);
        String form = join.path("ref_type").asText();
        if (form.equals("CROSS") && SyntaxTrees.is(join.path("right"), "TABLE_FUNCTION")) {
            Expression function = expressions.read(join.path("right").path("function"));
            if (!function.references().isEmpty()) {
                PlanNode lateral = lateral(left, function, join.path("right"));
                name(join.path("right"), List.copyOf(lateral.produced()), columns);
                return lateral;
            }
        }
        PlanNode right = from(join.path("right"), names, columns);
        List<Expression> conjuncts = expressions.conjuncts(join.path("condition"));
        String type = join.path("join_type").asText().replace("OUTER", "FULL");
        if (form.equals("ASOF")) {
            return new JoinNode(origin, kind("ASOF_" + type), left, right, conjuncts);
        } else if (type.startsWith("RIGHT")) {
            return new JoinNode(
                    origin, kind(type.equals("RIGHT") ? "LEFT" : type.replace("RIGHT_", "")), right, left, conjuncts);
        } else if (type.equals("MARK")) {
            Attribute marker = binding.builder().attribute("matched", "BOOLEAN");
            columns.put(List.of(ExportedExpressions.MARKER), marker);
            return new JoinNode(origin, JoinKind.MARK, left, right, conjuncts, Optional.of(marker), false);
        }
        return new JoinNode(origin, kind(type), left, right, conjuncts);
    }

    private static JoinKind kind(String name) {
        return Stream.of(JoinKind.values())
                .filter(kind -> kind.name().equals(name))
                .findFirst()
                .orElseThrow(() -> Binding.unknown("a join of type " + name));
    }

    private PlanNode lateral(PlanNode input, Expression function, JsonNode item) {
        boolean numbered = item.path("with_ordinality").asText().equals("WITH_ORDINALITY");
        Expression call = numbered ? Operation.of("WITH_ORDINALITY", "? WITH ORDINALITY", function) : function;
        List<Attribute> produced = binding.describe(
                "SELECT made.* FROM " + Binding.empty(call.references()) + " CROSS JOIN " + call.sql(Binding::name)
                        + " AS made",
                index -> item.path("function").path("function_name").asText());
        return call.is("unnest") && call.arguments().size() == 1 && produced.size() == 1
                ? new UnnestNode(
                        origin, input, Map.of(produced.get(0), call.arguments().get(0)))
                : new LateralNode(origin, input, call, produced);
    }

    private static void name(JsonNode item, List<Attribute> attributes, Map<List<String>, Attribute> columns) {
        List<String> aliases = SyntaxTrees.texts(item.path("column_name_alias"));
        if (aliases.isEmpty()) {
            // The inside of a PIVOT gives its tables no list of names.
            aliases = IntStream.range(0, attributes.size())
                    .mapToObj(index -> "c" + index)
                    .toList();
        }
        for (int i = 0; i < Math.min(aliases.size(), attributes.size()); i++) {
            columns.put(List.of(item.path("alias").asText(), aliases.get(i)), attributes.get(i));
        }
    }
}
