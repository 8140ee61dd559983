package dev.croupier.sql.expression;

import com.fasterxml.jackson.databind.JsonNode;
import dev.croupier.duckdb.Column;
import dev.croupier.duckdb.Schema;
import dev.croupier.duckdb.Sql;
import dev.croupier.sql.expression.Scope.Origin;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;

/** A select list, and where each of its columns comes from. */
public final class Projection {
    private final List<Expression> items;
    private final Scope scope;
    private final Schema schema;
    private final Map<String, Set<Origin>> reads = new HashMap<>();
    private final Map<String, Origin> copies = new HashMap<>();

    /** Read whatever is selected: an unnest decides the number of rows, and error() must still be raised. */
    private final Set<Origin> alwaysRead = new HashSet<>();

    /** Takes {@code describe}, which gives the columns of a select list over the scope. */
    public Projection(List<Expression> items, Scope scope, Function<String, Schema> describe) {
        this.items = items;
        this.scope = scope;
        this.schema = describe.apply(sql());
        int start = 0;
        for (int i = 0; i < items.size(); i++) {
            Expression item = items.get(i);
            boolean expands = Functions.unnests(item) || item.contains(node -> node.is("STAR"));
            int end = i == items.size() - 1
                    ? schema.columns().size()
                    : expands ? width(items.subList(0, i + 1), describe) : start + 1;
            schema.columns().subList(start, end).forEach(column -> trace(item, column));
            start = end;
        }
    }

    public String sql() {
        return Sql.list(items, Expression::item);
    }

    public Schema schema() {
        return schema;
    }

    public boolean isVolatile() {
        return items.stream().anyMatch(Functions::isVolatile);
    }

    public boolean unnests() {
        return items.stream().anyMatch(Functions::unnests);
    }

    /** The input columns that it takes to compute the given output columns. */
    public Set<Origin> reads(Set<String> columns) {
        Set<Origin> all = new HashSet<>(alwaysRead);
        columns.forEach(column -> all.addAll(reads.getOrDefault(Sql.fold(column), Set.of())));
        return all;
    }

    /** The input column of which this output column is an unchanged copy. */
    public Optional<Origin> copied(String column) {
        return Optional.ofNullable(copies.get(Sql.fold(column)));
    }

    /** The output columns that are unchanged copies of an input column. */
    public Set<String> copiesOf(Origin origin) {
        return schema.names().stream()
                .filter(name -> origin.equals(copies.get(Sql.fold(name))))
                .collect(Collectors.toSet());
    }

    /** With one more item, since a star may leave no column at all, and DuckDB refuses an empty list. */
    private static int width(List<Expression> items, Function<String, Schema> describe) {
        return describe.apply(Sql.list(items, Expression::item) + ", NULL")
                        .columns()
                        .size()
                - 1;
    }

    private void trace(Expression item, Column column) {
        if (!item.is("STAR")
                || item.field("columns").asBoolean()
                || !item.part("expr").isEmpty()) {
            traceExpression(item, column);
            return;
        }
        String name = Sql.fold(column.name());
        if (!item.field("rename_list").isEmpty()) {
            reads.put(name, scope.all());
            return;
        }
        List<Expression> replacements = item.part("replace_list");
        for (int i = 0; i < replacements.size(); i++) {
            JsonNode replaced = item.field("replace_list").path(i).path("key");
            if (Sql.fold(replaced.asText()).equals(name)) {
                traceExpression(replacements.get(i), column);
                return;
            }
        }
        String relation = item.field("relation_name").asText();
        int side = scope.side(relation);
        if (!relation.isEmpty() && side < 0) {
            reads.put(name, Set.copyOf(scope.named(relation))); // The fields of a struct.
            return;
        }
        List<Origin> origins =
                side < 0 ? scope.named(name) : scope.find(side, name).stream().toList();
        reads.put(name, origins.isEmpty() ? scope.all() : Set.copyOf(origins));
        if (origins.size() == 1) {
            noteCopy(column, origins.get(0));
        } else if (side < 0 && item.field("qualified_exclude_list").isEmpty()) {
            scope.meaning(name).ifPresent(origin -> noteCopy(column, origin));
        }
    }

    private void traceExpression(Expression expression, Column column) {
        Set<Origin> origins = scope.reads(List.of(expression));
        for (Expression node : expression.nodes()) {
            if (!node.reference().isEmpty() && !scope.hasColumn(node.reference().get(0))) {
                // An item may use the alias of an earlier one, also as alias.name.
                node.reference().forEach(name -> origins.addAll(reads.getOrDefault(Sql.fold(name), Set.of())));
            }
        }
        reads.put(Sql.fold(column.name()), origins);
        if (Functions.unnests(expression) || Functions.isVolatile(expression)) {
            alwaysRead.addAll(origins);
        }
        scope.column(expression).ifPresent(origin -> noteCopy(column, origin));
    }

    private void noteCopy(Column column, Origin origin) {
        if (scope.type(origin).equals(column.type())) {
            copies.put(Sql.fold(column.name()), origin);
        }
    }
}
