package dev.warptune.common.campaign;

import java.nio.file.Path;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The deepest folder within which some relative paths still lead where they did. Naming files from it keeps the
 * folders above out of a campaign's identity.
 */
final class Root {
    private @Nullable Path folder;

    void cover(Path other) {
        if (other.startsWith(Tree.ABSOLUTE)) {
            return;
        }
        Path common = Objects.requireNonNullElse(folder, other);
        while (!common.equals(Tree.TOP) && !other.startsWith(common)) {
            common = Tree.folderOf(common);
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
            highest = step.toString().equals("..") ? Tree.folderOf(highest) : highest;
        }
        cover(highest);
    }

    String name(Path covered) {
        return (folder == null || covered.startsWith(Tree.ABSOLUTE) ? covered : folder.relativize(covered)).toString();
    }
}
