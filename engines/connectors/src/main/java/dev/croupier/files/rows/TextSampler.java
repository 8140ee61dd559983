package dev.croupier.files.rows;

import dev.croupier.duckdb.Session;
import dev.croupier.duckdb.Sql;
import dev.croupier.failure.JobFailure;
import dev.croupier.files.values.Scalar;
import dev.croupier.files.values.ValueType;
import dev.croupier.lines.Head;
import java.util.List;

/** Text has one column, whatever its files hold, so it need not be shown them. */
public final class TextSampler implements Sampler {
    private static final String COLUMN = "line";

    private final RowFormat format = new TextFormat();

    @Override
    public boolean add(Head head) {
        return head.size() > 0;
    }

    @Override
    public List<String> names() {
        return List.of(COLUMN);
    }

    @Override
    public ValueType infer(String name, boolean provisional, Session session) {
        return Scalar.text();
    }

    @Override
    public Survey survey() {
        throw new IllegalStateException("the type of text is never provisional");
    }

    @Override
    public void learn(Survey survey) {
        throw new IllegalStateException("text is never surveyed");
    }

    @Override
    public ValueType check(String name, ValueType declared) {
        if (!Sql.fold(name).equals(COLUMN)) {
            throw JobFailure.invalidJob("columns names '" + name + "', but text has only the column " + COLUMN);
        }
        return declared;
    }

    @Override
    public RowFormat format(int index, boolean provisional) {
        return format;
    }
}
