package dev.croupier.lineage;

import java.io.IOException;
import java.io.Serializable;

/** The code of a result stage. */
public non-sealed interface ResultCode<R extends Serializable> extends TaskCode {
    /** Computes one partition's result, which goes straight to the driver. */
    R run(TaskContext task) throws IOException;
}
