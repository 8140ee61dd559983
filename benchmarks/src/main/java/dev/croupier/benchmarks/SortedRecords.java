package dev.croupier.benchmarks;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.SplittableRandom;
import java.util.zip.CRC32C;

/** Sorts seeded lines of 100 bytes, all random letters, by their first 10. */
final class SortedRecords implements Workload {
    static final int KEY_LENGTH = 10;
    private static final int LINE_LENGTH = 99;

    /** The same for the same lines in any order. */
    private record Contents(long lines, long checksum) {
        Contents with(String line) {
            CRC32C crc = new CRC32C();
            crc.update(line.getBytes(US_ASCII));
            return new Contents(lines + 1, checksum + new SplittableRandom(crc.getValue()).nextLong());
        }
    }

    @Override
    public String title() {
        return "sortByKey";
    }

    @Override
    public long megabytes() {
        return 1000;
    }

    @Override
    public String output() {
        return "sorted";
    }

    @Override
    public Answer prepare(Path data, long bytes) throws IOException {
        Contents expected = write(data.resolve("records.txt"), bytes / (LINE_LENGTH + 1));
        return parts -> holdInOrder(parts, expected);
    }

    @Override
    public List<Peer> peers(Path data) {
        return List.of(
                Peer.program("benchmarks/rdd-sort.yaml", data), Peer.spark("Spark RDDs", RddSort.OnSpark.class, data));
    }

    private static Contents write(Path file, long lines) throws IOException {
        SplittableRandom random = new SplittableRandom(1);
        Contents expected = new Contents(0, 0);
        char[] letters = new char[LINE_LENGTH];
        try (Writer out = Files.newBufferedWriter(file)) {
            while (expected.lines() < lines) {
                for (int i = 0; i < letters.length; i++) {
                    letters[i] = (char) ('a' + random.nextInt(26));
                }
                String line = new String(letters);
                out.append(line).append('\n');
                expected = expected.with("(" + line.substring(0, KEY_LENGTH) + "," + line.substring(KEY_LENGTH) + ")");
            }
        }
        return expected;
    }

    private static boolean holdInOrder(List<Path> parts, Contents expected) throws IOException {
        Contents found = new Contents(0, 0);
        String previous = "";
        for (Path part : parts) {
            try (BufferedReader lines = Files.newBufferedReader(part)) {
                for (String line = lines.readLine(); line != null; line = lines.readLine()) {
                    String key = line.substring(1, 1 + KEY_LENGTH);
                    if (key.compareTo(previous) < 0) {
                        return false;
                    }
                    previous = key;
                    found = found.with(line);
                }
            }
        }
        return found.equals(expected);
    }
}
