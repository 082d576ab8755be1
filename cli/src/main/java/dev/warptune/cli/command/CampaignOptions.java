package dev.warptune.cli.command;

import dev.warptune.common.campaign.LocalCampaign;
import dev.warptune.coordinator.core.Plan;
import dev.warptune.coordinator.history.Request;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The options of the commands that run a campaign. */
final class CampaignOptions {
    @Parameters(paramLabel = "CAMPAIGN", description = "A campaign file: YAML, JSON or T1.")
    private Path file;

    @Option(names = "--size", paramLabel = "NAME=VALUE", description = "Replaces a size of the file.")
    private List<String> sizes = new ArrayList<>();

    @Option(
            names = "--strategy",
            paramLabel = "S",
            completionCandidates = StrategyNames.class,
            description = "One of ${COMPLETION-CANDIDATES}.")
    private @Nullable String strategy;

    @Option(
            names = "--budget",
            paramLabel = "N",
            description = "For each size and device: a count, or a time such as 10m.")
    private @Nullable String budget;

    @Option(names = "--seed", paramLabel = "N", description = "Seeds the search.")
    private @Nullable Long seed;

    @Option(names = "--fresh", description = "Measure everything anew, and search without the help of stored results.")
    private boolean fresh;

    Path file() {
        return file;
    }

    LocalCampaign read() {
        return LocalCampaign.read(file, sizes);
    }

    Plan plan(LocalCampaign read, List<String> on) {
        return new Plan(read.campaign(), new Request(read.campaign().submission(), strategy, budget, seed, fresh, on));
    }
}
