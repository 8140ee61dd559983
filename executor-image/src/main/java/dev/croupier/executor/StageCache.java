package dev.croupier.executor;

import com.google.protobuf.ByteString;
import dev.croupier.lineage.Serialization;
import dev.croupier.lineage.TaskCode;
import dev.croupier.process.CoordinatorLink;
import dev.croupier.proto.ExecutorServiceGrpc;
import dev.croupier.proto.GetCodeRequest;
import dev.croupier.proto.MapLocation;
import dev.croupier.proto.MapOutputs;
import dev.croupier.proto.ShuffleVersion;
import dev.croupier.proto.Task;
import io.grpc.Status;
import io.grpc.StatusException;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What the tasks of a stage share, downloaded once. An executor works on one stage at a time, so one is kept. */
final class StageCache {
    private final CoordinatorLink coordinator;

    /** By the bytes of a ShuffleVersion: hashing the message itself would load all of protobuf's descriptors. */
    private final Map<ByteString, List<MapLocation>> outputs = new HashMap<>();

    private String codeId = "";
    private @Nullable TaskCode code;

    StageCache(CoordinatorLink coordinator) {
        this.coordinator = coordinator;
    }

    synchronized TaskCode code(Task task) throws IOException {
        if (code == null || !codeId.equals(task.getCodeId())) {
            GetCodeRequest request =
                    GetCodeRequest.newBuilder().setCodeId(task.getCodeId()).build();
            ByteString bytes = coordinator.call(
                    ExecutorServiceGrpc::newBlockingV2Stub, stub -> CoordinatorLink.join(stub.getCode(request)));
            code = (TaskCode) Serialization.fromBytes(bytes.toByteArray());
            codeId = task.getCodeId();
        }
        return code;
    }

    /** The outputs of one of the task's inputs. Empty if they have changed since the task was launched. */
    synchronized Optional<List<MapLocation>> outputs(Task task, ShuffleVersion input) throws IOException {
        ByteString key = input.toByteString();
        if (!outputs.containsKey(key)) {
            outputs.keySet().retainAll(task.getInputsList().stream().map(ShuffleVersion::toByteString).toList());
            Optional<ByteString> bytes =
                    coordinator.call(ExecutorServiceGrpc::newBlockingV2Stub, stub -> download(stub, input));
            if (bytes.isPresent()) {
                outputs.put(key, MapOutputs.parseFrom(bytes.get()).getLocationsList());
            }
        }
        return Optional.ofNullable(outputs.get(key));
    }

    private static Optional<ByteString> download(
            ExecutorServiceGrpc.ExecutorServiceBlockingV2Stub stub, ShuffleVersion input)
            throws StatusException, InterruptedException {
        try {
            return Optional.of(CoordinatorLink.join(stub.getMapOutputs(input)));
        } catch (StatusException e) {
            if (e.getStatus().getCode() == Status.Code.NOT_FOUND) {
                return Optional.empty();
            }
            throw e;
        }
    }
}
