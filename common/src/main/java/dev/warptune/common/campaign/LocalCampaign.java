package dev.warptune.common.campaign;

import dev.warptune.common.campaign.definition.Definition;
import dev.warptune.common.campaign.files.DiskTree;
import dev.warptune.common.campaign.yaml.CampaignFile;
import dev.warptune.common.content.Blobs;
import java.nio.file.Path;
import java.util.List;

/** A campaign read from this machine's disk, with the content of its submission's files. */
public record LocalCampaign(Campaign campaign, Blobs blobs) {
    /** @param sizes overrides such as {@code n=4096} */
    public static LocalCampaign read(Path file, List<String> sizes) {
        DiskTree tree = new DiskTree();
        Path name = tree.enter(file);
        Definition definition = CampaignFile.read(file.toString(), name, tree, sizes);
        return new LocalCampaign(
                new Campaign(definition, () -> tree.submission(name, sizes), tree.sizesFile()), tree.blobs());
    }
}
