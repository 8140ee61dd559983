package dev.croupier.planner.bind;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.croupier.duckdb.SqlFailure;
import java.io.IOException;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** DuckDB refused a query. */
public final class QueryError extends RuntimeException {
    private static final ObjectMapper JSON = new ObjectMapper();

    private final @Nullable Integer position;
    private final @Nullable String missingTable;

    private QueryError(String message, @Nullable Integer position, @Nullable String missingTable) {
        super(message);
        this.position = position;
        this.missingTable = missingTable;
    }

    /** Of a statement that is {@code prefix} and then {@code query}, in a database that gives its errors as JSON. */
    static QueryError of(SqlFailure failure, String prefix, String query) {
        String message = String.valueOf(failure.getMessage());
        try {
            JsonNode error = JSON.readTree(message.substring(Math.max(0, message.indexOf('{'))));
            boolean missesTable = error.path("error_subtype").asText().equals("MISSING_ENTRY")
                    && error.path("type").asText().equals("Table");
            String kind = error.path("exception_type").asText();
            return new QueryError(
                    kind.equals("Permission")
                            ? "DuckDB's own access to the file system cannot be used in a job. " + Allowed.INSTEAD
                            : kind + " Error: "
                                    + error.path("exception_message").asText().strip(),
                    position(error, prefix.length(), query),
                    missesTable ? error.path("name").asText() : null);
        } catch (IOException notJson) {
            return new QueryError(message, null, null);
        }
    }

    /** Of an answer of {@code json_serialize_sql}. */
    static QueryError ofSyntax(JsonNode answer, String query) {
        return new QueryError(answer.path("error_message").asText(), position(answer, 0, query), null);
    }

    /** The same error in other words. */
    public QueryError saying(String message) {
        return new QueryError(message, position, null);
    }

    /** The index in the query's text of the character that it is about. */
    public Optional<Integer> position() {
        return Optional.ofNullable(position);
    }

    /** The table that the query names and the catalog lacks, if that is the fault. */
    public Optional<String> missingTable() {
        return Optional.ofNullable(missingTable);
    }

    private static @Nullable Integer position(JsonNode error, int skipped, String query) {
        int bytes = error.path("position").asInt(-1) - skipped;
        return bytes < 0 ? null : SyntaxTrees.index(query, bytes);
    }
}
