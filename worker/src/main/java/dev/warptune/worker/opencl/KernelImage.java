package dev.warptune.worker.opencl;

import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * What a compile gives a device: a line with the options, a line for each kernel with its parameters, a zero byte, and the
 * driver's binary.
 *
 * @param options those that it was built with. OpenCL wants the same again when it is loaded, and NVIDIA's driver
 *     assembles it only then
 */
@SuppressWarnings("ArrayRecordComponent")
record KernelImage(String options, Map<String, List<KernelParameter>> parameters, byte[] binary) {
    static KernelImage decode(byte[] image) {
        int end = 0;
        while (image[end] != 0) {
            end++;
        }
        List<String> lines =
                new String(image, 0, end, StandardCharsets.UTF_8).lines().toList();
        Map<String, List<KernelParameter>> parameters = new LinkedHashMap<>();
        for (String line : lines.subList(1, lines.size())) {
            List<String> fields = List.of(line.split("\t", -1));
            parameters.put(
                    fields.get(0),
                    fields.stream().skip(1).map(KernelParameter::decode).toList());
        }
        return new KernelImage(lines.get(0), parameters, Arrays.copyOfRange(image, end + 1, image.length));
    }

    List<KernelParameter> parametersOf(String kernel) {
        return Objects.requireNonNull(parameters.get(kernel));
    }

    byte[] encode() {
        byte[] lines = Stream.concat(
                        Stream.of(options),
                        parameters.keySet().stream()
                                .map(kernel -> kernel
                                        + parametersOf(kernel).stream()
                                                .map(parameter -> "\t" + parameter.encode())
                                                .collect(Collectors.joining())))
                .collect(Collectors.joining("\n", "", "\0"))
                .getBytes(StandardCharsets.UTF_8);
        return ByteBuffer.allocate(lines.length + binary.length)
                .put(lines)
                .put(binary)
                .array();
    }
}
