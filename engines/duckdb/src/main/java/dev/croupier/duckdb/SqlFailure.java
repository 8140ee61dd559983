package dev.croupier.duckdb;

import java.sql.SQLException;

/** DuckDB refused or gave up a statement. */
public final class SqlFailure extends RuntimeException {
    /** What went wrong, as far as we treat it differently. */
    public enum Kind {
        /** The statement is wrong whatever the data. */
        STATEMENT,
        /** A value does not fit the type that it is cast to. */
        CONVERSION,
        /** A function refused a value. */
        VALUE,
        OUT_OF_MEMORY,
        /** It was cancelled or not allowed, or the database is broken. */
        ABORTED,
        /** Such as a fault of I/O, or a damaged file. */
        OTHER;

        /** The driver has no error codes, so this goes by the name of DuckDB's exception type, which starts each message. */
        private static Kind of(String message) {
            return switch (message.substring(0, Math.max(0, message.indexOf(" Error:")))) {
                case "Binder", "Catalog", "Parser", "Not implemented", "Mismatch Type", "Invalid type" -> STATEMENT;
                case "Conversion" -> CONVERSION;
                case "Invalid Input", "Out of Range", "Divide by Zero", "Decimal" -> VALUE;
                case "Out of Memory" -> OUT_OF_MEMORY;
                case "INTERRUPT", "Permission", "FATAL" -> ABORTED;
                default -> OTHER;
            };
        }
    }

    private final Kind kind;

    SqlFailure(SQLException cause) {
        super(Nesting.plainly(withoutStatement(String.valueOf(cause.getMessage()))), cause);
        kind = Kind.of(String.valueOf(cause.getMessage()));
    }

    public Kind kind() {
        return kind;
    }

    /** DuckDB ends a message by quoting the statement, which is ours and would mislead the user, or with its own stack. */
    private static String withoutStatement(String message) {
        return message.replaceFirst("(?s)\\s*\n(LINE \\d+: |Stack Trace:).*", "")
                .strip();
    }
}
