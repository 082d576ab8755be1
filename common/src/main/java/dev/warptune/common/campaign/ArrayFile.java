package dev.warptune.common.campaign;

import dev.warptune.common.content.Hash;
import dev.warptune.common.npy.Npy;
import dev.warptune.common.workload.ElementType;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;

/** A .npy file that is whole and has the type of its array. */
record ArrayFile(Entry entry, Hash hash, long length) {
    private static final long MAX_BYTES = 16L << 30;

    static ArrayFile read(Entry entry, ElementType type, Tree tree, Path folder) {
        Path file = tree.require(folder, entry, entry.text());
        String shown = Entry.quote(entry.text());
        try (InputStream content = tree.open(file)) {
            Npy npy = Npy.open(content);
            if (!npy.holds(type)) {
                throw entry.mistake(shown + " holds " + npy.type() + ", but the array's type is " + type);
            } else if (npy.length() == 0 || npy.length() > MAX_BYTES / type.bytes()) {
                throw entry.mistake(shown + (npy.length() == 0 ? " is empty" : " is past the limit of 16 GiB"));
            }
            content.skipNBytes(npy.length() * type.bytes());
            return new ArrayFile(entry, tree.hash(file), npy.length());
        } catch (EOFException e) {
            throw entry.mistake(shown + " is truncated: it has fewer elements than its header says");
        } catch (IOException e) {
            throw entry.mistake(shown + ": " + Tree.cause(e));
        }
    }
}
