package dev.croupier.sql.expression;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.croupier.duckdb.Sql;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** An immutable SQL expression, with the alias that it has as a select item. */
public final class Expression {
    private final ObjectNode tree;
    private final SyntaxTrees trees;
    private @Nullable String sql;

    Expression(ObjectNode tree, SyntaxTrees trees) {
        this.tree = tree;
        this.trees = trees;
    }

    /** The expression without its alias, safe to use as an operand. */
    public String sql() {
        if (sql == null) {
            sql = is("COLUMN_REF")
                    ? Sql.path(reference())
                    : trees.print(tree.deepCopy().put("alias", ""));
        }
        return sql;
    }

    /** The expression as an item of a select list. */
    public String item() {
        return sql() + alias().map(alias -> " AS " + Sql.identifier(alias)).orElse("");
    }

    public Optional<String> alias() {
        return Optional.of(tree.path("alias").asText()).filter(alias -> !alias.isEmpty());
    }

    /** DuckDB's class of the node, such as {@code FUNCTION}, {@code COMPARISON} or {@code STAR}. */
    public boolean is(String kind) {
        return tree.path("class").asText().equals(kind);
    }

    /** DuckDB's finer type of the node, such as {@code COMPARE_EQUAL}. */
    public String type() {
        return tree.path("type").asText();
    }

    /** The folded name of the function that this node calls, or the empty string. */
    public String function() {
        return Sql.fold(tree.path("function_name").asText());
    }

    /** The parts of a column reference, or of the receiver in {@code a.b.f()}. Empty for any other node. */
    public List<String> reference() {
        if (is("FUNCTION")) {
            List<String> path = texts(tree.path("qualified_name").path("path"));
            return path.subList(0, Math.max(0, path.size() - 1));
        }
        return texts(tree.path("column_names"));
    }

    /** The name, if this is nothing but an unqualified column. */
    public Optional<String> column() {
        return is("COLUMN_REF") && reference().size() == 1
                ? Optional.of(reference().get(0))
                : Optional.empty();
    }

    /** The outermost expressions under one field of this node, such as {@code left} or {@code arguments}. */
    public List<Expression> part(String field) {
        List<Expression> found = new ArrayList<>();
        collect(tree.path(field), found);
        return found;
    }

    public List<Expression> children() {
        List<Expression> found = new ArrayList<>();
        tree.forEach(field -> collect(field, found));
        return found;
    }

    /** This node and all below it. */
    public List<Expression> nodes() {
        List<Expression> nodes = new ArrayList<>(List.of(this));
        for (int i = 0; i < nodes.size(); i++) {
            nodes.addAll(nodes.get(i).children());
        }
        return nodes;
    }

    public boolean contains(Predicate<Expression> test) {
        return nodes().stream().anyMatch(test);
    }

    /** The operands of its outermost ANDs. */
    public List<Expression> conjuncts() {
        return type().equals("CONJUNCTION_AND")
                ? children().stream()
                        .flatMap(child -> child.conjuncts().stream())
                        .toList()
                : List.of(this);
    }

    /** A copy in which each outermost node that {@code rule} answers for is replaced. Aliases stay where they were. */
    public Expression replace(Function<Expression, Optional<Expression>> rule) {
        ObjectNode copy = tree.deepCopy();
        replaceIn(copy, rule);
        return new Expression(copy, trees);
    }

    /** A copy in which every unqualified column has the name that {@code names} gives it. */
    public Expression renameColumns(Function<String, String> names) {
        return replace(node -> node.column().map(name -> new Expression(trees.column(names.apply(name)), trees)));
    }

    /** Whether the two are written alike, but for spacing and the case of names. */
    public boolean isSameAs(Expression other) {
        return renameColumns(Sql::fold)
                .sql()
                .equals(other.renameColumns(Sql::fold).sql());
    }

    /** A copy in which each {@link #part} of a field is replaced. */
    Expression replaceUnder(String field, Function<Expression, Expression> rule) {
        ObjectNode copy = tree.deepCopy();
        replaceIn(copy.path(field), rule.andThen(Optional::of));
        return new Expression(copy, trees);
    }

    Expression withAlias(String alias) {
        return new Expression(tree.deepCopy().put("alias", alias), trees);
    }

    JsonNode field(String name) {
        return tree.path(name);
    }

    @Override
    public String toString() {
        return item();
    }

    private void replaceIn(JsonNode node, Function<Expression, Optional<Expression>> rule) {
        if (node instanceof ObjectNode object && object.has("class")) {
            Optional<Expression> replacement = rule.apply(new Expression(object, trees));
            if (replacement.isPresent()) {
                ObjectNode fresh = replacement.get().tree.deepCopy();
                fresh.put("alias", object.path("alias").asText());
                object.removeAll().setAll(fresh);
                return;
            }
        }
        node.forEach(child -> replaceIn(child, rule));
    }

    private void collect(JsonNode node, List<Expression> found) {
        if (node instanceof ObjectNode object && object.has("class")) {
            found.add(new Expression(object, trees));
        } else {
            node.forEach(child -> collect(child, found));
        }
    }

    static List<String> texts(JsonNode array) {
        List<String> texts = new ArrayList<>();
        array.forEach(text -> texts.add(text.asText()));
        return texts;
    }
}
