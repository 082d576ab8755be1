package dev.warptune.coordinator.history;

/** @param place the target's index within its campaign */
public record TargetId(String campaign, int place) {}
