package dev.croupier.e2e;

import dev.croupier.api.JobContext;
import dev.croupier.api.Program;
import java.util.ArrayList;
import java.util.List;
import java.util.zip.Deflater;

/** One task that holds as many mebibytes outside the heap as its argument says. */
public final class NativeLeak implements Program {
    /** Each has about a quarter of a mebibyte of native buffers, which compressing this much touches. */
    private static final int DEFLATERS_IN_A_MEBIBYTE = 4;

    private static final int INPUT_BYTES = 1 << 16;

    @Override
    public void run(JobContext context, List<String> args) {
        context.parallelize(List.of(Integer.valueOf(args.get(0))), 1)
                .map(NativeLeak::hold)
                .collect();
    }

    private static int hold(int mebibytes) {
        byte[] input = new byte[INPUT_BYTES];
        byte[] output = new byte[INPUT_BYTES];
        List<Deflater> held = new ArrayList<>();
        while (held.size() < mebibytes * DEFLATERS_IN_A_MEBIBYTE) {
            Deflater deflater = new Deflater();
            deflater.setInput(input);
            deflater.deflate(output);
            held.add(deflater);
        }
        return held.size();
    }
}
