package dev.croupier.planner.bind;

import dev.croupier.duckdb.Column;
import dev.croupier.duckdb.Session;
import dev.croupier.duckdb.Sql;
import dev.croupier.failure.JobFailure;
import dev.croupier.planner.algebra.Attribute;
import dev.croupier.planner.algebra.Expression;
import dev.croupier.planner.algebra.Origin;
import dev.croupier.planner.algebra.PlanBuilder;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.IntFunction;

/** What all parts of one query are read with. */
record Binding(PlanBuilder builder, Origin origin, Session session, SyntaxTrees trees, Templates templates) {
    static String name(Attribute attribute) {
        return "\"#" + attribute.id() + "\"";
    }

    /** A FROM item that has these attributes, each by its {@link #name}, and no rows. */
    static String empty(Collection<Attribute> attributes) {
        return attributes.isEmpty()
                ? "(SELECT NULL)"
                : "(SELECT " + Sql.list(attributes, each -> "CAST(NULL AS " + each.type() + ") AS " + name(each))
                        + " WHERE false)";
    }

    /** A new attribute for each column of a query. */
    List<Attribute> describe(String query, IntFunction<String> names) {
        List<Attribute> attributes = new ArrayList<>();
        for (Column column : session.describe(query).columns()) {
            attributes.add(builder.attribute(names.apply(attributes.size()), column.type()));
        }
        return attributes;
    }

    /** A new attribute for each value, given how to print it, what to call it and what it reads. */
    <T> Map<Attribute, T> attributesFor(
            List<T> values, Function<T, String> sql, Function<T, String> name, Function<T, List<Expression>> operands) {
        Map<Attribute, T> assigned = new LinkedHashMap<>();
        if (!values.isEmpty()) {
            Set<Attribute> read = Expression.references(
                    values.stream().flatMap(operands.andThen(List::stream)).toList());
            describe("SELECT " + Sql.list(values, sql) + " FROM " + empty(read), index -> name.apply(values.get(index)))
                    .forEach(attribute -> assigned.put(attribute, values.get(assigned.size())));
        }
        return assigned;
    }

    static JobFailure unknown(String what) {
        return JobFailure.invalidJob(
                "DuckDB plans it with " + what + ", which cannot be distributed. Write it another way.");
    }
}
