package dev.croupier.lineage;

import dev.croupier.storage.Storages;
import java.io.IOException;
import java.io.Serializable;
import java.nio.file.Path;

/** The classes that a job brings, in a form from which any of its processes can load them. Equal ones share a loader. */
public interface UserClasses extends Serializable {
    /** Loads from copies that it makes inside {@code scratch}. */
    ClassLoader load(Storages storages, Path scratch) throws IOException;
}
