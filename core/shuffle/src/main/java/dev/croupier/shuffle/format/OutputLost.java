package dev.croupier.shuffle.format;

import java.io.IOException;

/** A map output's file is missing, or is not what its task wrote. */
public final class OutputLost extends IOException {
    OutputLost() {
        super("it is missing or damaged");
    }
}
