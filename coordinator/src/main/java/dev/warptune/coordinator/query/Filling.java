package dev.warptune.coordinator.query;

import java.util.List;

/**
 * The runs that measure what a comparison lacks.
 *
 * @param unmet why some missing cells cannot be measured
 */
public record Filling(List<CampaignStatus> campaigns, List<String> unmet, List<String> warnings) {}
