package dev.warptune.common.content;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;
import dev.warptune.common.json.Json;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.security.DigestInputStream;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;

/** A SHA-256 digest. Its text is always safe as a file name and in a URL. */
public record Hash(@JsonValue String hex) {
    @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
    public Hash {
        if (hex.length() != 64 || !lowerCaseHex(hex)) {
            throw new IllegalArgumentException("a hash is 64 lower-case hexadecimal digits");
        }
    }

    public static Hash of(byte[] bytes) {
        return finish(sha256().digest(bytes));
    }

    /** Reads the stream to its end and leaves it open. */
    public static Hash of(InputStream content) throws IOException {
        MessageDigest digest = sha256();
        new DigestInputStream(content, digest).transferTo(OutputStream.nullOutputStream());
        return finish(digest.digest());
    }

    /** Hashes values by their JSON form, so any map in them must keep a fixed order. */
    public static Hash ofValues(Object... values) {
        return of(Json.write(values));
    }

    public byte[] bytes() {
        return HexFormat.of().parseHex(hex);
    }

    /** Enough digits to tell things apart in a name that people read. */
    public String brief() {
        return hex.substring(0, 12);
    }

    @Override
    public String toString() {
        return hex;
    }

    /** Not a regular expression: there is a hash for every variant, and matching would cost as much as the digest. */
    private static boolean lowerCaseHex(String text) {
        for (int i = 0; i < text.length(); i++) {
            if (!HexFormat.isHexDigit(text.charAt(i)) || (text.charAt(i) >= 'A' && text.charAt(i) <= 'F')) {
                return false;
            }
        }
        return true;
    }

    private static Hash finish(byte[] digest) {
        return new Hash(HexFormat.of().formatHex(digest));
    }

    private static MessageDigest sha256() {
        try {
            return MessageDigest.getInstance("SHA-256");
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException("every Java runtime has SHA-256", e);
        }
    }
}
