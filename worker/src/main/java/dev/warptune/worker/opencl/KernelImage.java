package dev.warptune.worker.opencl;

import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * What a compile gives a device: a line with the options, a line for each of the kernel's parameters, a zero byte, and the
 * driver's binary.
 *
 * @param options those that it was built with. OpenCL wants the same again when it is loaded, and NVIDIA's driver
 *     assembles it only then
 */
@SuppressWarnings("ArrayRecordComponent")
record KernelImage(String options, List<KernelParameter> parameters, byte[] binary) {
    static KernelImage decode(byte[] image) {
        int end = 0;
        while (image[end] != 0) {
            end++;
        }
        List<String> lines =
                new String(image, 0, end, StandardCharsets.UTF_8).lines().toList();
        return new KernelImage(
                lines.get(0),
                lines.stream().skip(1).map(KernelParameter::decode).toList(),
                Arrays.copyOfRange(image, end + 1, image.length));
    }

    byte[] encode() {
        byte[] lines = Stream.concat(Stream.of(options), parameters.stream().map(KernelParameter::encode))
                .collect(Collectors.joining("\n", "", "\0"))
                .getBytes(StandardCharsets.UTF_8);
        return ByteBuffer.allocate(lines.length + binary.length)
                .put(lines)
                .put(binary)
                .array();
    }
}
