package dev.croupier.planner.bind;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.croupier.duckdb.Column;
import dev.croupier.duckdb.Database;
import dev.croupier.duckdb.Schema;
import dev.croupier.duckdb.Session;
import dev.croupier.duckdb.Sql;
import dev.croupier.duckdb.SqlFailure;
import dev.croupier.planner.algebra.Attribute;
import dev.croupier.planner.algebra.Expression;
import dev.croupier.planner.algebra.Operation;
import dev.croupier.planner.algebra.Origin;
import dev.croupier.planner.algebra.PlanBuilder;
import dev.croupier.planner.algebra.ProjectNode;
import dev.croupier.planner.algebra.Relation;
import dev.croupier.planner.algebra.Renaming;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Binds queries in a DuckDB of its own, whose tables have no rows and which can reach no file. So names, types and
 * functions mean what they do to DuckDB, and no user's text gets to a task but as SQL that DuckDB wrote.
 */
public final class QueryBinder implements AutoCloseable {
    private static final long MEMORY = 256 << 20;

    /**
     * Only optimizers that need no statistics, and whose plans can be exported. A PIVOT becomes filtered aggregates,
     * which maps can combine.
     */
    private static final String SETTINGS = """
            SET VARIABLE others = (SELECT string_agg(name) FROM duckdb_optimizers() WHERE name NOT IN (
                'expression_rewriter', 'filter_pullup', 'filter_pushdown', 'cte_filter_pusher', 'unused_columns',
                'cte_inlining', 'outer_join_simplification', 'common_aggregate', 'duplicate_groups'));
            SET disabled_optimizers = getvariable('others');
            SET GLOBAL pivot_filter_threshold = 1000;
            SET GLOBAL errors_as_json = true;
            """;

    private final Database database;
    private final Session session;
    private final SyntaxTrees trees;
    private final Templates templates;
    private final PlanBuilder builder;
    private final Instant now;
    private final Map<String, Relation> tables = new HashMap<>();
    private boolean hasClock;
    private boolean hasMasks;

    /** Takes the instant that {@code now()} means, and a folder in which it may make one of its own. */
    public QueryBinder(PlanBuilder builder, Instant now, Path scratch) {
        this.builder = builder;
        this.now = now;
        database = new Database(MEMORY, scratch.resolve("binder"), List.of(), SETTINGS);
        session = database.connect();
        trees = new SyntaxTrees(session);
        templates = new Templates(trees);
    }

    public SyntaxTrees trees() {
        return trees;
    }

    /** From now on the name stands for a CTE of the builder, whatever it stood for. */
    public void declare(String name, Relation cte) {
        Relation before = tables.put(Sql.fold(name), cte);
        if (before == null || !before.schema().equals(cte.schema())) {
            execute("CREATE OR REPLACE TABLE " + Sql.identifier(name) + " ("
                    + Sql.list(cte.schema().columns(), column -> column.identifier() + " " + column.type()) + ")");
        }
    }

    /** From now on the name stands for nothing. */
    public void forget(String name) {
        if (tables.remove(Sql.fold(name)) != null) {
            execute("DROP TABLE " + Sql.identifier(name));
        }
    }

    /** Runs a statement that defines a macro or a type. Like all methods here, it throws {@link QueryError}. */
    public void define(String statement) {
        pinClockFor(statement);
        execute(statement);
        if (LargeConstants.mentionedBy(statement)) {
            maskLargeConstants();
        }
    }

    /** The columns of one query. */
    public Schema describe(String query) {
        pinClockFor(query);
        try {
            return session.describe(query);
        } catch (SqlFailure failure) {
            throw QueryError.of(failure, "DESCRIBE ", query);
        }
    }

    /** The plan of a text that is known to be one query, and to have these columns. */
    public Relation bind(String query, Schema columns, Origin origin) {
        String prefix = "EXPLAIN (SQL) ";
        try {
            if (LargeConstants.mentionedBy(query) && trees.parse(query).stream().anyMatch(LargeConstants::madeBy)) {
                maskLargeConstants();
            }
            String exported =
                    session.query(prefix + query, row -> row.getString(2)).get(0);
            ObjectNode tree = trees.parseWithoutLocations(exported);
            if (hasMasks) {
                LargeConstants.unmask(tree);
            }
            Allowed.check(tree, query);
            ExportedQuery.Rows rows =
                    new ExportedQuery(new Binding(builder, origin, session, trees, templates)).read(tree, tables);
            return typed(rows, columns, origin);
        } catch (SqlFailure failure) {
            throw QueryError.of(failure, prefix, query);
        }
    }

    @Override
    public void close() {
        session.close();
        database.close();
    }

    /** The export of a query may be of a type that only behaves alike, such as text for JSON. */
    private Relation typed(ExportedQuery.Rows rows, Schema columns, Origin origin) {
        Map<Attribute, Expression> casts = new LinkedHashMap<>();
        Map<Attribute, Attribute> named = new HashMap<>();
        List<Attribute> attributes = new ArrayList<>();
        for (Column column : columns.columns()) {
            Attribute attribute = rows.columns().get(attributes.size());
            if (attribute.type().equals(column.type())) {
                named.putIfAbsent(attribute, new Attribute(attribute.id(), column.name(), column.type()));
            } else {
                Expression cast = Operation.cast(attribute, column.type());
                attribute = builder.attribute(column.name(), column.type());
                casts.put(attribute, cast);
            }
            attributes.add(attribute);
        }
        Renaming names = new Renaming(attribute -> named.getOrDefault(attribute, attribute));
        return new Relation(
                ProjectNode.of(origin, rows.node(), casts).renamed(names),
                attributes.stream().map(names::attribute).toList(),
                columns.names());
    }

    private void maskLargeConstants() {
        if (!hasMasks) {
            hasMasks = true;
            execute(LargeConstants.macros());
        }
    }

    /** Only once it is needed, since that takes as long as binding a query. */
    private void pinClockFor(String sql) {
        if (!hasClock && JobClock.mayBeReadBy(sql)) {
            hasClock = true;
            execute(JobClock.macros(now));
        }
    }

    private void execute(String statement) {
        try {
            session.execute(statement);
        } catch (SqlFailure failure) {
            throw QueryError.of(failure, "", statement);
        }
    }
}
