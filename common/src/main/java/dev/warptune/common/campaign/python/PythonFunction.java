package dev.warptune.common.campaign.python;

import dev.warptune.common.campaign.document.Entry;
import dev.warptune.common.campaign.files.FileTree;
import dev.warptune.common.content.Hash;
import java.io.IOException;
import java.nio.file.Path;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A function that a campaign names as {@code FILE.py:NAME}. */
public record PythonFunction(Entry entry, Path file, String name, Hash source) {
    private static final Pattern WRITTEN = Pattern.compile("(.+\\.py)::?\\s*([\\p{L}_][\\p{L}\\p{N}_]*)");
    private static final int MAX_BYTES = 16 << 20;

    public static PythonFunction read(Entry entry, FileTree tree, Path folder) {
        Matcher parts = WRITTEN.matcher(entry.isText() ? entry.text() : "");
        if (!parts.matches()) {
            throw entry.mistake(
                    "expected a Python file and a function in it, such as ref.py:answer, with no space after the colon");
        }
        Path file = tree.require(folder, entry, parts.group(1));
        try {
            return new PythonFunction(entry, file, parts.group(2), Hash.of(tree.read(file, MAX_BYTES)));
        } catch (IOException e) {
            throw entry.mistake(Entry.quote(parts.group(1)) + ": " + FileTree.cause(e));
        }
    }
}
