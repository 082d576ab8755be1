package dev.warptune.worker.opencl;

import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;

/** What a compile gives a device: a line for each of the kernel's parameters, a zero byte, and the driver's binary. */
@SuppressWarnings("ArrayRecordComponent")
record KernelImage(List<KernelParameter> parameters, byte[] binary) {
    static KernelImage decode(byte[] image) {
        int end = 0;
        while (image[end] != 0) {
            end++;
        }
        return new KernelImage(
                new String(image, 0, end, StandardCharsets.UTF_8)
                        .lines()
                        .map(KernelParameter::decode)
                        .toList(),
                Arrays.copyOfRange(image, end + 1, image.length));
    }

    byte[] encode() {
        byte[] lines = parameters.stream()
                .map(KernelParameter::encode)
                .collect(Collectors.joining("\n", "", "\0"))
                .getBytes(StandardCharsets.UTF_8);
        return ByteBuffer.allocate(lines.length + binary.length)
                .put(lines)
                .put(binary)
                .array();
    }
}
