package dev.croupier.table.expression;

import dev.croupier.table.sql.Nesting;
import dev.croupier.table.sql.Sql;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/** Holds JSON to the {@link Nesting} limit where DuckDB would walk it with none. Elsewhere depth costs nothing. */
final class DeepValues {
    /** The first overflows the stack. The second indents, and so makes gigabytes of a line of brackets. */
    private static final Set<String> FUNCTIONS = Set.of("json_contains", "json_pretty");

    private DeepValues() {}

    static boolean recursesIn(Expression node) {
        return FUNCTIONS.contains(node.function())
                || (node.is("CAST")
                        && node.part("type_expr").stream().anyMatch(type -> type.contains(DeepValues::isVariant)));
    }

    /** The expression with a check before each node that needs one. {@code parse} reads SQL of our own. */
    static Expression guard(Expression expression, Function<String, Expression> parse) {
        return expression.replace(node -> recursesIn(node) ? Optional.of(guarded(node, parse)) : Optional.empty());
    }

    private static Expression guarded(Expression node, Function<String, Expression> parse) {
        if (node.is("CAST")) {
            String operand = guard(node.part("child").get(0), parse).sql();
            return node.with("child", parse.apply(Nesting.checked(operand)));
        }
        List<String> arguments = new ArrayList<>();
        if (!node.reference().isEmpty()) {
            arguments.add(Sql.path(node.reference()));
        }
        node.part("arguments")
                .forEach(argument -> arguments.add(guard(argument, parse).sql()));
        return parse.apply(node.function() + "("
                + Sql.list(arguments, argument -> Nesting.checked("CAST(" + argument + " AS JSON)")) + ")");
    }

    private static boolean isVariant(Expression type) {
        return Sql.fold(type.field("type_name").asText()).equals("variant");
    }
}
