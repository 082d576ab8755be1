package dev.warptune.common.workload;

import com.fasterxml.jackson.annotation.JsonProperty;

/** @param energy whether to measure the energy of a run as well as its time */
public record Timing(Cache cache, boolean energy) {
    public static final Timing DEFAULT = new Timing(Cache.COLD, false);

    /** Raise this when a change to verification or timing makes stored results incomparable with new ones. */
    public static final int METHOD = 1;

    public enum Cache {
        @JsonProperty("cold")
        COLD,
        @JsonProperty("warm")
        WARM
    }
}
