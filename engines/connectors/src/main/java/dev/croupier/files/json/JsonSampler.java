package dev.croupier.files.json;

import dev.croupier.duckdb.Session;
import dev.croupier.failure.JobFailure;
import dev.croupier.files.rows.RowFormat;
import dev.croupier.files.rows.Sampler;
import dev.croupier.files.rows.Survey;
import dev.croupier.files.values.Inference;
import dev.croupier.files.values.Spellings;
import dev.croupier.files.values.ValueType;
import dev.croupier.lines.Head;
import dev.croupier.lines.LineReader;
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
        this.rows = new Shape(spellings, nullValues);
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
                String problem = rows.addRow(lines, head.path(), lines.count());
                if (problem != null && firstProblem == null) {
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
    public ValueType infer(String name, boolean provisional, Session session) {
        return rows.member(name).type(new Inference(Inference.Commas.UNSEEN, provisional, session));
    }

    @Override
    public boolean findsColumnsInRows() {
        return more;
    }

    @Override
    public Survey survey() {
        return new JsonSurvey(rows.forSurvey());
    }

    @Override
    public void learn(Survey survey) {
        rows.merge(((JsonSurvey) survey).rows());
        format = null;
    }

    @Override
    public boolean lacksAllDeclared() {
        return !more
                && !declared.isEmpty()
                && !rows.memberNames().isEmpty()
                && declared.stream().noneMatch(rows::hasMember);
    }

    /** A key that the rows lack is taken to be rare, as long as they have another of those that are declared. */
    @Override
    public ValueType check(String name, ValueType declaredType) {
        if (!rows.hasMember(name) && !rows.memberNames().isEmpty() && !lacksAllDeclared()) {
            LOG.warn("columns names '{}', but the first rows have only the keys {}", name, rows.memberNames());
        }
        return declaredType;
    }

    @Override
    public RowFormat format(int index, boolean provisional) {
        if (format == null) {
            JsonFormat.UnknownKeys ifRead = provisional ? JsonFormat.UnknownKeys.OUTGROW : JsonFormat.UnknownKeys.BAD;
            format = new JsonFormat(
                    Stream.concat(rows.memberNames().stream(), declared.stream())
                            .toList(),
                    declared,
                    rows.twins().distinct().toList(),
                    more ? ifRead : JsonFormat.UnknownKeys.UNWANTED,
                    nullValues);
        }
        return format;
    }
}
