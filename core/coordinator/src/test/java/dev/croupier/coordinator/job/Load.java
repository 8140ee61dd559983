package dev.croupier.coordinator.job;

import com.google.protobuf.ByteString;
import dev.croupier.coordinator.pods.PodState;
import dev.croupier.coordinator.pods.Wanted;
import dev.croupier.crd.JobCondition;
import dev.croupier.crd.ShuffleJobSpec;
import dev.croupier.crd.ShuffleJobStatus;
import dev.croupier.proto.Acknowledged;
import dev.croupier.proto.Action;
import dev.croupier.proto.Chunk;
import dev.croupier.proto.DriverHeartbeat;
import dev.croupier.proto.ExecutorHeartbeat;
import dev.croupier.proto.ExecutorServiceGrpc;
import dev.croupier.proto.FinishJobRequest;
import dev.croupier.proto.GetCodeRequest;
import dev.croupier.proto.MapLocation;
import dev.croupier.proto.MapStatus;
import dev.croupier.proto.Materialize;
import dev.croupier.proto.PullTaskRequest;
import dev.croupier.proto.ServerHeartbeat;
import dev.croupier.proto.SubmitActionRequest;
import dev.croupier.proto.Task;
import dev.croupier.proto.TaskReport;
import dev.croupier.protocol.Chunks;
import dev.croupier.protocol.JobIdentity;
import dev.croupier.protocol.Transport;
import io.grpc.stub.StreamObserver;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.SplittableRandom;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * Jobs of one shuffle each, whose pods never fail, played against real coordinators on one thread with a fake clock.
 * Each message is a batch by itself, which is the most that a mailbox can cost.
 */
final class Load {
    record Size(int jobs, int maps, int reducers, int executors) {
        long allTasks() {
            return (long) jobs * (maps + reducers);
        }
    }

    private static final int TICK_MILLIS = 200;
    private static final int HEARTBEAT_MILLIS = (int) Transport.HEARTBEAT_INTERVAL.toMillis();
    private static final int POD_START_MILLIS = 3_000;
    private static final int TASK_MILLIS = 2_000;

    /** What happens in each of the next milliseconds. Unlike a heap, it costs the same however full it is. */
    private final List<Queue<Runnable>> calendar = Stream.<Queue<Runnable>>generate(ArrayDeque::new)
            .limit(2 * POD_START_MILLIS)
            .toList();

    private final Queue<Runnable> mailboxes = new ArrayDeque<>();
    private final SplittableRandom random = new SplittableRandom(1);
    private final Size size;
    private final List<Pods> jobs = new ArrayList<>();
    private long now;
    private int unfinished;

    Load(Size size) throws IOException {
        this.size = size;
        ShuffleJobSpec spec =
                Specs.parse("{'executors': {'reuse': true, 'cores': 1, 'max': " + size.executors() + "}}");
        for (unfinished = 0; unfinished < size.jobs(); unfinished++) {
            Pods job = new Pods(spec);
            jobs.add(job);
            within(TICK_MILLIS, job::start);
        }
    }

    /** Returns the status of each job, or throws unless all are complete with one attempt at each task. */
    List<ShuffleJobStatus> run() {
        long limit = 60_000 + 5L * TASK_MILLIS * (size.maps() + size.reducers()) / size.executors();
        for (; unfinished > 0 && now < limit; now++) {
            Queue<Runnable> due = calendar.get((int) (now % calendar.size()));
            while (!due.isEmpty()) {
                due.remove().run();
                while (!mailboxes.isEmpty()) {
                    mailboxes.remove().run();
                }
            }
        }
        List<Snapshot> ends =
                jobs.stream().map(job -> job.coordinator.job().snapshot()).toList();
        for (Snapshot end : ends) {
            if (end.status().holding(JobCondition.COMPLETE).isEmpty()
                    || end.totals().attemptsLaunched() != size.maps() + size.reducers()) {
                throw new IllegalStateException("a job did not run each task once: " + end.status());
            }
        }
        return ends.stream().map(Snapshot::status).toList();
    }

    private void after(int millis, Runnable work) {
        calendar.get((int) ((now + millis) % calendar.size())).add(work);
    }

    private void within(int millis, Runnable work) {
        after(random.nextInt(1, millis), work);
    }

    /** A call whose last message is acted on a millisecond after it is sent. */
    private <T> Answer<T> then(Consumer<T> work) {
        return new Answer<>() {
            @Override
            public void onCompleted() {
                after(1, () -> work.accept(messages.get(messages.size() - 1)));
            }

            @Override
            public void onError(Throwable error) {
                after(1, () -> {
                    throw new IllegalStateException(error);
                });
            }
        };
    }

    /** The launcher, driver and servers of one job. */
    private final class Pods {
        final SimulatedCoordinator coordinator;
        private final Map<String, PodState> started = new HashMap<>();
        private Wanted seen;
        private boolean finished;

        Pods(ShuffleJobSpec spec) {
            JobDefinition definition = new JobDefinition(new JobIdentity("uid", "token"), "load", spec, Instant.EPOCH);
            coordinator = new SimulatedCoordinator(
                    definition, mailboxes::add, () -> Instant.ofEpochMilli(now), random.split(), () -> {});
        }

        void start() {
            String driver = coordinator.job().snapshot().wanted().driverId();
            every(TICK_MILLIS, this::tick);
            every(
                    HEARTBEAT_MILLIS,
                    () -> coordinator.drivers.heartbeat(
                            DriverHeartbeat.newBuilder().setDriverId(driver).build(), new Answer<>()));
            Action.Builder reduce = JobStory.chain("words", size.reducers(), size.maps()).toBuilder();
            reduce.getShufflesBuilder(0).getShuffleBuilder().setBuckets(size.reducers());
            Action materialize = reduce.clone()
                    .setId("sizes")
                    .setMaterialize(Materialize.newBuilder()
                            .addShuffleIds(reduce.getShuffles(0).getShuffle().getId()))
                    .build();
            FinishJobRequest ending =
                    FinishJobRequest.newBuilder().setDriverId(driver).build();
            submit(
                    driver,
                    materialize,
                    () -> submit(
                            driver,
                            reduce.build(),
                            () -> coordinator.drivers.finishJob(ending, then(acknowledged -> {
                                finished = true;
                                unfinished--;
                            }))));
        }

        void every(int millis, Runnable work) {
            if (!finished) {
                work.run();
                after(millis, () -> every(millis, work));
            }
        }

        private void submit(String driver, Action action, Runnable next) {
            StreamObserver<Chunk> upload = coordinator.drivers.submitAction(then(answer -> next.run()));
            Chunks.split(SubmitActionRequest.newBuilder()
                            .setDriverId(driver)
                            .setAction(action)
                            .build()
                            .toByteString())
                    .forEach(upload::onNext);
            upload.onCompleted();
        }

        private void tick() {
            coordinator.tickAndPublish();
            Wanted wanted = coordinator.job().snapshot().wanted();
            if (!wanted.equals(seen)) {
                seen = wanted;
                wanted.volumes().forEach(volume -> launch(volume.serverId(), () -> serve(volume)));
                wanted.executors()
                        .forEach(executor -> launch(executor.id(), () -> new Executor(this, executor).start()));
                coordinator.job().observe(started);
            }
        }

        private void launch(String id, Runnable main) {
            if (started.putIfAbsent(id, new PodState.Running()) == null) {
                within(POD_START_MILLIS, main);
            }
        }

        private void serve(Wanted.Volume volume) {
            ServerHeartbeat heartbeat = ServerHeartbeat.newBuilder()
                    .setServerId(volume.serverId())
                    .setVolumeId(volume.id())
                    .setAddress("server:1")
                    .build();
            every(HEARTBEAT_MILLIS, () -> coordinator.volumes.heartbeat(heartbeat, new Answer<>()));
        }
    }

    /** It has one slot, and downloads the code and the inputs of each stage once. */
    private final class Executor {
        private final Pods job;
        private final ExecutorServiceGrpc.AsyncService coordinator;
        private final Wanted.Executor wanted;
        private String codeId = "";
        private Task running;

        Executor(Pods job, Wanted.Executor wanted) {
            this.job = job;
            this.wanted = wanted;
            coordinator = job.coordinator.executors;
        }

        void start() {
            job.every(HEARTBEAT_MILLIS, () -> {
                ExecutorHeartbeat.Builder heartbeat =
                        ExecutorHeartbeat.newBuilder().setExecutorId(wanted.id());
                if (running != null) {
                    heartbeat.addAttemptIds(running.getAttemptId()).addTasks(running);
                }
                coordinator.heartbeat(heartbeat.build(), new Answer<>());
            });
            pull();
        }

        private void pull() {
            running = null;
            coordinator.pullTask(
                    PullTaskRequest.newBuilder().setExecutorId(wanted.id()).build(), then(reply -> {
                        if (reply.hasTask()) {
                            run(reply.getTask());
                        } else if (!reply.getExit()) {
                            pull();
                        }
                    }));
        }

        private void run(Task task) {
            running = task;
            if (!codeId.equals(task.getCodeId())) {
                codeId = task.getCodeId();
                coordinator.getCode(
                        GetCodeRequest.newBuilder().setCodeId(codeId).build(), new Answer<>());
                task.getInputsList().forEach(input -> coordinator.getMapOutputs(input, then(chunk -> {})));
            }
            after(
                    random.nextInt(TASK_MILLIS / 2, TASK_MILLIS * 3 / 2),
                    () -> coordinator.reportTask(success(task), then(acknowledged -> pull())));
        }

        private TaskReport success(Task task) {
            TaskReport.Builder report = TaskReport.newBuilder()
                    .setExecutorId(wanted.id())
                    .setAttemptId(task.getAttemptId())
                    .setTask(task);
            if (task.hasResult()) {
                return report.setResultDelivered(Acknowledged.getDefaultInstance())
                        .build();
            }
            return report.setMapStatus(MapStatus.newBuilder()
                            .setShuffleId(task.getShuffle().getId())
                            .setLocation(MapLocation.newBuilder()
                                    .setMapIndex(task.getPartition())
                                    .setAttemptId(task.getAttemptId())
                                    .setVolumeId(wanted.volumeId().orElseThrow()))
                            .setBytes(128 << 20)
                            .setDigest(ByteString.copyFromUtf8(task.getAttemptId()))
                            .setInputVersion(task.getInputVersion()))
                    .build();
        }
    }
}
