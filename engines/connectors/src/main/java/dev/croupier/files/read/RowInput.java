package dev.croupier.files.read;

import dev.croupier.files.rows.RowFormat;
import dev.croupier.lines.Compression;
import dev.croupier.lines.TextFile;
import dev.croupier.storage.Storages;
import java.io.Serializable;
import java.nio.charset.Charset;

/** A text, CSV or JSON Lines file, with all that a task needs to read it. */
record RowInput(InputFile file, Compression compression, String encoding, RowFormat format) implements Serializable {
    TextFile text(Storages storages) {
        return new TextFile(file.bytes(storages), compression, Charset.forName(encoding));
    }
}
