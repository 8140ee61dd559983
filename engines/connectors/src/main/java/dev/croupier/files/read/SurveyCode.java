package dev.croupier.files.read;

import dev.croupier.files.rows.Survey;
import dev.croupier.lineage.ResultCode;
import dev.croupier.lineage.TaskContext;
import dev.croupier.lines.TextFile;
import java.io.IOException;
import java.util.List;
import org.apache.commons.lang3.SerializationUtils;

/** Has each task survey a partition of a step's files. An executor's tasks share their code, so each fills a copy. */
public record SurveyCode(Survey empty, List<List<Slice<RowInput>>> slices) implements ResultCode<Survey> {

    public int partitions() {
        return slices.size();
    }

    @Override
    public Survey run(TaskContext task) throws IOException {
        Survey survey = SerializationUtils.roundtrip(empty);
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
