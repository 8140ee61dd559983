package com.example;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.croupier.api.LocalContext;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ProgramsTest {
    @Test
    void countsWords(@TempDir Path folder) throws IOException {
        Path text = Files.writeString(folder.resolve("text.txt"), "cut the deck\ndeal the cards\n");
        String counts = folder.resolve("counts").toString();

        try (LocalContext context = LocalContext.create()) {
            new WordCount().run(context, List.of(text.toString(), counts));

            assertEquals(
                    Set.of("(the,2)", "(cut,1)", "(deck,1)", "(deal,1)", "(cards,1)"),
                    Set.copyOf(context.textFile(counts).collect()));
        }
    }

    @Test
    void aPageSharesItsRankAmongItsLinks() {
        try (LocalContext context = LocalContext.create()) {
            Map<String, Double> ranks = PageRank.ranks(context.parallelize(List.of("a b", "a c", "b c")), 1)
                    .collectAsMap();

            assertEquals(0.15, ranks.get("a"), 1e-9);
            assertEquals(0.15 + 0.85 * 0.5, ranks.get("b"), 1e-9);
            assertEquals(0.15 + 0.85 * 1.5, ranks.get("c"), 1e-9);
        }
    }
}
