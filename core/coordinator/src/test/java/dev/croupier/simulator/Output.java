package dev.croupier.simulator;

import com.google.protobuf.ByteString;
import dev.croupier.proto.MapLocation;
import dev.croupier.proto.MapStatus;
import dev.croupier.proto.Task;

/** What one attempt has put out: a file on a disk, or a result in a driver. */
final class Output {
    final Task task;
    final Stage stage;
    final Value value;

    /** Null for a result. */
    final Disk disk;

    /** Its buckets fail their checksums, though an inventory still lists it. */
    boolean damaged;

    Output(Task task, Stage stage, Value value, Disk disk) {
        this.task = task;
        this.stage = stage;
        this.value = value;
        this.disk = disk;
    }

    String attemptId() {
        return task.getAttemptId();
    }

    /** Its number among the program's maps. */
    int map() {
        return stage.firstMap() + task.getPartition();
    }

    int roll() {
        return value.roll(map());
    }

    MapStatus status() {
        return MapStatus.newBuilder()
                .setShuffleId(stage.name())
                .setLocation(MapLocation.newBuilder()
                        .setMapIndex(task.getPartition())
                        .setAttemptId(attemptId())
                        .setVolumeId(disk.id))
                .setBytes(1 << 20)
                .setRecords(1)
                .setDigest(ByteString.copyFromUtf8(Long.toHexString(value.data)))
                .setInputVersion(task.getInputVersion())
                .build();
    }

    /** Names an attempt in a trace. */
    static String label(Task task) {
        String id = task.getAttemptId();
        return (task.hasShuffle() ? task.getShuffle().getId() : task.getResult().getActionId()) + "/"
                + task.getPartition() + "#" + id.substring(Math.max(0, id.length() - 4));
    }

    @Override
    public String toString() {
        return label(task);
    }
}
