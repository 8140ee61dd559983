package dev.croupier.coordinator.job;

import dev.croupier.coordinator.events.Notice;
import dev.croupier.coordinator.events.Totals;
import dev.croupier.coordinator.pods.PodState;
import dev.croupier.coordinator.pods.Wanted;
import dev.croupier.crd.ShuffleJobStatus;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;

/**
 * A job at one moment.
 *
 * @param status without what only the operator knows: the image, the driver's pod and the generations
 * @param obstacle what keeps it from moving, unless it is held or has ended
 * @param starvedSince since when it has had work to do and could not, for want of quota or room for an executor or a
 *     server. A wait for the driver does not count here.
 * @param notices the last few, oldest first
 * @param commitRequest for {@link Job#allowCommit}, while the driver waits for that
 */
public record Snapshot(
        ShuffleJobStatus status,
        Wanted wanted,
        Optional<PodState.Blocked> obstacle,
        Optional<Instant> starvedSince,
        Totals totals,
        List<Notice> notices,
        OptionalLong commitRequest) {}
