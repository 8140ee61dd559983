package dev.croupier.sql.verbs;

import static java.util.Objects.requireNonNullElse;

import dev.croupier.crd.AssertStep;
import dev.croupier.duckdb.Sql;
import dev.croupier.failure.JobFailure;
import dev.croupier.sql.query.ExpressionParser;
import java.util.ArrayList;
import java.util.List;

/** The verb {@code assert}: a query for the offending rows of each of its claims. */
public record AssertVerb(StepQueries queries, AssertStep step) {
    private static final int ROWS_SHOWN = 5;
    private static final String FROM = " FROM " + StepQueries.INPUT;

    public List<End> checks() {
        List<End> checks = new ArrayList<>();
        String that = step.that();
        if (that != null) {
            String condition = queries.parser()
                    .condition(StepQueries.required(that, "that"))
                    .sql();
            checks.add(check(
                    "SELECT *" + FROM + " WHERE (" + condition + ") IS NOT TRUE",
                    "`" + that.strip() + "` is not true of every row, such as"));
        }
        List<String> unique = step.unique();
        if (unique != null) {
            String keys = Sql.list(
                    StepQueries.atLeastOne(StepQueries.each(unique, queries.parser()::key), "unique"),
                    ExpressionParser.Parsed::item);
            checks.add(check(
                    "SELECT " + keys + ", count(*) AS \"(rows)\"" + FROM + " GROUP BY ALL HAVING count(*) > 1",
                    "several rows have the same " + String.join(", ", unique) + ", such as"));
        }
        AssertStep.RowBounds rows = step.rows();
        if (rows != null) {
            checks.add(count(rows));
        }
        if (checks.isEmpty()) {
            throw JobFailure.invalidJob("an assert needs that, unique or rows.");
        }
        return checks;
    }

    private End count(AssertStep.RowBounds rows) {
        long least = requireNonNullElse(rows.min(), 0L);
        long most = requireNonNullElse(rows.max(), Long.MAX_VALUE);
        if ((rows.min() == null && rows.max() == null) || least < 0 || least > most) {
            throw JobFailure.invalidJob("rows needs a min or a max, with 0 <= min <= max.");
        }
        String bounds = rows.max() == null
                ? "at least " + least
                : rows.min() == null ? "at most " + most : "from " + least + " to " + most;
        return check(
                "SELECT count(*) AS rows" + FROM + " HAVING count(*) NOT BETWEEN " + least + " AND " + most,
                "the number of rows must be " + bounds + ", and it is");
    }

    private End check(String query, String complaint) {
        return new End.Check(
                End.Show.of(queries.step(), queries.bind(query, null), ROWS_SHOWN, queries.builder()),
                (step.message() == null ? "" : step.message() + ": ") + complaint);
    }
}
