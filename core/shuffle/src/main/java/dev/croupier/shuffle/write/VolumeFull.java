package dev.croupier.shuffle.write;

import dev.croupier.failure.Faults;
import java.io.IOException;

/** A shuffle volume is full or broken. Unlike a full scratch space, the coordinator can mend that. */
public final class VolumeFull extends IOException {
    public VolumeFull(String volumeId, IOException cause) {
        super(
                "shuffle volume " + volumeId + (Faults.isDiskFull(cause) ? " is full: " : " cannot be written: ")
                        + cause.getMessage(),
                cause);
    }
}
