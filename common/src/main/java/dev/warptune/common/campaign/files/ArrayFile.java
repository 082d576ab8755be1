package dev.warptune.common.campaign.files;

import dev.warptune.common.campaign.document.Entry;
import dev.warptune.common.campaign.python.PythonArrays;
import dev.warptune.common.content.Hash;
import dev.warptune.common.json.Json;
import dev.warptune.common.npy.Npy;
import dev.warptune.common.workload.ElementType;
import java.io.ByteArrayInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.Arrays;

/** A .npy file that is not truncated and has the element type of its array. */
public record ArrayFile(Entry entry, Hash hash, long length, boolean allZero) {
    /** {@code tune} does not store a larger file. Such a file gets a summary, from which the campaign can be rebuilt. */
    public static final int LARGEST_STORED_BYTES = 16 << 20;

    private static final int MOST_HEADER_BYTES = 1 << 17;
    private static final int CHUNK_BYTES = 1 << 16;
    private static final long MAX_BYTES = 16L << 30;

    record Summary(long length, boolean allZero) {}

    public static ArrayFile read(Entry entry, ElementType type, FileTree tree, Path folder) {
        Path file = tree.require(folder, entry, entry.text());
        try {
            Hash hash = tree.hash(file);
            // The folder of generated files is left out of the campaign's hash, so a summary makes no result stale.
            Path name = folder.resolve(PythonArrays.FOLDER).resolve(hash.hex() + "." + type + ".json");
            Summary summary = tree.has(name)
                    ? Json.wary().readValue(tree.read(name, CHUNK_BYTES), Summary.class)
                    : scan(entry, type, tree, file);
            if (!tree.has(name) && summary.length() * type.bytes() > LARGEST_STORED_BYTES - MOST_HEADER_BYTES) {
                tree.make(name, () -> new ByteArrayInputStream(Json.write(summary)));
                if (tree.has(name)) {
                    tree.hash(name);
                }
            }
            return new ArrayFile(entry, hash, summary.length(), summary.allZero());
        } catch (IOException e) {
            throw entry.mistake(Entry.quote(entry.text()) + ": " + FileTree.cause(e));
        }
    }

    private static Summary scan(Entry entry, ElementType type, FileTree tree, Path file) throws IOException {
        String shown = Entry.quote(entry.text());
        try (InputStream content = tree.open(file)) {
            Npy npy = Npy.open(content);
            if (!npy.holds(type)) {
                throw entry.mistake(shown + " holds " + npy.type() + ", but the array's type is " + type
                        + (Npy.savedAsBits(type)
                                ? "; save its bits, in PyTorch with numpy.save(file, tensor.view(torch."
                                        + (type.bytes() == 1 ? "uint8" : "int16") + ").cpu().numpy())"
                                : ""));
            } else if (npy.length() == 0 || npy.length() > MAX_BYTES / type.bytes()) {
                throw entry.mistake(shown + (npy.length() == 0 ? " is empty" : " is past the limit of 16 GiB"));
            }
            long left = npy.length() * type.bytes();
            boolean allZero = true;
            while (allZero && left > 0) {
                byte[] zeros = new byte[(int) Math.min(left, CHUNK_BYTES)];
                byte[] chunk = content.readNBytes(zeros.length);
                allZero = Arrays.equals(chunk, zeros);
                left -= chunk.length;
            }
            content.skipNBytes(left);
            return new Summary(npy.length(), allZero);
        } catch (EOFException e) {
            throw entry.mistake(shown + " is truncated: it has fewer elements than its header says");
        }
    }
}
