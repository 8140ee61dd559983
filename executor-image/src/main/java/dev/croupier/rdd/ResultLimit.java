package dev.croupier.rdd;

import dev.croupier.failure.JobFailure;
import dev.croupier.rdd.records.Encoded;
import java.io.Serializable;
import java.util.Iterator;
import java.util.List;

/** How much one action may bring to the driver, counted as serialized. As objects it takes several times that. */
record ResultLimit(String call, long bytes) implements Serializable {
    private static final long MOST_BYTES = 1L << 30;

    ResultLimit(Call call) {
        this(call.toString(), Math.min(call.job().environment().driverMemory() / 2, MOST_BYTES));
    }

    Encoded encode(Iterator<?> values, Task task) {
        return Encoded.of(values, task.codec(), this::check);
    }

    void check(List<Encoded> parts) {
        check(parts.stream().mapToLong(Encoded::plainBytes).sum());
    }

    private void check(long size) {
        if (size > bytes) {
            throw new JobFailure(
                    JobFailure.Reason.PROGRAM_FAILED,
                    call + ": the result is larger than " + (bytes >> 20) + " MiB, the most that this driver takes."
                            + " Use saveAsTextFile or take" + (bytes < MOST_BYTES ? ", or raise driver.memory" : ""));
        }
    }
}
