package dev.croupier.cli.local;

import java.io.File;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.io.Serializable;
import java.nio.file.Files;

/** How a test and its tasks, in whichever JVM, count things and wait for each other: by files in a folder. */
record Marks(File folder) implements Serializable {
    /** Leaves a mark with this JVM's process id, and returns how many there now are of that name. */
    int add(String name) throws IOException {
        for (int count = 1; ; count++) {
            File mark = new File(folder, name + "." + count);
            if (mark.createNewFile()) {
                Files.writeString(
                        mark.toPath(), Long.toString(ProcessHandle.current().pid()));
                return count;
            }
        }
    }

    int count(String name) {
        int count = 0;
        while (new File(folder, name + "." + (count + 1)).length() > 0) {
            count++;
        }
        return count;
    }

    /** The process that left the first mark of a name. */
    long process(String name) throws IOException {
        waitFor(name, 1);
        return Long.parseLong(Files.readString(new File(folder, name + ".1").toPath()));
    }

    void waitFor(String name, int count) throws InterruptedIOException {
        try {
            while (count(name) < count) {
                Thread.sleep(20);
            }
        } catch (InterruptedException e) {
            throw new InterruptedIOException("while waiting for " + name);
        }
    }

    static void signal(String signal, long process) throws IOException {
        new ProcessBuilder("sh", "-c", "kill -" + signal + " " + process)
                .start()
                .onExit()
                .join();
    }

    static void signalSelf(String signal) throws IOException {
        signal(signal, ProcessHandle.current().pid());
    }
}
