package dev.croupier.benchmarks;

import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Made-up text that is the same on every run. Each method writes at least so many bytes. */
final class SeededText {
    private static final int VOCABULARY = 500_000;
    private static final int RECORD_BYTES = 100;

    private SeededText() {}

    /** Lines of words, as unevenly used as a language's (Zipf's law). */
    static void writeWords(Path file, long bytes) throws IOException {
        SplittableRandom random = new SplittableRandom(1);
        List<String> words = IntStream.range(0, VOCABULARY)
                .mapToObj(rank -> word(rank, random))
                .toList();
        try (Writer out = Files.newBufferedWriter(file)) {
            for (long written = 0; written < bytes; ) {
                for (int left = random.nextInt(5, 20); left > 0; left--) {
                    String word = words.get((int) Math.pow(VOCABULARY, random.nextDouble()) - 1);
                    out.append(word).append(left > 1 ? ' ' : '\n');
                    written += word.length() + 1;
                }
            }
        }
    }

    /** Lines of one length, all random letters. */
    static void writeRecords(Path file, long bytes) throws IOException {
        SplittableRandom random = new SplittableRandom(1);
        char[] line = new char[RECORD_BYTES];
        line[RECORD_BYTES - 1] = '\n';
        try (Writer out = Files.newBufferedWriter(file)) {
            for (long written = 0; written < bytes; written += RECORD_BYTES) {
                for (int i = 0; i < RECORD_BYTES - 1; i++) {
                    line[i] = (char) ('a' + random.nextInt(26));
                }
                out.write(line);
            }
        }
    }

    /** Rarer words are longer. */
    private static String word(int rank, SplittableRandom random) {
        return random.ints(String.valueOf(rank).length() + random.nextInt(1, 5), 'a', 'z' + 1)
                .mapToObj(Character::toString)
                .collect(Collectors.joining());
    }
}
