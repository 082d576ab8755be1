package dev.warptune.common.npy;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import dev.warptune.common.workload.ElementType;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class NpyTest {
    private static Npy open(String dtype, boolean fortran, String shape, byte[] data) throws IOException {
        return Npy.open(new ByteArrayInputStream(NpyFiles.of(dtype, fortran, shape, data)));
    }

    @Test
    void bigEndianDataComesOutLittleEndian() throws IOException {
        ByteBuffer big = ByteBuffer.allocate(120_000);
        ByteBuffer little = ByteBuffer.allocate(120_000).order(ByteOrder.LITTLE_ENDIAN);
        IntStream.range(0, 30_000).forEach(big::putInt);
        IntStream.range(0, 30_000).forEach(little::putInt);

        Npy npy = open(">i4", false, "(100, 300)", big.array());

        assertThat(npy.type()).isEqualTo(ElementType.INT32);
        assertThat(npy.length()).isEqualTo(30_000);
        assertThat(npy.data().readAllBytes()).isEqualTo(little.array());
    }

    @Test
    void fortranOrderIsRefusedOnlyWhereItChangesTheLayout() throws IOException {
        assertThat(open("|u1", true, "(1, 4)", new byte[4]).length()).isEqualTo(4);
        assertThatIOException()
                .isThrownBy(() -> open("|u1", true, "(2, 2)", new byte[4]))
                .withMessageContaining("Fortran order");
    }

    @Test
    void shortDataFailsInsteadOfEndingEarly() {
        assertThatIOException()
                .isThrownBy(() -> open("<f4", false, "(3,)", new byte[8]).data().readAllBytes())
                .withMessageContaining("8 of its 12 bytes");
    }

    @Test
    void bfloat16MayBeSavedAsRawBytesOrUint16ButNotAsFloat16() throws IOException {
        assertThat(open("|V2", false, "()", new byte[2]).holds(ElementType.BFLOAT16))
                .isTrue();
        assertThat(open("<u2", false, "()", new byte[2]).holds(ElementType.BFLOAT16))
                .isTrue();
        assertThat(open("<f2", false, "()", new byte[2]).holds(ElementType.BFLOAT16))
                .isFalse();
    }

    @Test
    void otherFilesAreRefusedByName() {
        assertThatIOException()
                .isThrownBy(() -> open("<c8", false, "(1,)", new byte[8]))
                .withMessageContaining("dtype <c8");
        assertThatIOException()
                .isThrownBy(() -> Npy.open(new ByteArrayInputStream(new byte[] {'P', 'K', 3, 4})))
                .withMessageContaining(".npz");
    }
}
