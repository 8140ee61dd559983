package dev.croupier.sql.expression;

import dev.croupier.duckdb.Column;
import dev.croupier.duckdb.Schema;
import dev.croupier.duckdb.Sql;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * The inputs that a step's expressions can name.
 *
 * @param usingKeys for a join's USING keys, by folded name, the input whose column the bare name stands for
 */
public record Scope(List<Side> sides, Map<String, Integer> usingKeys) {
    /** One input, and the name that qualifies its columns. */
    public record Side(String alias, Schema schema) {}

    /** A column of the step's input number {@code input}, spelt as its schema does. */
    public record Origin(int input, String column) {}

    /** The alias of an input that the user cannot name. */
    public static final String UNNAMED = Schema.RESERVED_PREFIX + "input";

    public static Scope of(Schema input) {
        return new Scope(List.of(new Side(UNNAMED, input)), Map.of());
    }

    public boolean hasColumn(String name) {
        return !named(name).isEmpty();
    }

    /** The columns that the expressions may read. It errs only towards more. */
    public Set<Origin> reads(Collection<Expression> expressions) {
        Set<Origin> reads = new HashSet<>();
        for (Expression expression : expressions) {
            for (Expression node : expression.nodes()) {
                if (node.is("STAR") || node.is("POSITIONAL_REFERENCE")) {
                    return all();
                }
                List<String> reference = node.reference();
                if (reference.isEmpty()) {
                    continue;
                }
                Optional<Origin> qualified = qualified(reference);
                if (qualified.isEmpty() && side(reference.get(0)) >= 0 && !hasColumn(reference.get(0))) {
                    return all(); // A side's name alone is its whole row.
                }
                qualified.ifPresent(reads::add);
                reads.addAll(named(reference.get(0)));
            }
        }
        return reads;
    }

    /** The column that the expression is, if it is nothing more. */
    public Optional<Origin> column(Expression expression) {
        List<String> reference = expression.is("COLUMN_REF") ? expression.reference() : List.of();
        if (reference.size() == 2) {
            return qualified(reference);
        }
        return reference.size() == 1 ? meaning(reference.get(0)) : Optional.empty();
    }

    /** The one column that a bare name stands for. */
    Optional<Origin> meaning(String name) {
        List<Origin> origins = named(name);
        return origins.size() == 1
                ? Optional.of(origins.get(0))
                : Optional.ofNullable(usingKeys.get(Sql.fold(name))).flatMap(input -> find(input, name));
    }

    public Set<Origin> all() {
        Set<Origin> all = new HashSet<>();
        for (int input = 0; input < sides.size(); input++) {
            for (Column column : sides.get(input).schema().columns()) {
                all.add(new Origin(input, column.name()));
            }
        }
        return all;
    }

    /** The column of this name in each input that has one. */
    public List<Origin> named(String name) {
        List<Origin> origins = new ArrayList<>();
        for (int input = 0; input < sides.size(); input++) {
            find(input, name).ifPresent(origins::add);
        }
        return origins;
    }

    public String type(Origin origin) {
        return sides.get(origin.input())
                .schema()
                .find(origin.column())
                .orElseThrow()
                .type();
    }

    /** The input of this alias, or -1. */
    int side(String alias) {
        return sides.stream().map(side -> Sql.fold(side.alias())).toList().indexOf(Sql.fold(alias));
    }

    Optional<Origin> find(int input, String name) {
        return sides.get(input).schema().find(name).map(column -> new Origin(input, column.name()));
    }

    private Optional<Origin> qualified(List<String> reference) {
        int input = side(reference.get(0));
        return input >= 0 && reference.size() > 1 ? find(input, reference.get(1)) : Optional.empty();
    }
}
