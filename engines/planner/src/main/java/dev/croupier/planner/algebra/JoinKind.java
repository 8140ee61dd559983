package dev.croupier.planner.algebra;

/** What a join makes of the pairs of rows that match. Its sides are numbered 0 for the left and 1 for the right. */
public enum JoinKind {
    INNER,
    LEFT,
    FULL,
    SEMI,
    ANTI,
    /** Each left row, and whether it matches: NULL if that is unknown, as for IN. */
    MARK,
    /** As {@link #LEFT}, but a second match is an error, as for a scalar subquery. */
    SINGLE,
    ASOF_INNER,
    ASOF_LEFT,
    ASOF_RIGHT,
    ASOF_FULL,
    ASOF_SEMI,
    ASOF_ANTI;

    /** Whether every task may have all rows of this side, while each has only some of the other. */
    public boolean mayRepeat(int side) {
        return side == 0 ? this == INNER : !pads(0);
    }

    /** Whether rows of the other side that match nothing get NULLs for this one. */
    public boolean pads(int side) {
        return switch (this) {
            case FULL, ASOF_FULL -> true;
            case LEFT, SINGLE, ASOF_LEFT -> side == 1;
            case ASOF_RIGHT -> side == 0;
            case INNER, SEMI, ANTI, MARK, ASOF_INNER, ASOF_SEMI, ASOF_ANTI -> false;
        };
    }

    public boolean hidesRight() {
        return this == SEMI || this == ANTI || this == MARK || this == ASOF_SEMI || this == ASOF_ANTI;
    }

    public boolean isAsOf() {
        return name().startsWith("ASOF");
    }

    public String sql() {
        return this == MARK || this == SINGLE ? "JOIN BY (TYPE " + name() + ")" : name().replace('_', ' ') + " JOIN";
    }
}
