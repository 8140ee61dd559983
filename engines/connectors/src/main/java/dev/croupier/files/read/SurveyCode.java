package dev.croupier.files.read;

import dev.croupier.files.rows.Survey;
import dev.croupier.lineage.ResultCode;
import dev.croupier.lineage.Serialization;
import dev.croupier.lineage.TaskContext;
import dev.croupier.lines.TextFile;
import java.io.IOException;
import java.util.List;

/** Has each task survey a partition of a step's files. */
public final class SurveyCode implements ResultCode<Survey> {
    private static final long serialVersionUID = 1L;

    /** Serialized, since an executor's tasks share their code and each fills a copy of its own. */
    private final byte[] empty;

    private final List<List<Slice<RowInput>>> slices;

    SurveyCode(Survey empty, List<List<Slice<RowInput>>> slices) {
        this.empty = Serialization.toBytes(empty);
        this.slices = slices;
    }

    public int partitions() {
        return slices.size();
    }

    @Override
    public Survey run(TaskContext task) throws IOException {
        Survey survey = (Survey) Serialization.fromBytes(empty);
        for (Slice<RowInput> slice : slices.get(task.partition())) {
            TextFile file = slice.file().text(task.storages());
            try {
                long rows = survey.add(slice.file().format(), file, slice.start(), slice.end());
                task.metrics().addRead(rows, slice.end() - slice.start());
            } catch (IOException e) {
                throw file.failure(e);
            }
            slice.file().file().checkUnchanged(task.storages());
        }
        return survey;
    }
}
