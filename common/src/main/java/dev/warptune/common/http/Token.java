package dev.warptune.common.http;

import dev.warptune.common.content.Hash;
import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A secret and, after a dot, the hash of the coordinator's certificate. So one string lets a client prove who it is and
 * know whom it talks to, with no certificate authority.
 */
public record Token(String secret, @Nullable Hash certificate) {
    private static final Pattern FORM = Pattern.compile("([!-\\-/-~]+)(?:\\.([0-9a-f]{64}))?");

    public static Optional<Token> parse(String text) {
        Matcher parts = FORM.matcher(text.strip());
        return parts.matches()
                ? Optional.of(new Token(parts.group(1), parts.group(2) == null ? null : new Hash(parts.group(2))))
                : Optional.empty();
    }

    public String reveal() {
        return certificate == null ? secret : secret + "." + certificate;
    }

    /** Compares in constant time, so that timing does not reveal where the secrets differ. */
    public boolean sameSecret(Token other) {
        return MessageDigest.isEqual(
                secret.getBytes(StandardCharsets.UTF_8), other.secret.getBytes(StandardCharsets.UTF_8));
    }

    @Override
    public String toString() {
        return "a token";
    }
}
