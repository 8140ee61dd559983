package dev.croupier.simulator;

import dev.croupier.proto.Acknowledged;
import dev.croupier.proto.DiscardedOutput;
import dev.croupier.proto.Inventory;
import dev.croupier.proto.MapStatus;
import dev.croupier.proto.ServerHeartbeat;
import dev.croupier.proto.ServerHeartbeatReply;
import java.util.List;

/** A shuffle server. Readers look at its disk while they can reach it. */
final class ServerModel extends Pod {
    private static final int OUTPUTS_IN_A_PAGE = 4;

    private boolean listing;

    ServerModel(World world, String id, Disk disk) {
        super(world, id, disk);
    }

    @Override
    void main() {
        ServerHeartbeat heartbeat = ServerHeartbeat.newBuilder()
                .setServerId(name)
                .setVolumeId(disk.id)
                .setAddress(name)
                .build();
        new Call<ServerHeartbeatReply>(
                        this, (operator, reply) -> operator.coordinator.volumes.heartbeat(heartbeat, reply))
                .witnessedBy((operator, reply) -> world.thrift.serverAnswered(operator, disk, reply))
                .send(this::obey);
    }

    private void obey(ServerHeartbeatReply reply) {
        for (DiscardedOutput discarded : reply.getDeleteList()) {
            Output file = disk.files.remove(discarded.getAttemptId());
            if (file != null) {
                say(() -> "deletes " + file);
                world.thrift.deleted(file);
            }
        }
        if (reply.getExit()) {
            dismissed();
            return;
        }
        if (reply.getReportInventory() && !listing) {
            listing = true;
            List<Output> files = List.copyOf(disk.files.values());
            say(() -> "lists " + files);
            report(files.stream().map(Output::status).toList(), false);
        }
        onNextBeat(this::main);
    }

    private void report(List<MapStatus> outputs, boolean continued) {
        int size = Math.min(OUTPUTS_IN_A_PAGE, outputs.size());
        Inventory page = Inventory.newBuilder()
                .setServerId(name)
                .setVolumeId(disk.id)
                .addAllOutputs(outputs.subList(0, size))
                .setContinued(continued)
                .setLast(size == outputs.size())
                .build();
        new Call<Acknowledged>(this, (operator, reply) -> operator.coordinator.volumes.reportInventory(page, reply))
                .witnessedBy((operator, reply) -> world.thrift.inventoryArrived(operator, this, page))
                .onBreak(() -> listing = false)
                .send(acknowledged -> {
                    listing = !page.getLast();
                    if (listing) {
                        report(outputs.subList(size, outputs.size()), true);
                    }
                });
    }
}
