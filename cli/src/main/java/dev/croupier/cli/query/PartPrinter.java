package dev.croupier.cli.query;

import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** Prints the parts of an output as if they were one file. */
public final class PartPrinter {
    private PartPrinter() {}

    /** With {@code headers}, each part starts with the same one. It stops quietly once nothing reads, as after {@code head}. */
    public static void print(Path folder, boolean headers, PrintStream out) throws IOException {
        List<Path> parts;
        try (Stream<Path> files = Files.list(folder)) {
            parts = files.filter(file -> String.valueOf(file.getFileName()).startsWith("part-"))
                    .sorted()
                    .toList();
        }
        for (int i = 0; i < parts.size() && !out.checkError(); i++) {
            try (InputStream part = new BufferedInputStream(Files.newInputStream(parts.get(i)))) {
                if (headers && i > 0) {
                    skipHeader(part);
                }
                part.transferTo(out);
            }
        }
    }

    /** A column's name may hold a line break, inside quotes. */
    private static void skipHeader(InputStream part) throws IOException {
        boolean quoted = false;
        for (int next = part.read(); next >= 0 && (quoted || next != '\n'); next = part.read()) {
            quoted ^= next == '"';
        }
    }
}
