package dev.warptune.coordinator.access;

import dev.warptune.common.content.Hash;
import dev.warptune.common.http.Token;
import dev.warptune.common.problem.Problem;
import dev.warptune.coordinator.store.DataFolder;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.util.HexFormat;
import org.jspecify.annotations.Nullable;

/** The two tokens of a data folder. To replace a token, delete its file and restart. */
public record Tokens(Token full, Token readOnly) {
    public enum Right {
        NONE,
        READ,
        FULL
    }

    /** @param certificate null when the coordinator listens on loopback only */
    public static Tokens of(DataFolder data, @Nullable Hash certificate) {
        return new Tokens(keep(data.token(), certificate), keep(data.root().resolve("read-token"), certificate));
    }

    /** For a server that must write nothing to the data folder. */
    public static Tokens inMemory() {
        return new Tokens(new Token(newSecret(), null), new Token(newSecret(), null));
    }

    public Right rightOf(String presented) {
        return Token.parse(presented)
                .map(token ->
                        full.sameSecret(token) ? Right.FULL : readOnly.sameSecret(token) ? Right.READ : Right.NONE)
                .orElse(Right.NONE);
    }

    private static Token keep(Path file, @Nullable Hash certificate) {
        try {
            String secret = Files.exists(file)
                    ? Token.parse(Files.readString(file))
                            .orElseThrow(() -> Problem.badInput(file + " holds no token; delete it to get a new one"))
                            .secret()
                    : newSecret();
            Token token = new Token(secret, certificate);
            PrivateFile.write(file, (token.reveal() + "\n").getBytes(StandardCharsets.UTF_8));
            return token;
        } catch (IOException e) {
            throw Problem.environment("cannot keep a token in " + file + ": " + e, e);
        }
    }

    static String newSecret() {
        byte[] secret = new byte[24];
        new SecureRandom().nextBytes(secret);
        return HexFormat.of().formatHex(secret);
    }
}
