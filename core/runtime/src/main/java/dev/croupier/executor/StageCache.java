package dev.croupier.executor;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import com.google.protobuf.ByteString;
import dev.croupier.proto.ExecutorServiceGrpc;
import dev.croupier.proto.GetCodeRequest;
import dev.croupier.proto.MapLocation;
import dev.croupier.proto.MapOutputs;
import dev.croupier.proto.ShuffleVersion;
import dev.croupier.protocol.CoordinatorLink;
import io.grpc.Status;
import io.grpc.StatusException;
import java.io.IOException;
import java.util.List;
import java.util.Optional;

/** What the tasks of a stage share, downloaded once. It keeps that of many, since stages may run side by side. */
final class StageCache {
    private static final int CODES_KEPT = 4;
    private static final int SHUFFLES_KEPT = 16;

    /** As downloaded. Decoded, it takes several times as much. */
    private static final int BYTES_KEPT = 1 << 20;

    private final CoordinatorLink coordinator;
    private final TaskCodes decoder;
    private final Cache<String, Sized<TaskCodes.Decoded>> codes = lastUsed(CODES_KEPT);

    /** By the bytes of a ShuffleVersion: hashing the message itself would load all of protobuf's descriptors. */
    private final Cache<ByteString, Sized<List<MapLocation>>> outputs = lastUsed(SHUFFLES_KEPT);

    record Sized<V>(V value, int bytes) {}

    StageCache(CoordinatorLink coordinator, TaskCodes decoder) {
        this.decoder = decoder;
        this.coordinator = coordinator;
    }

    synchronized TaskCodes.Decoded code(String codeId) throws IOException {
        TaskCodes.Decoded code = Optional.ofNullable(codes.getIfPresent(codeId))
                .map(Sized::value)
                .orElse(null);
        if (code == null) {
            GetCodeRequest request =
                    GetCodeRequest.newBuilder().setCodeId(codeId).build();
            ByteString bytes = coordinator.call(
                    ExecutorServiceGrpc::newBlockingV2Stub, stub -> CoordinatorLink.join(stub.getCode(request)));
            code = decoder.decode(bytes.toByteArray());
            codes.put(codeId, new Sized<>(code, bytes.size()));
        }
        return code;
    }

    /** The outputs of one of a task's inputs. Empty if they have changed since the task was launched. */
    synchronized Optional<List<MapLocation>> outputs(ShuffleVersion input) throws IOException {
        ByteString key = input.toByteString();
        if (outputs.getIfPresent(key) == null) {
            Optional<ByteString> bytes =
                    coordinator.call(ExecutorServiceGrpc::newBlockingV2Stub, stub -> download(stub, input));
            if (bytes.isPresent()) {
                outputs.put(
                        key,
                        new Sized<>(
                                MapOutputs.parseFrom(bytes.get()).getLocationsList(),
                                bytes.get().size()));
            }
        }
        return Optional.ofNullable(outputs.getIfPresent(key)).map(Sized::value);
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

    /** Always keeps a few values, and more for as long as they are small together. */
    static <K, V> Cache<K, Sized<V>> lastUsed(int alwaysKept) {
        return CacheBuilder.newBuilder()
                .concurrencyLevel(1)
                .maximumWeight(BYTES_KEPT)
                .weigher((K key, Sized<V> value) -> Math.min(value.bytes(), BYTES_KEPT / alwaysKept))
                .build();
    }
}
