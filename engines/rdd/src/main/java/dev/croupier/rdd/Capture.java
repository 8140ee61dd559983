package dev.croupier.rdd;

import dev.croupier.rdd.records.DriverOnly;
import java.io.Serializable;

/** What stands for a shared variable in task code. A stage's code holds it once, however many functions use it. */
sealed interface Capture extends Serializable permits Accumulators.Counted, BroadcastValue.Shipped {
    /** A shared variable as the program holds it. */
    interface Variable extends DriverOnly {
        Capture capture();
    }

    /** The variable as a task's functions see it. */
    Object bind(Task task);
}
