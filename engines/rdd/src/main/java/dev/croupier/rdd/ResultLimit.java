package dev.croupier.rdd;

import dev.croupier.failure.FailureReason;
import dev.croupier.failure.JobFailure;
import dev.croupier.lineage.ResultsTooLarge;
import dev.croupier.rdd.records.Encoded;
import java.io.Serializable;
import java.util.Iterator;
import java.util.List;

/** Holds the values that an action brings to the driver to their limit, before any is decoded. */
record ResultLimit(String call, long bytes) implements Serializable {

    ResultLimit(Call call) {
        this(call.toString(), ResultsTooLarge.limit(call.job().environment().driverMemory()));
    }

    Encoded encode(Iterator<?> values, Task task) {
        return Encoded.of(values, task.codec(), this::check);
    }

    void check(List<Encoded> parts) {
        check(parts.stream().mapToLong(Encoded::plainBytes).sum());
    }

    private void check(long size) {
        if (size > bytes) {
            throw new JobFailure(FailureReason.PROGRAM_FAILED, call + ": " + ResultsTooLarge.message(bytes));
        }
    }
}
