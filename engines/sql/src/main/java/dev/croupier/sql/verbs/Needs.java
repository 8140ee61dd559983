package dev.croupier.sql.verbs;

import dev.croupier.duckdb.Schema;
import dev.croupier.sql.expression.Expression;
import dev.croupier.sql.expression.Ordering;
import dev.croupier.sql.expression.Scope;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Sums for {@link Verb#needs} and {@link Verb#filterColumn} that several verbs share. */
final class Needs {
    private Needs() {}

    /** The {@code needed} columns, and those that the expressions read. */
    static Set<String> plus(Set<String> needed, Schema input, Collection<Expression> expressions) {
        Set<String> all = new HashSet<>(needed);
        all.addAll(of(0, Scope.of(input).reads(expressions)));
        return all;
    }

    static Set<String> of(int input, Set<Scope.Origin> origins) {
        return origins.stream()
                .filter(origin -> origin.input() == input)
                .map(Scope.Origin::column)
                .collect(Collectors.toSet());
    }

    static List<Expression> keysAnd(List<Expression> keys, List<Ordering> orderings) {
        return Stream.concat(keys.stream(), orderings.stream().map(Ordering::key))
                .toList();
    }

    /** The column, if it is one of the keys: a filter on it keeps or drops whole groups. */
    static Optional<String> ifKey(String column, Schema input, List<Expression> keys) {
        Scope scope = Scope.of(input);
        return keys.stream()
                .flatMap(key -> scope.column(key).stream())
                .map(Scope.Origin::column)
                .filter(column::equals)
                .findFirst();
    }
}
