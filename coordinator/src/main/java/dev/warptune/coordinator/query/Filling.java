package dev.warptune.coordinator.query;

import java.util.List;

/**
 * The runs that measure what a comparison lacks.
 *
 * @param unmet why cells that are missing will stay so
 */
public record Filling(List<CampaignStatus> campaigns, List<String> unmet, List<String> warnings) {}
