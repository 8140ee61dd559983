package dev.croupier.benchmarks;

import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Lines of made-up words, as unevenly used as a language's (Zipf's law), and the same on every run. */
final class SeededText {
    private static final int VOCABULARY = 500_000;

    private SeededText() {}

    /** Writes at least so many bytes, and returns how often each word occurs. */
    static Map<String, Long> write(Path file, long bytes) throws IOException {
        SplittableRandom random = new SplittableRandom(1);
        List<String> words = IntStream.range(0, VOCABULARY)
                .mapToObj(rank -> word(rank, random))
                .toList();
        long[] uses = new long[VOCABULARY];
        try (Writer out = Files.newBufferedWriter(file)) {
            for (long written = 0; written < bytes; ) {
                for (int left = random.nextInt(5, 20); left > 0; left--) {
                    int rank = (int) Math.pow(VOCABULARY, random.nextDouble()) - 1;
                    uses[rank]++;
                    out.append(words.get(rank)).append(left > 1 ? ' ' : '\n');
                    written += words.get(rank).length() + 1;
                }
            }
        }
        return IntStream.range(0, VOCABULARY)
                .filter(rank -> uses[rank] > 0)
                .boxed()
                .collect(Collectors.toMap(words::get, rank -> uses[rank], Long::sum));
    }

    /** Rarer words are longer. */
    private static String word(int rank, SplittableRandom random) {
        return random.ints(String.valueOf(rank).length() + random.nextInt(1, 5), 'a', 'z' + 1)
                .mapToObj(Character::toString)
                .collect(Collectors.joining());
    }
}
