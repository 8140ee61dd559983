package dev.croupier.operator.security;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.croupier.protocol.JobIdentity;
import dev.croupier.protocol.JobKey;
import dev.croupier.protocol.ProcessSettings;
import io.fabric8.kubernetes.api.model.Secret;
import java.math.BigInteger;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.spec.ECGenParameterSpec;
import java.time.Instant;
import java.util.Base64;
import java.util.Date;
import java.util.Map;
import java.util.TreeMap;
import org.bouncycastle.asn1.x500.X500Name;
import org.bouncycastle.asn1.x509.Extension;
import org.bouncycastle.asn1.x509.GeneralName;
import org.bouncycastle.asn1.x509.GeneralNames;
import org.bouncycastle.cert.CertIOException;
import org.bouncycastle.cert.X509CertificateHolder;
import org.bouncycastle.cert.jcajce.JcaX509CertificateConverter;
import org.bouncycastle.cert.jcajce.JcaX509v3CertificateBuilder;
import org.bouncycastle.operator.OperatorCreationException;
import org.bouncycastle.operator.jcajce.JcaContentSignerBuilder;

/** Makes a job's token and TLS key, and moves them in and out of the job's Secret, the only place that stores them. */
public final class JobCredentials {
    private static final String TOKEN = "token";
    private static final String CERTIFICATE = "certificate";
    private static final String PRIVATE_KEY = "private-key";

    /** The key in the Secret for each variable that a pod takes from it. */
    public static final Map<String, String> SECRET_KEYS = Map.of(
            ProcessSettings.TOKEN_VARIABLE, TOKEN,
            ProcessSettings.CERTIFICATE_VARIABLE, CERTIFICATE,
            ProcessSettings.PRIVATE_KEY_VARIABLE, PRIVATE_KEY);

    /**
     * RFC 5280's date for a certificate with no set end. Only the job's pods trust it, so it ends with the job, and an
     * earlier date could only break a job that was suspended or queued for long.
     */
    private static final Instant NO_EXPIRY = Instant.parse("9999-12-31T23:59:59Z");

    private JobCredentials() {}

    public static JobIdentity create(String uid) {
        return JobIdentity.withNewToken(uid).withKey(newKey(uid));
    }

    /** The data of the job's Secret. */
    public static Map<String, String> write(JobIdentity identity) {
        JobKey key = identity.key().orElseThrow();
        Map<String, String> data = new TreeMap<>(
                Map.of(TOKEN, identity.token(), CERTIFICATE, key.certificateText(), PRIVATE_KEY, key.privateKeyText()));
        data.replaceAll((name, text) -> Base64.getEncoder().encodeToString(text.getBytes(UTF_8)));
        return data;
    }

    /** What {@link #write} stored. The Secret is immutable, so that is still whole. */
    public static JobIdentity read(String uid, Secret secret) {
        return new JobIdentity(uid, text(secret, TOKEN))
                .withKey(JobKey.parse(text(secret, CERTIFICATE), text(secret, PRIVATE_KEY)));
    }

    private static String text(Secret secret, String name) {
        return new String(Base64.getDecoder().decode(secret.getData().get(name)), UTF_8);
    }

    private static JobKey newKey(String uid) {
        try {
            KeyPairGenerator generator = KeyPairGenerator.getInstance(JobKey.ALGORITHM);
            generator.initialize(new ECGenParameterSpec("secp256r1"));
            KeyPair pair = generator.generateKeyPair();
            X500Name name = new X500Name("CN=" + uid);
            GeneralNames host = new GeneralNames(new GeneralName(GeneralName.dNSName, JobKey.serverName(uid)));
            // Valid since long ago, whatever a node's clock says.
            X509CertificateHolder certificate = new JcaX509v3CertificateBuilder(
                            name,
                            BigInteger.ONE,
                            Date.from(Instant.EPOCH),
                            Date.from(NO_EXPIRY),
                            name,
                            pair.getPublic())
                    .addExtension(Extension.subjectAlternativeName, false, host)
                    .build(new JcaContentSignerBuilder("SHA256withECDSA").build(pair.getPrivate()));
            return new JobKey(new JcaX509CertificateConverter().getCertificate(certificate), pair.getPrivate());
        } catch (GeneralSecurityException | OperatorCreationException | CertIOException e) {
            throw new IllegalStateException("this JDK cannot make a TLS key", e);
        }
    }
}
