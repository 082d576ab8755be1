package dev.warptune.common.campaign;

import dev.warptune.common.content.Hash;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.SortedMap;
import java.util.TreeMap;

/**
 * A campaign as it is sent and stored. With the content behind its hashes, it is all that {@link Campaign#of} needs.
 *
 * @param file the campaign file, one of {@code files}
 * @param files the campaign file, sources, local headers and arrays, by names relative to one root
 * @param sizes overrides as typed, such as {@code n=4096}
 */
public record Submission(String file, SortedMap<String, Hash> files, List<String> sizes) {
    public Submission {
        Objects.requireNonNull(file, "file");
        Objects.requireNonNull(files, "files");
        sizes = Objects.requireNonNullElse(sizes, List.of());
        files = Collections.unmodifiableSortedMap(new TreeMap<>(files));
        sizes = List.copyOf(sizes);
    }
}
