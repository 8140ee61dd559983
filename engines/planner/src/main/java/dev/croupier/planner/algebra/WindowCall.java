package dev.croupier.planner.algebra;

import dev.croupier.duckdb.Sql;
import java.util.List;
import java.util.function.Function;

/** A window function, and the frame of rows that it sees, as the end of an OVER clause. */
public record WindowCall(FunctionCall function, Expression frame) {
    /** The default: up to the row's last peer, and so all rows if there is no order. */
    public static final Expression UP_TO_PEERS = frame("RANGE BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW");

    public static final Expression UP_TO_ROW = frame("ROWS BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW");
    public static final Expression ALL_ROWS = frame("ROWS BETWEEN UNBOUNDED PRECEDING AND UNBOUNDED FOLLOWING");
    public static final WindowCall ROW_NUMBER = new WindowCall(FunctionCall.of("row_number"), UP_TO_ROW);

    /** Takes SQL with a {@code ?} for each offset. */
    public static Expression frame(String sql, Expression... offsets) {
        return Operation.of("FRAME", sql, offsets);
    }

    public String sql(List<Attribute> partitionBy, List<Ordering> orderBy, Function<Attribute, String> names) {
        return function.sql(names) + " OVER ("
                + ((partitionBy.isEmpty() ? "" : "PARTITION BY " + Sql.list(partitionBy, names))
                                + Ordering.clause(orderBy, names) + " " + frame.sql(names))
                        .strip()
                + ")";
    }
}
