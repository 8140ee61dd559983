package dev.croupier.e2e;

import dev.croupier.api.JobContext;
import dev.croupier.api.Program;
import java.util.List;

/** One task that ends its executor with the exit status 1. */
public final class Quitter implements Program {
    @Override
    public void run(JobContext context, List<String> args) {
        context.parallelize(List.of(1), 1)
                .foreachPartition(records -> Runtime.getRuntime().halt(1));
    }
}
