package dev.warptune.cli.gate;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.warptune.common.content.Blobs;
import dev.warptune.common.content.Hash;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * One of a campaign's files within a gate file. A large array has only its hash.
 *
 * @param lines the content of a text file, so that a diff of the gate file shows the edit
 * @param base64 the content of any other file
 */
@JsonInclude(JsonInclude.Include.NON_NULL)
public record SavedFile(
        Hash sha256, @Nullable List<String> lines, @Nullable String base64) {
    private static final int LARGEST_ARRAY_BYTES = 1 << 20;

    public SavedFile {
        Objects.requireNonNull(sha256, "sha256 is missing");
    }

    static SavedFile of(String name, Hash hash, Blobs blobs) throws IOException {
        boolean array = name.endsWith(".npy");
        byte[] bytes;
        try (InputStream content = blobs.open(hash)) {
            bytes = content.readNBytes(array ? LARGEST_ARRAY_BYTES + 1 : Integer.MAX_VALUE);
        }
        if (array && bytes.length > LARGEST_ARRAY_BYTES) {
            return new SavedFile(hash, null, null);
        }
        String text = new String(bytes, StandardCharsets.UTF_8);
        return Arrays.equals(text.getBytes(StandardCharsets.UTF_8), bytes)
                ? new SavedFile(hash, List.of(text.split("\n", -1)), null)
                : new SavedFile(hash, null, Base64.getEncoder().encodeToString(bytes));
    }

    /** @throws IllegalArgumentException if the content does not match its hash, as after a search and replace */
    Optional<byte[]> content() {
        byte[] bytes = lines != null
                ? String.join("\n", lines).getBytes(StandardCharsets.UTF_8)
                : base64 != null ? Base64.getDecoder().decode(base64) : null;
        if (bytes != null && !Hash.of(bytes).equals(sha256)) {
            throw new IllegalArgumentException("its content does not match its sha256");
        }
        return Optional.ofNullable(bytes);
    }
}
