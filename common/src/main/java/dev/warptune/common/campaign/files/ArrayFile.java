package dev.warptune.common.campaign.files;

import dev.warptune.common.campaign.document.Entry;
import dev.warptune.common.content.Hash;
import dev.warptune.common.npy.Npy;
import dev.warptune.common.workload.ElementType;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.Arrays;

/** A .npy file that is not truncated and has the element type of its array. */
public record ArrayFile(Entry entry, Hash hash, long length, boolean allZero) {
    private static final int CHUNK_BYTES = 1 << 16;
    private static final long MAX_BYTES = 16L << 30;

    public static ArrayFile read(Entry entry, ElementType type, FileTree tree, Path folder) {
        Path file = tree.require(folder, entry, entry.text());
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
            return new ArrayFile(entry, tree.hash(file), npy.length(), allZero);
        } catch (EOFException e) {
            throw entry.mistake(shown + " is truncated: it has fewer elements than its header says");
        } catch (IOException e) {
            throw entry.mistake(shown + ": " + FileTree.cause(e));
        }
    }
}
