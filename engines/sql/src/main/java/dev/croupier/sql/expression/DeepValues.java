package dev.croupier.sql.expression;

import dev.croupier.duckdb.Nesting;
import dev.croupier.duckdb.Sql;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/** Holds JSON to the {@link Nesting} limit where DuckDB would walk it with none. Elsewhere depth costs nothing. */
final class DeepValues {
    /** The first overflows the stack. The second indents, and so makes gigabytes of a line of brackets. */
    private static final Set<String> OF_JSON = Set.of("json_contains", "json_pretty");

    /** These may cast an argument to VARIANT. */
    private static final Set<String> CASTING =
            Set.of("cast_to_type", "replace_type", "variant_group_array", "variant_group_object");

    private DeepValues() {}

    static boolean recursesIn(Expression node) {
        return OF_JSON.contains(node.function())
                || CASTING.contains(node.function())
                || (node.is("CAST")
                        && node.part("type_expr").stream().anyMatch(type -> type.contains(DeepValues::isVariant)));
    }

    /** The expression with a check before each node that needs one. {@code parse} reads SQL of our own. */
    static Expression guard(Expression expression, Function<String, Expression> parse) {
        return expression.replace(node -> recursesIn(node) ? Optional.of(guarded(node, parse)) : Optional.empty());
    }

    private static Expression guarded(Expression node, Function<String, Expression> parse) {
        UnaryOperator<String> check =
                sql -> Nesting.checked(OF_JSON.contains(node.function()) ? "CAST(" + sql + " AS JSON)" : sql);
        Expression checked = node.replaceUnder(
                node.is("CAST") ? "child" : "arguments",
                operand -> parse.apply(check.apply(guard(operand, parse).sql())));
        if (node.reference().isEmpty()) {
            return checked;
        }
        // In a.f(b), a is the first argument.
        List<String> arguments = new ArrayList<>(List.of(check.apply(Sql.path(node.reference()))));
        checked.part("arguments").forEach(argument -> arguments.add(argument.sql()));
        return parse.apply(node.function() + "(" + String.join(", ", arguments) + ")");
    }

    private static boolean isVariant(Expression type) {
        return Sql.fold(type.field("type_name").asText()).equals("variant");
    }
}
