package dev.croupier.tables.model;

import dev.croupier.files.read.Condition;
import java.util.List;

/**
 * What every wanted row has in one column.
 *
 * @param values each a Long if the column {@linkplain TableField#isCounted is counted}, and otherwise a String
 */
public record ValueFilter(TableField column, Condition.Sense sense, List<Object> values) {}
