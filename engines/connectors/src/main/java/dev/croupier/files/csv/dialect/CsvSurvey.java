package dev.croupier.files.csv.dialect;

import dev.croupier.duckdb.Sql;
import dev.croupier.files.csv.CsvFormat;
import dev.croupier.files.csv.CsvRows;
import dev.croupier.files.rows.RowFormat;
import dev.croupier.files.rows.Survey;
import dev.croupier.files.values.Guess;
import dev.croupier.lines.TextFile;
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
