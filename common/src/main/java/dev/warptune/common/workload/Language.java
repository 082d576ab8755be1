package dev.warptune.common.workload;

import com.fasterxml.jackson.annotation.JsonProperty;
import java.util.Locale;
import java.util.Optional;

public enum Language {
    @JsonProperty("cuda")
    CUDA,
    @JsonProperty("c")
    C;

    /** By the ending of a source's name. */
    public static Optional<Language> ofFile(String file) {
        String name = file.toLowerCase(Locale.ROOT);
        return name.endsWith(".cu") || name.endsWith(".cuh")
                ? Optional.of(CUDA)
                : Optional.of(C).filter(c -> name.endsWith(".c"));
    }
}
