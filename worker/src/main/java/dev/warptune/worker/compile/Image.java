package dev.warptune.worker.compile;

import dev.warptune.common.content.Hash;

/** A cubin or a shared library. It may hold the kernels of several variants. */
public final class Image {
    private final byte[] bytes;
    private final Hash hash;

    public Image(byte[] bytes) {
        this.bytes = bytes;
        hash = Hash.of(bytes);
    }

    /** The caller must not change the array. */
    public byte[] bytes() {
        return bytes;
    }

    public Hash hash() {
        return hash;
    }
}
