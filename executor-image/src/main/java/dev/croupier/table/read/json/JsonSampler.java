package dev.croupier.table.read.json;

import com.fasterxml.jackson.core.JsonParser;
import dev.croupier.failure.JobFailure;
import dev.croupier.lines.Head;
import dev.croupier.lines.LineReader;
import dev.croupier.table.read.rows.RowFormat;
import dev.croupier.table.read.rows.Sampler;
import dev.croupier.table.read.values.Spellings;
import dev.croupier.table.read.values.ValueType;
import dev.croupier.table.sql.Session;
import java.io.IOException;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Learns the keys of JSON Lines files, and the types of their values. */
public final class JsonSampler implements Sampler {
    private static final Logger LOG = LoggerFactory.getLogger(JsonSampler.class);

    private final Shape rows;
    private final List<String> nullValues;
    private final List<String> declared;
    private final boolean more;
    private @Nullable String firstProblem;
    private @Nullable JsonFormat format;

    /** Takes the columns that the job names, and whether it reads {@code more}. */
    public JsonSampler(Spellings spellings, List<String> nullValues, List<String> declared, boolean more) {
        this.rows = new Shape("", 0, spellings, nullValues);
        this.nullValues = nullValues;
        this.declared = declared;
        this.more = more;
    }

    @Override
    public boolean add(Head head) throws IOException {
        boolean hasRows = false;
        try (LineReader lines = head.file().lines(0, head.size())) {
            while (lines.next()) {
                if (JsonLine.isBlank(lines)) {
                    continue;
                }
                hasRows = true;
                // Twice, so that a line that turns out to be cut short has no say in the types.
                String problem = JsonLine.parse(lines, JsonParser::skipChildren);
                if (problem == null) {
                    JsonLine.parse(lines, parser -> rows.add(parser, head.path(), lines.count()));
                } else if (firstProblem == null) {
                    firstProblem = head.path() + ", line " + lines.count() + ": " + problem;
                }
            }
        }
        return hasRows;
    }

    @Override
    public List<String> names() {
        if (rows.memberNames().isEmpty() && declared.isEmpty() && firstProblem != null) {
            throw JobFailure.badData(firstProblem);
        }
        return rows.memberNames();
    }

    @Override
    public ValueType infer(String name, Session session) {
        return rows.member(name).type(session);
    }

    /** A key that the sample lacks may be rare or misspelt. If it lacks them all, it is the spelling. */
    @Override
    public ValueType check(String name, ValueType declaredType) {
        if (rows.hasMember(name) || rows.memberNames().isEmpty()) {
            return declaredType;
        }
        String finding = "columns names '" + name + "', but the first rows have only the keys " + rows.memberNames();
        if (!more && declared.stream().noneMatch(rows::hasMember)) {
            throw JobFailure.invalidJob(finding + ". If that key is just rare, list one of these too");
        }
        LOG.warn("{}", finding);
        return declaredType;
    }

    @Override
    public RowFormat format(int index) {
        if (format == null) {
            format = new JsonFormat(
                    Stream.concat(rows.memberNames().stream(), declared.stream())
                            .toList(),
                    more,
                    nullValues);
        }
        return format;
    }
}
