package dev.croupier.shuffle;

import java.io.IOException;

/** A map output did not fit on its shuffle volume. Unlike a full scratch space, the coordinator can mend that. */
public final class VolumeFull extends IOException {
    private static final long serialVersionUID = 1L;

    public VolumeFull(String volumeId, IOException cause) {
        super("shuffle volume " + volumeId + " is full: " + cause.getMessage(), cause);
    }
}
