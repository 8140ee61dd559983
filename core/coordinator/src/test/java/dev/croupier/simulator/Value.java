package dev.croupier.simulator;

import java.util.Arrays;

/** Data that knows where it came from: which run of each map upstream of it went into it. */
final class Value {
    final long data;

    /** For each map of the program, the luck of the run that was used; 0 if none was. */
    private final int[] rolls;

    private Value(long data, int[] rolls) {
        this.data = data;
        this.rolls = rolls;
    }

    static Value nothing(Program program) {
        return new Value(0, new int[program.maps()]);
    }

    int roll(int map) {
        return rolls[map];
    }

    boolean hasSameSources(Value other) {
        return Arrays.equals(rolls, other.rolls);
    }

    /** A map of which the two used different runs, or -1. */
    int conflict(Value other) {
        for (int map = 0; map < rolls.length; map++) {
            if (rolls[map] != 0 && other.rolls[map] != 0 && rolls[map] != other.rolls[map]) {
                return map;
            }
        }
        return -1;
    }

    Value plus(Value other) {
        int[] both = new int[rolls.length];
        Arrays.setAll(both, map -> Math.max(rolls[map], other.rolls[map]));
        return new Value(data + other.data, both);
    }

    /** The same sources, for a task that is given this but does not read it. */
    Value unread() {
        return new Value(0, rolls);
    }

    /** What a task makes of this input. */
    Value through(Stage stage, int task, int roll) {
        int[] sources = rolls.clone();
        if (stage.isShuffle()) {
            sources[stage.firstMap() + task] = roll;
        }
        return new Value(stage.compute(task, data, roll), sources);
    }
}
