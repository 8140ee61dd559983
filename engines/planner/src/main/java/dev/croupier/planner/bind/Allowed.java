package dev.croupier.planner.bind;

import com.fasterxml.jackson.databind.JsonNode;
import dev.croupier.duckdb.Sql;
import dev.croupier.failure.JobFailure;
import dev.croupier.planner.algebra.Functions;
import java.util.TreeSet;

/** Refuses an exported plan that holds what tasks could not run, or could not agree on. Its macros are expanded by now. */
final class Allowed {
    static final String INSTEAD =
            "Files are read as a path in single quotes or as one of spec.tables, and the table functions are "
                    + String.join(", ", new TreeSet<>(Functions.GENERATORS)) + ".";

    private Allowed() {}

    static void check(JsonNode exported, String query) {
        boolean collates = false;
        boolean comparesRows = false;
        for (JsonNode node : SyntaxTrees.all(exported, any -> any.has("type"))) {
            String function = node.path("function_name").asText();
            if (SyntaxTrees.is(node, "TABLE_FUNCTION")) {
                checkGenerator(node.path("function").path("function_name").asText());
            } else if (Functions.PER_CONNECTION.contains(function) || JobClock.FUNCTIONS.containsKey(function)) {
                throw JobFailure.invalidJob(function + "() would give a different answer in each task.");
            } else if (node.path("export_state").asBoolean()) {
                throw JobFailure.invalidJob("EXPORT_STATE cannot be used in a job.");
            } else if (node.path("column_names").path(1).asText().equals(ExportedQuery.ROW_ID)
                    && Sql.fold(query).contains(ExportedQuery.ROW_ID)) {
                throw JobFailure.invalidJob("a job's tables have no rowid. Number the rows with row_number() OVER ().");
            }
            collates |= SyntaxTrees.is(node, "COLLATE") && !ExportedExpressions.isBinaryCollation(node);
            comparesRows |= node.path("setop_type").asText().matches("EXCEPT|INTERSECT");
        }
        if (collates && comparesRows) {
            throw JobFailure.invalidJob("COLLATE cannot be used in a query with EXCEPT or INTERSECT. Use lower(x),"
                    + " strip_accents(x) or icu_sort_key(x, 'de'), or split the query into two steps.");
        }
    }

    private static void checkGenerator(String function) {
        if (!Functions.GENERATORS.contains(function)) {
            throw JobFailure.invalidJob("the table function " + function + " cannot be used in a job. " + INSTEAD);
        }
    }
}
