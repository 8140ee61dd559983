package dev.croupier.files.read;

import static org.assertj.core.api.Assertions.assertThat;

import dev.croupier.files.rows.Outgrown;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;

class BadRowsTest extends Inputs {
    private static final String CSV =
            "id,note\n1,\"two\nlines\"\n2\nx,bad id\n3,a,b\n4,\"q\" r\nid,note\n5,6\" pipe\n2.6,\"c\nd\"\n7,ok\n";
    private static final String STEP = "path: data/in, columns: [id INT, note TEXT], badRows: {path: data/bad}";

    /** A driver that starts again finds the bad rows published, and does not scan for them. */
    @Test
    void aRowThatOutgrowsTheSampleIsNeverSkipped() {
        String pad = "x".repeat(10_000);
        write("wide.csv", "k,v\n" + (pad + ",1\n").repeat(120) + "x,2.5\n");
        write("wide.json", ("{\"k\": \"" + pad + "\"}\n").repeat(120) + "{\"late\": 1}\n");
        for (String file : List.of("data/wide.csv", "data/wide.json")) {
            assertThat(failure("path: " + file + ", badRows: {path: data/bad}"))
                    .isEqualTo("COLUMNS_OUTGROWN: " + file + ": " + Outgrown.PROBLEM);
        }
    }

    @Test
    void eachRowIsReadOrSetAsideWithItsLineAtAnySplit() {
        write("in/a.csv", CSV);
        write("in/b.csv", "note,id\nz,no\n");
        for (int partitions : new int[] {1, 2, 5, 30}) {
            String step = STEP + ", minPartitions: " + partitions;
            assertThat(read(step)).containsExactly("1|two\nlines", "5|6\" pipe", "7|ok");
            assertThat(rejects(step))
                    .zipSatisfy(
                            List.of(
                                    "data/in/a.csv|4|2|the row has 1 field, but the file has 2 columns",
                                    "data/in/a.csv|5|x,bad id|the value 'x' in column 'id' does not fit INTEGER",
                                    "data/in/a.csv|6|3,a,b|the row has 3 fields",
                                    "data/in/a.csv|7|4,\"q\" r|text follows the quote",
                                    "data/in/a.csv|8|id,note|the row repeats the header",
                                    "data/in/a.csv|10|2.6,\"c\nd\"|the value '2.6'",
                                    "data/in/b.csv|2|z,no|the value 'no'"),
                            (reject, start) -> assertThat(reject).startsWith(start));
        }
    }

    @Test
    void theSameRowsAreSkippedWhateverColumnsAreNeeded() {
        write("in/a.csv", CSV);
        Source source = open(STEP);
        for (Set<String> needed : List.of(Set.<String>of(), Set.of("note"), Set.of("id"))) {
            assertThat(rows(source.scan(session, needed, List.of()), source.schema()))
                    .hasSize(3);
        }
    }

    @Test
    void withoutBadRowsTheFirstFailsTheJob() {
        write("a.csv", "id,note\n" + "1,\"a\nb\"\n".repeat(1000) + "2,c,d\n3,e\n");
        assertThat(failure("path: data, minPartitions: 3"))
                .startsWith("BAD_DATA: data/a.csv, line 2002: in '2,c,d', the row has 3 fields")
                .contains("badRows");
    }

    @Test
    void aQuoteThatIsNeverClosedFailsTheJobEvenSo() {
        write("in/a.csv", "id,note\n1,ok\n2,\"cut\n3,lost\n");
        for (int partitions : new int[] {1, 20}) {
            assertThat(failure(STEP + ", minPartitions: " + partitions))
                    .startsWith("BAD_DATA: data/in/a.csv, line 3: a quote opens a field");
        }
    }

    @Test
    void aCleanFileHasNoRejects() {
        write("in/a.csv", "id,note\n1,ok\n");
        assertThat(rejects(STEP)).isEmpty();
        assertThat(open("path: data/in").rejects()).isEmpty();
    }
}
