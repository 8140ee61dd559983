package dev.croupier.table.read.csv;

import dev.croupier.lines.TextFile;
import dev.croupier.table.read.rows.RowFormat;
import dev.croupier.table.read.rows.Survey;
import dev.croupier.table.read.values.Guess;
import dev.croupier.table.sql.Sql;
import java.io.IOException;
import java.util.List;
import java.util.Map;

/** Has a guess for each column, by its folded name. */
record CsvSurvey(Map<String, Guess> guesses, boolean plainOnly) implements Survey {
    @Override
    public long add(RowFormat format, TextFile file, long start, long end) throws IOException {
        CsvFormat csv = (CsvFormat) format;
        List<Guess> columns =
                csv.names().stream().map(Sql::fold).map(guesses::get).toList();
        try (CsvRows rows = csv.rows(file, start, end, List.of())) {
            return rows.feed(columns, plainOnly, start == 0);
        }
    }
}
