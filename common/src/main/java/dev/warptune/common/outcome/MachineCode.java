package dev.warptune.common.outcome;

import dev.warptune.common.content.Hash;
import dev.warptune.common.problem.Problem;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.Base64;
import java.util.Objects;
import java.util.zip.Deflater;
import java.util.zip.DeflaterOutputStream;
import java.util.zip.InflaterInputStream;

/**
 * A CUDA kernel's instructions, followed by those of the functions that it calls.
 *
 * @param hash as in {@link Outcome.Passed#machineCode}
 * @param packed the instructions in zlib's format, as Base64
 */
public record MachineCode(Hash hash, String packed) {
    /** 65,536 instructions. A larger kernel's code is not kept. */
    public static final int MOST_BYTES = 1 << 20;

    public MachineCode {
        Objects.requireNonNull(hash, "hash");
        Objects.requireNonNull(packed, "packed");
    }

    public static MachineCode of(Hash hash, byte[] instructions) {
        ByteArrayOutputStream packed = new ByteArrayOutputStream();
        Deflater quick = new Deflater(Deflater.BEST_SPEED);
        try (OutputStream out = new DeflaterOutputStream(packed, quick)) {
            out.write(instructions);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } finally {
            quick.end();
        }
        return new MachineCode(hash, Base64.getEncoder().encodeToString(packed.toByteArray()));
    }

    /** @throws Problem when it is damaged, as one from a file may be */
    public byte[] unpack() {
        try (InputStream in = new InflaterInputStream(
                new ByteArrayInputStream(Base64.getDecoder().decode(packed)))) {
            byte[] instructions = in.readNBytes(MOST_BYTES);
            if (in.read() >= 0) {
                throw new IOException("it is past the limit of " + MOST_BYTES + " bytes");
            }
            return instructions;
        } catch (IOException | IllegalArgumentException e) {
            throw Problem.badInput("the machine code " + hash.brief() + " is damaged: " + Problem.rootCause(e));
        }
    }
}
