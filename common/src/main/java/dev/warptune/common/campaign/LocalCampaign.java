package dev.warptune.common.campaign;

import dev.warptune.common.campaign.definition.Definition;
import dev.warptune.common.campaign.files.DiskTree;
import dev.warptune.common.campaign.files.FileTree;
import dev.warptune.common.campaign.python.ArrayGenerator;
import dev.warptune.common.campaign.python.InputWriter;
import dev.warptune.common.campaign.yaml.CampaignFile;
import dev.warptune.common.content.Blobs;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A campaign read from this machine's disk, with the content of its submission's files. */
public record LocalCampaign(Campaign campaign, Blobs blobs) {
    /** @param sizes overrides such as {@code n=4096} */
    public static LocalCampaign read(Path file, List<String> sizes) {
        return read(file, sizes, null, InputWriter.NONE);
    }

    /**
     * Also calls the campaign's Python functions, if it has any.
     *
     * @param base where to look for the files that are not beside the campaign's
     * @param writer makes the random inputs that a Python reference is given
     */
    public static LocalCampaign read(Path file, List<String> sizes, @Nullable Path base, InputWriter writer) {
        DiskTree tree = new DiskTree();
        if (base != null) {
            tree.overlay(FileTree.folderOf(file.toAbsolutePath()), base);
        }
        Path name = tree.enter(base == null ? file : base.resolve(FileTree.fileName(file)));
        Definition definition = CampaignFile.read(file.toString(), name, tree, sizes);
        try (ArrayGenerator generator = new ArrayGenerator(tree, writer)) {
            definition.python().ifPresent(functions -> functions.generateWith(generator));
            return new LocalCampaign(new Campaign(definition, () -> tree.submission(name, sizes), tree), tree.blobs());
        }
    }
}
