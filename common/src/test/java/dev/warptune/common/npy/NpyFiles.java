package dev.warptune.common.npy;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/** Writes version 1 files as NumPy's description of the format lays them out. */
public final class NpyFiles {
    private NpyFiles() {}

    public static byte[] of(String dtype, boolean fortran, String shape, byte[] data) {
        String header = "{'descr': '" + dtype + "', 'fortran_order': " + (fortran ? "True" : "False") + ", 'shape': "
                + shape + ", }   \n";
        return ByteBuffer.allocate(10 + header.length() + data.length)
                .order(ByteOrder.LITTLE_ENDIAN)
                .put("\u0093NUMPY\1\0".getBytes(ISO_8859_1))
                .putShort((short) header.length())
                .put(header.getBytes(ISO_8859_1))
                .put(data)
                .array();
    }
}
