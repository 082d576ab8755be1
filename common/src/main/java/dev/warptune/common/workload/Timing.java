package dev.warptune.common.workload;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import org.jspecify.annotations.Nullable;

/**
 * @param energy whether to measure the energy of a run as well as its time
 * @param samples the fewest that screening takes of a variant; null leaves that to the stopping rule
 */
public record Timing(
        Cache cache,
        boolean energy,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable Integer samples) {
    public static final Timing DEFAULT = new Timing(Cache.COLD, false);

    /** Raise this when a change to verification or timing makes stored results incomparable with new ones. */
    public static final int METHOD = 1;

    public static final int MOST_SAMPLES = 256;

    public Timing(Cache cache, boolean energy) {
        this(cache, energy, null);
    }

    public enum Cache {
        @JsonProperty("cold")
        COLD,
        @JsonProperty("warm")
        WARM
    }
}
