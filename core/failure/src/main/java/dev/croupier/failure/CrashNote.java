package dev.croupier.failure;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the steps that are in native code in a file. A crash there ends the JVM with no chance to speak, so whoever
 * started the JVM names the file, and reads it afterwards. With no such file, this does nothing.
 */
public final class CrashNote implements AutoCloseable {
    /** The environment variable that names the file. */
    public static final String VARIABLE = "CROUPIER_CRASH_NOTE";

    private static final @Nullable String FILE = System.getenv(VARIABLE);
    private static final List<CrashNote> OPEN = new ArrayList<>();

    private final String steps;

    private CrashNote(String steps) {
        this.steps = steps;
    }

    /** Until the note is closed, a crash is put down to these steps. */
    public static synchronized CrashNote during(String steps) {
        CrashNote note = new CrashNote(steps);
        OPEN.add(note);
        writeOpen();
        return note;
    }

    /** What a JVM that has ended left in its file, if anything. */
    public static String read(Path file) {
        try {
            return Files.readString(file);
        } catch (IOException none) {
            return "";
        }
    }

    /** Says that the work is over, and that nothing is to be made of how the JVM ends. */
    public static synchronized void withdraw() {
        write("over");
    }

    @Override
    public void close() {
        synchronized (CrashNote.class) {
            OPEN.remove(this);
            writeOpen();
        }
    }

    private static void writeOpen() {
        write(OPEN.stream().map(note -> "in " + note.steps).distinct().collect(Collectors.joining(", or ")));
    }

    /** Not through a channel, which a cancelled task's interrupt would close. */
    private static void write(String note) {
        if (FILE == null) {
            return;
        }
        byte[] text = note.getBytes(UTF_8);
        try (RandomAccessFile file = new RandomAccessFile(FILE, "rw")) {
            file.write(text);
            file.setLength(text.length);
        } catch (IOException e) {
            System.getLogger(CrashNote.class.getName()).log(System.Logger.Level.DEBUG, "Cannot write " + FILE, e);
        }
    }
}
