package dev.croupier.table.sql;

import java.sql.SQLException;

/** DuckDB refused or gave up a statement. */
public final class SqlFailure extends RuntimeException {
    private static final long serialVersionUID = 1L;

    SqlFailure(SQLException cause) {
        super(Nesting.plainly(withoutStatement(String.valueOf(cause.getMessage()))), cause);
    }

    /** What stands before " Error:" in the message, such as {@code Binder}, {@code Conversion} or {@code IO}. */
    public String kind() {
        String message = String.valueOf(getMessage());
        return message.substring(0, Math.max(0, message.indexOf(" Error:")));
    }

    /** DuckDB ends a message by quoting the statement, which is ours and would mislead the user, or with its own stack. */
    private static String withoutStatement(String message) {
        return message.replaceFirst("(?s)\\s*\n(LINE \\d+: |Stack Trace:).*", "")
                .strip();
    }
}
