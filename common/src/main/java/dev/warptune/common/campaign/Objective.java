package dev.warptune.common.campaign;

/** What makes one variant better than another. */
public sealed interface Objective {
    record Time() implements Objective {}

    record Energy() implements Objective {}

    /** @param name one of the campaign's metrics */
    record Metric(String name, boolean maximize) implements Objective {}
}
