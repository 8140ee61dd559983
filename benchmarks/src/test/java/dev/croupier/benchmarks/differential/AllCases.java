package dev.croupier.benchmarks.differential;

import dev.croupier.api.JobContext;
import dev.croupier.api.Program;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Properties;

/** The one program that both engines run. Arguments: its folder, the number of chains, and a file for its findings. */
public final class AllCases implements Program {

    @Override
    public void run(JobContext context, List<String> args) throws IOException {
        Findings found = new Findings();
        new PlainCases(context, found).run(args.get(0));
        new PairCases(context, found).run();
        for (int seed = 0; seed < Integer.parseInt(args.get(1)); seed++) {

            RandomChain.run(context, seed, found);
        }

        Properties texts = new Properties();
        texts.putAll(found.texts());
        try (OutputStream out = Files.newOutputStream(Path.of(args.get(2)))) {
            texts.store(out, null);
        }
    }
}
