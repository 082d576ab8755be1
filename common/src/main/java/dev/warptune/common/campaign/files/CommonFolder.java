package dev.warptune.common.campaign.files;

import java.nio.file.Path;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The deepest folder that contains some relative paths, including every folder that they pass through. Files are named
 * relative to it, so the folders above it do not affect a campaign's identity.
 */
final class CommonFolder {
    private @Nullable Path folder;

    void cover(Path other) {
        if (other.startsWith(FileTree.ABSOLUTE)) {
            return;
        }
        Path common = Objects.requireNonNullElse(folder, other);
        while (!common.equals(FileTree.TOP) && !other.startsWith(common)) {
            common = FileTree.folderOf(common);
        }
        folder = common;
    }

    /** Covers the highest folder that a path passes through, which for {@code ../here/a.h} is above both its ends. */
    void coverWay(Path from, Path written) {
        if (written.isAbsolute()) {
            return;
        }
        Path highest = from;
        for (Path step : written.normalize()) {
            highest = step.toString().equals("..") ? FileTree.folderOf(highest) : highest;
        }
        cover(highest);
    }

    String name(Path covered) {
        return (folder == null || covered.startsWith(FileTree.ABSOLUTE) ? covered : folder.relativize(covered))
                .toString();
    }
}
