package dev.warptune.coordinator.transport;

import dev.warptune.common.problem.Problem;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.Key;
import java.security.KeyStore;
import java.security.cert.Certificate;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Properties;
import org.jspecify.annotations.Nullable;

/** A standard Kafka client properties file, and a form of it that can be sent to machines that lack its key stores. */
public final class ClientProperties {
    private ClientProperties() {}

    /** @param file null when the cluster needs nothing but its address */
    public static Map<String, String> read(String bootstrap, @Nullable Path file) {
        Properties properties = new Properties();
        if (file != null) {
            try {
                // Kafka's own tools read this encoding. A byte-order mark would become part of the first key.
                String text = Files.readString(file, StandardCharsets.ISO_8859_1);
                properties.load(new java.io.StringReader(text.replaceFirst("^\u00ef\u00bb\u00bf", "")));
            } catch (IOException | IllegalArgumentException e) {
                throw Problem.badInput("cannot read " + file + ": " + e);
            }
        }
        Map<String, String> client = new HashMap<>();
        properties
                .stringPropertyNames()
                .forEach(name -> client.put(name, properties.getProperty(name).strip()));
        client.put("bootstrap.servers", bootstrap);
        return client;
    }

    /** Replaces the trust store and the key store with their contents, as PEM. */
    public static Map<String, String> selfContained(Map<String, String> client) {
        Map<String, String> inlined = new HashMap<>(client);
        for (String store : List.of("ssl.truststore", "ssl.keystore")) {
            String location = inlined.remove(store + ".location");
            if (location != null) {
                try {
                    inline(inlined, store, Path.of(location));
                } catch (IOException | GeneralSecurityException e) {
                    throw Problem.badInput("cannot read " + store + ".location, " + location + ": " + e);
                }
            }
        }
        return inlined;
    }

    private static void inline(Map<String, String> client, String store, Path file)
            throws IOException, GeneralSecurityException {
        boolean trust = store.equals("ssl.truststore");
        String certificates = trust ? "ssl.truststore.certificates" : "ssl.keystore.certificate.chain";
        String password = client.remove(store + ".password");
        if ("PEM".equals(client.put(store + ".type", "PEM"))) {
            client.put(certificates, Files.readString(file));
            if (!trust) {
                client.put("ssl.keystore.key", Files.readString(file));
            }
            return;
        }
        KeyStore keys = KeyStore.getInstance(file.toFile(), password == null ? null : password.toCharArray());
        StringBuilder pem = new StringBuilder();
        for (String alias : Collections.list(keys.aliases())) {
            if (trust) {
                pem.append(Pem.of(keys.getCertificate(alias)));
            } else if (keys.isKeyEntry(alias) && pem.isEmpty()) {
                for (Certificate link : keys.getCertificateChain(alias)) {
                    pem.append(Pem.of(link));
                }
                String keyPassword = client.getOrDefault("ssl.key.password", Objects.requireNonNullElse(password, ""));
                Key key = keys.getKey(alias, keyPassword.toCharArray());
                client.remove("ssl.key.password");
                client.put("ssl.keystore.key", Pem.of(key));
            }
        }
        client.put(certificates, pem.toString());
    }
}
