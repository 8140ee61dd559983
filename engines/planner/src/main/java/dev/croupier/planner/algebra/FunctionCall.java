package dev.croupier.planner.algebra;

import dev.croupier.duckdb.Sql;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** A call of an aggregate or a window function. */
public record FunctionCall(
        String name, Mode mode, List<Expression> arguments, List<Ordering> orderings, Optional<Expression> filter) {
    /** Tells which keys of an aggregate are in a row's grouping set. */
    public static final String GROUPING = "grouping";

    /** What a call says beside its arguments. */
    public enum Mode {
        ALL,
        DISTINCT,
        IGNORE_NULLS,
        /** It gives its state and not its value, for another call to merge. */
        EXPORT_STATE
    }

    public static FunctionCall of(String name, Expression... arguments) {
        return new FunctionCall(name, Mode.ALL, List.of(arguments), List.of(), Optional.empty());
    }

    public FunctionCall with(Mode other, List<Expression> otherArguments) {
        return new FunctionCall(name, other, otherArguments, orderings, filter);
    }

    public FunctionCall orderedBy(List<Ordering> others) {
        return new FunctionCall(name, mode, arguments, others, filter);
    }

    /** The same call, over only those of its rows that meet a condition. */
    public FunctionCall where(Expression condition) {
        Expression both = filter.<Expression>map(own -> Operation.of(Operation.AND, "(? AND ?)", own, condition))
                .orElse(condition);
        return new FunctionCall(name, mode, arguments, orderings, Optional.of(both));
    }

    public List<Expression> expressions() {
        List<Expression> all = new ArrayList<>(arguments);
        all.addAll(Ordering.keys(orderings));
        filter.ifPresent(all::add);
        return all;
    }

    public String sql(Function<Attribute, String> names) {
        return name + "(" + (mode == Mode.DISTINCT ? "DISTINCT " : "")
                + Sql.list(arguments, argument -> argument.sql(names))
                + Ordering.clause(orderings, names)
                + (mode == Mode.IGNORE_NULLS ? " IGNORE NULLS)" : ")")
                + filter.map(condition -> " FILTER (WHERE " + condition.sql(names) + ")")
                        .orElse("")
                + (mode == Mode.EXPORT_STATE ? " EXPORT_STATE" : "");
    }
}
