package dev.croupier.protocol;

import java.security.SecureRandom;
import java.util.HexFormat;

/** A job's UID, and the secret that only its own pods and its coordinator know. */
public record JobIdentity(String uid, String token) {
    private static final int TOKEN_BYTES = 32;

    public static JobIdentity withNewToken(String uid) {
        byte[] token = new byte[TOKEN_BYTES];
        new SecureRandom().nextBytes(token);
        return new JobIdentity(uid, HexFormat.of().formatHex(token));
    }

    /** Leaves out the token, so that it reaches no log. */
    @Override
    public String toString() {
        return uid;
    }
}
