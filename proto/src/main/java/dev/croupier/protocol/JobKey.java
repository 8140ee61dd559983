package dev.croupier.protocol;

import java.io.ByteArrayInputStream;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.PrivateKey;
import java.security.cert.CertificateEncodingException;
import java.security.cert.CertificateFactory;
import java.security.cert.X509Certificate;
import java.security.spec.PKCS8EncodedKeySpec;
import java.util.Base64;

/**
 * The TLS key of one job, with its self-signed certificate. Whatever serves the job shows this certificate, and the
 * job's pods trust no other, so there is no authority to guard or renew.
 */
public record JobKey(X509Certificate certificate, PrivateKey privateKey) {
    public static final String ALGORITHM = "EC";

    /**
     * Reads what {@link #certificateText} and {@link #privateKeyText} wrote.
     *
     * @throws IllegalArgumentException if either is anything else
     */
    public static JobKey parse(String certificate, String privateKey) {
        Base64.Decoder base64 = Base64.getDecoder();
        try {
            return new JobKey(
                    (X509Certificate) CertificateFactory.getInstance("X.509")
                            .generateCertificate(new ByteArrayInputStream(base64.decode(certificate))),
                    KeyFactory.getInstance(ALGORITHM)
                            .generatePrivate(new PKCS8EncodedKeySpec(base64.decode(privateKey))));
        } catch (GeneralSecurityException e) {
            throw new IllegalArgumentException("the job's TLS key cannot be read: " + e.getMessage(), e);
        }
    }

    /** The name that the job's certificate is for, and that a client asks a server for. It is never looked up. */
    public static String serverName(String uid) {
        return uid + Tls.DOMAIN;
    }

    public String certificateText() {
        try {
            return Base64.getEncoder().encodeToString(certificate.getEncoded());
        } catch (CertificateEncodingException e) {
            throw new IllegalStateException(e);
        }
    }

    public String privateKeyText() {
        return Base64.getEncoder().encodeToString(privateKey.getEncoded());
    }

    /** Leaves out the private key, so that it reaches no log. */
    @Override
    public String toString() {
        return certificate.getSubjectX500Principal().toString();
    }
}
