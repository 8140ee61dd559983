package dev.croupier.planner.bind;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.croupier.duckdb.Schema;
import dev.croupier.planner.algebra.Operation;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;

/** The SQL of each node of an expression, with a gap for each operand. DuckDB prints each shape once. */
final class Templates {
    /**
     * What stands around the gaps.
     *
     * @param operands the index of the operand in each gap
     */
    record Template(List<String> text, List<Integer> operands) {
        /** Of SQL in which each gap is the marker and then its index. */
        static Template of(String sql, String marker) {
            List<String> text = new ArrayList<>();
            List<Integer> operands = new ArrayList<>();
            int from = 0;
            for (int at = sql.indexOf(marker); at >= 0; at = sql.indexOf(marker, from)) {
                text.add(sql.substring(from, at));
                from = sql.indexOf('_', at + marker.length()) + 1;
                operands.add(Integer.parseInt(sql, at + marker.length(), from - 1, 10));
            }
            text.add(sql.substring(from));
            return new Template(List.copyOf(text), operands);
        }

        <T> List<T> inOrder(List<T> byIndex) {
            return operands.stream().map(byIndex::get).toList();
        }
    }

    private final SyntaxTrees trees;
    private final Map<String, Template> byShape = new HashMap<>();

    Templates(SyntaxTrees trees) {
        this.trees = trees;
    }

    /** What starts the name of each gap in a tree. */
    static String marker(JsonNode tree) {
        return SyntaxTrees.unusedIn(tree.toString(), Schema.RESERVED_PREFIX + "gap");
    }

    static String gap(String marker, int index) {
        return marker + index + "_";
    }

    /** The template of each expression in a tree, but for its columns. */
    IdentityHashMap<JsonNode, Template> of(JsonNode tree) {
        String marker = marker(tree);
        IdentityHashMap<JsonNode, String> shapes = new IdentityHashMap<>();
        for (ObjectNode node :
                SyntaxTrees.all(tree, node -> isExpression(node) && !SyntaxTrees.is(node, "COLUMN_REF"))) {
            shapes.put(node, shape(node, marker).put("alias", "").toString());
        }
        List<String> unknown = shapes.values().stream()
                .distinct()
                .filter(shape -> !byShape.containsKey(shape))
                .toList();
        List<String> printed = unknown.isEmpty() ? List.of() : trees.printAll(unknown);
        for (int i = 0; i < unknown.size(); i++) {
            byShape.put(unknown.get(i), Template.of(printed.get(i), marker));
        }
        IdentityHashMap<JsonNode, Template> templates = new IdentityHashMap<>();
        shapes.forEach((node, shape) -> templates.put(node, byShape.get(shape)));
        return templates;
    }

    /** The expressions right under one. A constant has none, even with its cast. */
    static List<ObjectNode> operands(JsonNode node) {
        List<ObjectNode> operands = new ArrayList<>();
        if (!isConstant(node)) {
            node.properties().stream()
                    .filter(field -> isOpen(field.getKey()))
                    .forEach(
                            field -> operands.addAll(SyntaxTrees.outermost(field.getValue(), Templates::isExpression)));
        }
        return operands;
    }

    static boolean isConstant(JsonNode node) {
        return SyntaxTrees.is(node, Operation.CONSTANT)
                || (SyntaxTrees.is(node, Operation.CAST) && isConstant(node.path("child")));
    }

    private static boolean isExpression(JsonNode node) {
        return node.has("class") && !SyntaxTrees.is(node, "TYPE");
    }

    /** A type and the parameters of a lambda belong to the shape. */
    private static boolean isOpen(String field) {
        return !field.equals("type_expr") && !field.equals("lhs");
    }

    private static ObjectNode shape(ObjectNode node, String marker) {
        IdentityHashMap<JsonNode, JsonNode> gaps = new IdentityHashMap<>();
        for (JsonNode operand : operands(node)) {
            gaps.put(
                    operand,
                    SyntaxTrees.column(gap(marker, gaps.size()))
                            .put("alias", operand.path("alias").asText()));
        }
        return (ObjectNode) copy(node, gaps);
    }

    /** A copy of a tree, with other nodes in the place of some. */
    static JsonNode copy(JsonNode node, IdentityHashMap<JsonNode, JsonNode> replacements) {
        JsonNode replacement = replacements.get(node);
        if (replacement != null) {
            return replacement;
        } else if (node instanceof ObjectNode object) {
            ObjectNode copy = object.objectNode();
            for (Map.Entry<String, JsonNode> field : object.properties()) {
                copy.set(field.getKey(), copy(field.getValue(), replacements));
            }
            return copy;
        } else if (node instanceof ArrayNode array) {
            ArrayNode copy = array.arrayNode();
            for (JsonNode item : array) {
                copy.add(copy(item, replacements));
            }
            return copy;
        }
        return node;
    }
}
