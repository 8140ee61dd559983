package dev.croupier.protocol;

import java.security.SecureRandom;
import java.util.HexFormat;
import java.util.Optional;

/**
 * A job's UID, and the secrets that only its own pods and its coordinator know.
 *
 * @param key for TLS, which a job on one machine's loopback does without
 */
public record JobIdentity(String uid, String token, Optional<JobKey> key) {
    private static final int TOKEN_BYTES = 32;

    public JobIdentity(String uid, String token) {
        this(uid, token, Optional.empty());
    }

    public static JobIdentity withNewToken(String uid) {
        byte[] token = new byte[TOKEN_BYTES];
        new SecureRandom().nextBytes(token);
        return new JobIdentity(uid, HexFormat.of().formatHex(token));
    }

    public JobIdentity withKey(JobKey newKey) {
        return new JobIdentity(uid, token, Optional.of(newKey));
    }

    /** Leaves out the secrets, so that they reach no log. */
    @Override
    public String toString() {
        return uid;
    }
}
