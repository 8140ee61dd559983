package dev.croupier.sql.query;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.croupier.crd.FileFormat;
import dev.croupier.duckdb.Schema;
import dev.croupier.duckdb.Sql;
import dev.croupier.failure.JobFailure;
import dev.croupier.planner.algebra.Functions;
import dev.croupier.planner.algebra.Origin;
import dev.croupier.planner.algebra.Relation;
import dev.croupier.planner.bind.QueryBinder;
import dev.croupier.planner.bind.QueryError;
import dev.croupier.planner.bind.SyntaxTrees;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Binds the text of a {@code sql} step: any number of macros, and then one query. */
public final class SqlStep {
    /** With just a path, each is that quoted path in its format. */
    private static final Map<String, FileFormat> READERS = Map.of(
            "read_parquet",
            FileFormat.PARQUET,
            "parquet_scan",
            FileFormat.PARQUET,
            "read_csv",
            FileFormat.CSV,
            "read_csv_auto",
            FileFormat.CSV,
            "read_json",
            FileFormat.JSON,
            "read_json_auto",
            FileFormat.JSON,
            "read_ndjson",
            FileFormat.JSON,
            "read_ndjson_auto",
            FileFormat.JSON,
            "delta_scan",
            FileFormat.DELTA,
            "iceberg_scan",
            FileFormat.ICEBERG);

    private static final String ONE_QUERY = "a sql step is one query, after any CREATE MACRO statements.";

    private final Catalog catalog;
    private final QueryBinder binder;
    private final Map<String, String> parameters;
    private final Origin origin;
    private final Function<Relation, List<String>> collector;

    /** Takes {@code collector}, which runs a query of one column of text, as a PIVOT needs for its values. */
    public SqlStep(
            Catalog catalog,
            Map<String, String> parameters,
            Origin origin,
            Function<Relation, List<String>> collector) {
        this.catalog = catalog;
        this.binder = catalog.binder();
        this.parameters = parameters;
        this.origin = origin;
        this.collector = collector;
    }

    public Relation bind(String sql) {
        List<List<Token>> statements = Token.statements(Token.of(sql));
        if (statements.isEmpty()) {
            throw JobFailure.invalidJob("it is empty.");
        }
        List<Token> query = statements.get(statements.size() - 1);
        for (List<Token> statement : statements.subList(0, statements.size() - 1)) {
            if (!isMacro(statement)) {
                Token culprit = Token.at(statement, 0).is("select", "with", "from") ? query.get(0) : statement.get(0);
                throw new EditedText(sql, statement).failure(culprit.start(), ONE_QUERY);
            }
            define(edit(sql, statement), statement);
        }
        EditedText text = edit(sql, query);
        try {
            return query(sql, text, query);
        } catch (QueryError error) {
            throw error.position().isEmpty()
                            && String.valueOf(error.getMessage()).startsWith("Only SELECT")
                    ? text.failure(
                            query.get(0).start(),
                            ONE_QUERY
                                    + (query.get(0).is("explain") || isMacro(query)
                                            ? ""
                                            : " To store its rows, follow it with a write step."))
                    : text.failure(error);
        }
    }

    /** The paths that a text reads, in quotes or through one of DuckDB's readers. */
    public static List<String> paths(String sql) {
        List<Token> tokens = Token.of(sql);
        Stream<Token> read = IntStream.range(0, tokens.size())
                .filter(i -> READERS.containsKey(Sql.fold(tokens.get(i).text())))
                .mapToObj(i -> Token.at(tokens, i + 2));
        return Stream.concat(Token.quotedTables(tokens).stream(), read)
                .flatMap(token -> token.string().stream())
                .toList();
    }

    private static boolean isMacro(List<Token> statement) {
        return statement.get(0).is("create")
                && statement.stream()
                        .skip(1)
                        .dropWhile(word -> word.is("or", "replace", "temp", "temporary"))
                        .limit(1)
                        .anyMatch(word -> word.is("macro", "function"));
    }

    /** DuckDB gives no tree of a macro, so its quoted paths go by the words around them. It may hide any function. */
    private void define(EditedText text, List<Token> macro) {
        if (!macro.get(1).is("or")) {
            text.insert(macro.get(0).end(), " OR REPLACE");
        }
        for (Token path : Token.quotedTables(macro)) {
            text.replace(
                    path.start(),
                    path.end(),
                    Sql.identifier(catalog.nameOfPath(path.string().orElseThrow(), null)));
        }
        try {
            catalog.resolving(() -> {
                binder.define(text.edited());
                return text;
            });
        } catch (QueryError error) {
            throw text.failure(error);
        }
    }

    /** Makes parameters constants and DuckDB's readers tables, and refuses what no task could agree on. */
    private EditedText edit(String sql, List<Token> tokens) {
        EditedText text = new EditedText(sql, tokens);
        for (int i = 0; i < tokens.size(); i++) {
            Token token = tokens.get(i);
            String called = Token.at(tokens, i + 1).is("(") ? Sql.fold(token.text()) : "";
            if (token.parameter().isPresent()) {
                text.replace(token.start(), token.end(), Sql.literal(value(token, text)));
            } else if (token.is("$") && Token.at(tokens, i + 1).is("{")) {
                throw text.failure(token.start(), ExpressionParser.NOT_FOR_SQL);
            } else if (Functions.PER_CONNECTION.contains(called) && !isDefinition(tokens, i)) {
                throw text.failure(token.start(), called + "() would give a different answer in each task.");
            } else if (READERS.containsKey(called)) {
                Optional<String> path = Token.at(tokens, i + 2).string();
                if (path.isEmpty() || !Token.at(tokens, i + 3).is(")")) {
                    throw text.failure(
                            token.start(),
                            called
                                    + " takes just one quoted path here. For options or several paths, add a table to spec.tables of a job file.");
                }
                text.replace(
                        token.start(),
                        tokens.get(i + 3).end(),
                        Sql.identifier(catalog.nameOfPath(path.get(), READERS.get(called))));
            }
        }
        return text;
    }

    /** Whether a name before a bracket is that of a CTE or an alias, such as {@code stats(n, total)}. */
    private static boolean isDefinition(List<Token> tokens, int name) {
        int close = name;
        while (close < tokens.size() && !tokens.get(close).is(")")) {
            close++;
        }
        return Token.at(tokens, name - 1).is("as", ")")
                || (Token.at(tokens, close + 1).is("as")
                        && Token.at(tokens, close + 2).is("(", "materialized", "not"));
    }

    private String value(Token parameter, EditedText text) {
        String value = parameters.get(parameter.parameter().orElseThrow());
        if (value == null) {
            throw text.failure(
                    parameter.start(),
                    "the parameter " + parameter.text()
                            + " is not declared. Add it to spec.parameters, or give it with --param.");
        }
        return value;
    }

    private Relation query(String sql, EditedText text, List<Token> tokens) {
        List<Pivots.Open> pivots = Pivots.close(sql, text, tokens, origin.step());
        String parsed = text.edited();
        List<ObjectNode> trees = binder.trees().parse(parsed);
        if (trees.size() != 1
                || !SyntaxTrees.all(
                                trees.get(0), node -> node.path("type").asText().endsWith("_QUERY_NODE"))
                        .isEmpty()) {
            throw text.failure(tokens.get(0).start(), ONE_QUERY);
        }
        declareTables(trees.get(0), parsed, text, tokens);
        for (Pivots.Open pivot : pivots) {
            String values = Pivots.valuesQuery(pivot, trees.get(0), binder.trees());
            binder.define(Pivots.definition(pivot, collector.apply(bind(values))));
        }
        Schema columns = catalog.resolving(() -> binder.describe(text.edited()));
        return withDistinctNames(binder.bind(text.edited(), columns, origin));
    }

    /** Opens what the query names. Whatever this misses is opened when DuckDB asks for it. */
    private void declareTables(JsonNode tree, String parsed, EditedText text, List<Token> tokens) {
        Set<String> ctes = new HashSet<>();
        for (JsonNode cte : SyntaxTrees.all(tree, node -> node.path("value").has("query_node"))) {
            String name = Sql.fold(cte.path("key").asText());
            ctes.add(name);
            // Inside its own definition the name is a table's, and DuckDB would not say that it lacks one.
            if (!SyntaxTrees.all(
                            cte,
                            node -> Sql.fold(node.path("table_name").asText()).equals(name))
                    .isEmpty()) {
                catalog.declare(name);
            }
        }
        Map<Integer, Token> byStart = tokens.stream().collect(Collectors.toMap(Token::start, token -> token));
        Map<List<Token>, String> replacements = new LinkedHashMap<>();
        for (JsonNode table : SyntaxTrees.all(tree, node -> SyntaxTrees.is(node, "BASE_TABLE"))) {
            String name = table.path("table_name").asText();
            // The table of a DESCRIBE or a SUMMARIZE has no location.
            Token token = table.path("query_location").canConvertToInt()
                    ? byStart.get(text.original(SyntaxTrees.index(
                            parsed, table.path("query_location").asInt())))
                    : tokens.stream()
                            .filter(each -> each.string()
                                    .equals(Optional.of(table.path("table_name").asText())))
                            .findFirst()
                            .orElse(null);
            List<Token> dotted = token == null ? List.of() : Token.dotted(tokens, tokens.indexOf(token));
            Optional<String> inCatalog =
                    catalog.nameOfTable(dotted.stream().map(Token::name).toList());
            boolean hasAlias = !table.path("alias").asText().isEmpty();
            if (inCatalog.isPresent()) {
                replacements.put(
                        dotted, Sql.identifier(inCatalog.get()) + (hasAlias ? "" : " AS " + Sql.identifier(name)));
                name = inCatalog.get();
            } else if (ctes.contains(Sql.fold(name))) {
                continue;
            } else if (token != null
                    && (token.string().isPresent()
                            || (name.contains("/") && token.text().startsWith("\"")))) {
                String alias = hasAlias ? "" : " AS " + Sql.identifier(stem(name));
                name = catalog.nameOfPath(name, null);
                replacements.put(List.of(token), Sql.identifier(name) + alias);
            }
            catalog.declare(name);
        }
        replacements.forEach((words, replacement) ->
                text.replace(words.get(0).start(), words.get(words.size() - 1).end(), replacement));
    }

    /** What DuckDB calls a file that has no alias: its name, up to the first dot. */
    private static String stem(String path) {
        String name = path.replaceFirst("/+$", "").replaceFirst("(?s).*/", "").replaceFirst("(?s)\\..*", "");
        return name.isEmpty() || name.contains("*") ? path : name;
    }

    /** A second column of one name gets a number, as it does when DuckDB stores a result. */
    private static Relation withDistinctNames(Relation rows) {
        Set<String> taken = new HashSet<>();
        List<String> names = new ArrayList<>();
        for (String name : rows.names()) {
            String distinct = name;
            for (int number = 1; !taken.add(Sql.fold(distinct)); number++) {
                distinct = name + "_" + number;
            }
            names.add(distinct);
        }
        return new Relation(rows.node(), rows.attributes(), names);
    }
}
