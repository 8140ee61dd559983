package dev.croupier.rdd;

import dev.croupier.failure.JobFailure;
import dev.croupier.lines.Compression;
import dev.croupier.lines.FileBytes;
import dev.croupier.lines.LineReader;
import dev.croupier.lines.TextFile;
import dev.croupier.rdd.records.Pull;
import dev.croupier.storage.StoredFile;
import java.io.IOException;
import java.io.Serializable;
import java.nio.charset.StandardCharsets;
import java.util.Iterator;
import java.util.function.Function;

/** A range of a text file. As in Hadoop, it has the lines that start after its first byte and up to the byte at its end. */
record TextSplit(StoredFile file, long start, long end) implements Serializable {
    static boolean canCut(StoredFile file) {
        return Compression.of(file.location().name()) == Compression.NONE;
    }

    Iterator<String> lines(Task task) {
        return read(task, LineReader::text);
    }

    /** All the text, with its line ends as they are. */
    String text(Task task) {
        StringBuilder text = new StringBuilder();
        read(
                        task,
                        line -> new String(
                                line.bytes(), line.from(), line.toWithLineEnd() - line.from(), StandardCharsets.UTF_8))
                .forEachRemaining(text::append);
        return text.toString();
    }

    private Iterator<String> read(Task task, Function<LineReader, String> decoder) {
        TextFile text = new TextFile(
                FileBytes.of(file, task.context().storages()),
                Compression.of(file.location().name()),
                StandardCharsets.UTF_8);
        try {
            LineReader reader = task.own(text.lines(start == 0 ? 0 : start + 1, end + 1));
            return new Pull<>() {
                @Override
                protected boolean pull() {
                    try {
                        return advance(reader, text, task) && give(decoder.apply(reader));
                    } catch (IOException e) {
                        throw task.invalidate(failure(text, e));
                    } catch (RuntimeException e) {
                        throw task.invalidate(e);
                    }
                }
            };
        } catch (IOException e) {
            throw task.invalidate(failure(text, e));
        } catch (RuntimeException e) {
            throw task.invalidate(e);
        }
    }

    private boolean advance(LineReader reader, TextFile text, Task task) throws IOException {
        Pull.checkNotCancelled();
        if (!reader.next()) {
            // The reader stops short of the end of its stream, which is where a change would be noticed.
            task.context().storages().checkUnchanged(file);
            task.context().metrics().addRead(reader.count(), end - start);
            task.close(reader);
            return false;
        }
        if (!reader.isValid()) {
            throw JobFailure.badData(
                    text.path() + ", line " + (text.countLines(0, reader.firstOffset()) + reader.count())
                            + ": the bytes are not UTF-8. Convert the file, for example with iconv");
        }
        return true;
    }

    private static RuntimeException failure(TextFile text, IOException fault) {
        return text.failure(fault, "Replace the file, or give it the extension of what it really is.");
    }
}
