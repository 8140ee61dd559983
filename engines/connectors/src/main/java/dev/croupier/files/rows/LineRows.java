package dev.croupier.files.rows;

import dev.croupier.lines.LineReader;
import java.io.IOException;

/** Rows that are one line each. */
public abstract class LineRows implements RowCursor {
    protected final LineReader lines;

    protected LineRows(LineReader lines) {
        this.lines = lines;
    }

    @Override
    public final long firstOffset() {
        return lines.firstOffset();
    }

    @Override
    public final long line() {
        return lines.count();
    }

    @Override
    public final String text() {
        return lines.text();
    }

    @Override
    public final void close() throws IOException {
        lines.close();
    }
}
