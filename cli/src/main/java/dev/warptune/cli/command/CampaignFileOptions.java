package dev.warptune.cli.command;

import dev.warptune.common.campaign.LocalCampaign;
import dev.warptune.worker.inputs.Contents;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The options of the commands that read a campaign. */
final class CampaignFileOptions {
    @Parameters(paramLabel = "CAMPAIGN", description = "A campaign file: YAML, JSON or T1.")
    private Path file;

    @Option(names = "--size", paramLabel = "NAME=VALUE", description = "Replaces a size of the file.")
    private List<String> sizes = new ArrayList<>();

    @Option(
            names = "--base",
            paramLabel = "DIR",
            description = "Where to look for files that are not beside the campaign, as for one that a program wrote.")
    private @Nullable Path base;

    /** As the file has it, with no options. */
    static LocalCampaign read(Path file) {
        return LocalCampaign.read(file, List.of(), null, Contents::write);
    }

    Path file() {
        return file;
    }

    LocalCampaign read() {
        return LocalCampaign.read(file, sizes, base, Contents::write);
    }
}
