package dev.warptune.coordinator.access;

import dev.warptune.common.content.Hash;
import dev.warptune.common.problem.Problem;
import dev.warptune.coordinator.store.DataFolder;
import dev.warptune.coordinator.transport.Pem;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.Certificate;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;

/** A self-signed certificate, made once for a data folder. Clients know it by the hash in their token. */
public record Identity(KeyStore keys, Hash fingerprint, String certificatePem, String privateKeyPem) {
    /** The key store's format requires a password. The file's permissions are what protect the key. */
    public static final String PASSWORD = "warptune";

    private static final String ALIAS = "coordinator";

    /** @param host the name that a new certificate gets, for tools that check names */
    public static Identity of(DataFolder data, Path scratch, String host) throws InterruptedException {
        Path file = data.root().resolve("identity.p12");
        try {
            if (!Files.exists(file)) {
                PrivateFile.write(file, make(scratch.resolve("identity.p12"), host));
            }
            KeyStore keys = KeyStore.getInstance(file.toFile(), PASSWORD.toCharArray());
            Certificate certificate = keys.getCertificate(ALIAS);
            Files.writeString(data.root().resolve("certificate.pem"), Pem.of(certificate));
            String key = Pem.of(keys.getKey(ALIAS, PASSWORD.toCharArray()));
            return new Identity(keys, Hash.of(certificate.getEncoded()), Pem.of(certificate), key);
        } catch (IOException | GeneralSecurityException e) {
            throw Problem.environment("cannot set up TLS with " + file + ": " + Problem.rootCause(e), e);
        }
    }

    /** Runs keytool, because Java 17 has no public API for making a certificate. */
    private static byte[] make(Path draft, String host) throws IOException, InterruptedException {
        Files.setPosixFilePermissions(draft.getParent(), PosixFilePermissions.fromString("rwx------"));
        String name = (host.matches("[0-9.]+|.*:.*") ? "ip:" : "dns:") + host;
        String keytool =
                Path.of(System.getProperty("java.home"), "bin", "keytool").toString();
        List<String> command = new ArrayList<>(List.of(keytool, "-genkeypair", "-keystore", draft.toString()));
        command.addAll(List.of("-alias", ALIAS, "-storepass", PASSWORD, "-keyalg", "EC", "-groupname", "secp256r1"));
        command.addAll(List.of("-dname", "CN=warptune", "-startdate", "-2d", "-validity", "36500"));
        command.addAll(List.of("-ext", "san=" + name + ",dns:localhost"));
        Process process = new ProcessBuilder(command).redirectErrorStream(true).start();
        if (!process.waitFor(1, TimeUnit.MINUTES) || process.exitValue() != 0) {
            process.toHandle().destroyForcibly();
            throw new IOException(new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8).strip());
        }
        return Files.readAllBytes(draft);
    }

    /** Omits the private key. */
    @Override
    public String toString() {
        return "the certificate " + fingerprint.brief();
    }
}
