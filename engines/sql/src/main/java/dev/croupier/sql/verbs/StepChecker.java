package dev.croupier.sql.verbs;

import dev.croupier.crd.Limits;
import dev.croupier.duckdb.Column;
import dev.croupier.duckdb.Schema;
import dev.croupier.duckdb.Session;
import dev.croupier.duckdb.Sql;
import dev.croupier.duckdb.SqlFailure;
import dev.croupier.failure.JobFailure;
import dev.croupier.sql.expression.Expression;
import dev.croupier.sql.expression.ExpressionParser;
import dev.croupier.sql.expression.Functions;
import dev.croupier.sql.expression.Ordering;
import dev.croupier.sql.expression.Projection;
import dev.croupier.sql.expression.Scope;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Checks one step's SQL by having DuckDB bind it over an input with no rows. */
public final class StepChecker {
    private static final Pattern VARIANT = Pattern.compile("\\bVARIANT($|[\\[,)])");

    private final Session session;
    private final ExpressionParser parser;
    private final Schema input;
    private final boolean sorted;

    /** Takes the step's input, and whether a sort has put that in order. */
    public StepChecker(Session session, ExpressionParser parser, Schema input, boolean sorted) {
        this.session = session;
        this.parser = parser.over(Scope.of(input)::hasColumn);
        this.input = input;
        this.sorted = sorted;
    }

    Schema input() {
        return input;
    }

    ExpressionParser parser() {
        return parser;
    }

    Schema describe(String query) {
        return session.describe(query);
    }

    /** The columns of a query, or none if DuckDB refuses it. */
    Optional<Schema> tryDescribe(String query) {
        try {
            return Optional.of(describe(query));
        } catch (SqlFailure refused) {
            return Optional.empty();
        }
    }

    /** A FROM clause over the empty input. */
    String from() {
        return " FROM " + empty(input);
    }

    static String empty(Schema schema) {
        return "(" + schema.emptyQuery() + ")";
    }

    String typeOf(Expression expression) {
        return asColumn(expression)
                .orElseGet(() -> describe("SELECT " + expression.sql() + from())
                        .columns()
                        .get(0))
                .type();
    }

    /** A select list that works row by row. */
    Projection rowWise(List<Expression> items, Scope scope, String from) {
        Projection projection = new Projection(items, scope, list -> describe("SELECT " + list + from));
        boolean calls = items.stream().anyMatch(item -> item.contains(node -> node.is("FUNCTION")));
        if (calls && aggregates(projection.sql(), from)) {
            throw JobFailure.invalidJob(
                    "an aggregate function would see only one task's rows here. Use an aggregate step.");
        }
        return projection;
    }

    /** Whether a valid select list has an aggregate, even inside a macro: if so, a bare column cannot stand beside it. */
    boolean aggregates(String list, String from) {
        String probe = Schema.RESERVED_PREFIX + "probe";
        return tryDescribe(
                        "SELECT " + list + ", " + probe + from + " CROSS JOIN (SELECT NULL::INTEGER AS " + probe + ")")
                .isEmpty();
    }

    /** Expressions by which rows are assigned to partitions. */
    List<Expression> keys(@Nullable List<String> texts) {
        List<Expression> keys = each(texts, parser::value);
        keys.forEach(this::checkKey);
        keys.forEach(key -> checkHashable(key, typeOf(key)));
        return keys;
    }

    /** Equal variants hash differently if they were made from different types. */
    static void checkHashable(Expression key, String type) {
        if (VARIANT.matcher(type).find()) {
            throw JobFailure.invalidJob(
                    "`" + key + "` holds a VARIANT, which cannot be a key. Cast it to another type.");
        }
    }

    List<Ordering> orderings(@Nullable List<String> texts) {
        List<Ordering> orderings = each(texts, parser::ordering);
        orderings.forEach(ordering -> checkKey(ordering.key()));
        return orderings;
    }

    /** A shuffle does not keep the order of a sort before it, though one DuckDB process would seem to. */
    void refuseRelianceOnSort(boolean relies, String advice) {
        if (sorted && relies) {
            throw JobFailure.invalidJob("the order of the sort before this step does not reach it. " + advice);
        }
    }

    static <T> List<T> each(@Nullable List<String> texts, Function<String, T> parse) {
        if (texts == null) {
            return List.of();
        }
        return texts.stream()
                .map(text -> parse.apply(required(text, "an item of a list")))
                .toList();
    }

    static String required(@Nullable String text, String field) {
        if (text == null || text.isBlank()) {
            throw JobFailure.invalidJob(field + " is empty.");
        }
        return text;
    }

    static <T> List<T> atLeastOne(List<T> items, String field) {
        if (items.isEmpty()) {
            throw JobFailure.invalidJob(field + " needs at least one item.");
        }
        return items;
    }

    static @Nullable Integer partitions(@Nullable Integer asked) {
        if (asked != null && (asked < 1 || asked > Limits.MAX_PARTITIONS)) {
            throw JobFailure.invalidJob(
                    "partitions is " + asked + ", but must be from 1 to " + Limits.MAX_PARTITIONS + ".");
        }
        return asked;
    }

    static String orderBy(List<Ordering> orderings) {
        return orderings.isEmpty() ? "" : " ORDER BY " + Sql.list(orderings, Ordering::sql);
    }

    static String partitionBy(List<Expression> keys) {
        return keys.isEmpty() ? "" : "PARTITION BY " + Sql.list(keys, Expression::sql);
    }

    private void checkKey(Expression key) {
        if (key.is("CONSTANT") || key.is("POSITIONAL_REFERENCE")) {
            throw JobFailure.invalidJob("`" + key + "` is a constant or a position. Name the column instead.");
        }
        if (Functions.isVolatile(key)) {
            throw JobFailure.invalidJob(
                    "`" + key + "` has another value each time. Make it a column in a select step first.");
        }
        if (asColumn(key).isEmpty()) {
            rowWise(List.of(key), Scope.of(input), from());
        }
    }

    private Optional<Column> asColumn(Expression expression) {
        return expression.column().flatMap(input::find);
    }
}
