package dev.croupier.lineage;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class DebugStringTest {
    @Test
    void eachShuffleIndentsAndGivesItsPartitions() {
        Node words = new Node("flatMap", 4, new Node("textFile", 4).narrow());
        Node counts = new Node("reduceByKey", 3, words.shuffled(3));
        Node joined = new Node("join", 12, counts.shuffled(12), new Node("names", 100).shuffled(12));

        assertThat(new Node("map", 12, joined.narrow()).toDebugString()).isEqualTo("""
                (12) map at here
                 |   join at here
                 +-(3) reduceByKey at here
                 |  +-(4) flatMap at here
                 |     |  textFile at here
                 +-(100) names at here""");
    }

    @Test
    void aSharedAncestorIsSpelledOutOnce() {
        Node last = new Node("source", 1);
        for (int i = 0; i < 50; i++) {
            last = new Node("union", 1, last.narrow(), last.narrow());
        }

        assertThat(last.toDebugString()).hasLineCount(101).endsWith(" |  union at here, as above");
    }

    @Test
    void aLineageMayBeVeryDeep() {
        Node last = new Node("source", 1);
        for (int i = 1; i <= 100_000; i++) {
            last = new Node("step", 1, i % 10 == 0 ? last.shuffled(1) : last.narrow());
        }

        assertThat(last.toDebugString().lines().mapToInt(String::length).summaryStatistics())
                .satisfies(lines -> assertThat(lines.getCount()).isEqualTo(100_001))
                .satisfies(lines -> assertThat(lines.getMax()).isLessThan(250));
    }
}
