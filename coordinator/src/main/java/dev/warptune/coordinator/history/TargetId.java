package dev.warptune.coordinator.history;

/** @param place among the campaign's targets */
public record TargetId(String campaign, int place) {}
