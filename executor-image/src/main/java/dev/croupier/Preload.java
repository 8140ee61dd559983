package dev.croupier;

import static java.util.concurrent.TimeUnit.SECONDS;

import dev.croupier.lineage.Serialization;
import dev.croupier.proto.LineageProtos;
import dev.croupier.protocol.Address;
import dev.croupier.protocol.JobIdentity;
import dev.croupier.protocol.Transport;
import dev.croupier.table.sql.Instances;
import io.grpc.Server;
import java.io.IOException;
import java.io.Serializable;
import java.text.DecimalFormatSymbols;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadPoolExecutor;

/**
 * Does on another thread, and in the order of need, what is slow only the first time. A job's start is otherwise one
 * long chain, beside which all other cores stand idle. A fault is ignored here, since the job will meet it too.
 */
public final class Preload {
    private static final int EXIT_PATIENCE_SECONDS = 10;
    private static final ExecutorService LOADER =
            new ScheduledThreadPoolExecutor(1, Preload::thread, new ThreadPoolExecutor.DiscardPolicy());

    static {
        Runtime.getRuntime().addShutdownHook(new Thread(Preload::finish));
    }

    /** Has the kinds of fields that task code has. The JVM generates code to compare and to deserialize each kind. */
    private record Sample(String text, List<String> items, long size, int count, boolean flag)
            implements Serializable {}

    private Preload() {}

    /** For a JVM that is about to read a job file, and to run that job in threads. */
    public static void localRun() {
        start(Preload::connect);
        databases(1);
        start(Preload::copyRecord);
        start(LineageProtos::getDescriptor);
        start(DecimalFormatSymbols::getInstance);
    }

    /** Starts {@code count} instances of DuckDB: a driver needs one, and an executor one for each core. */
    public static void databases(int count) {
        LOADER.execute(() -> Instances.prepare(count));
    }

    private static void start(Callable<?> work) {
        var unused = LOADER.submit(work);
    }

    private static Server connect() throws IOException {
        Address address = Address.inProcess();
        JobIdentity identity = JobIdentity.withNewToken("preload");
        Server server = Transport.serve(address, identity);
        Transport.channel(address, identity).shutdownNow();
        return server.shutdownNow();
    }

    private static boolean copyRecord() throws IOException {
        Sample sample = new Sample("", List.of(""), 0, 0, false);
        return sample.equals(Serialization.fromBytes(Serialization.toBytes(sample)));
    }

    /** DuckDB's library must not be torn down under a thread that is inside it. */
    private static void finish() {
        LOADER.shutdownNow();
        try {
            LOADER.awaitTermination(EXIT_PATIENCE_SECONDS, SECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private static Thread thread(Runnable work) {
        Thread thread = new Thread(work, "preload");
        thread.setDaemon(true);
        return thread;
    }
}
