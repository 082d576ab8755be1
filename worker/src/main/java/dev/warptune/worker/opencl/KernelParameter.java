package dev.warptune.worker.opencl;

import dev.warptune.common.workload.ElementType;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * One parameter of a kernel. A driver tells of them only where it has the source, so they travel with the binary.
 *
 * @param type as the source spells it, with no qualifiers; a typedef is not resolved
 * @param bytes of a value, as the campaign passes it; 0 until it has been matched to an argument
 */
record KernelParameter(Kind kind, String type, int bytes) {
    private static final int NUM_ARGS = 0x1191;
    private static final int ADDRESS_QUALIFIER = 0x1196;
    private static final int TYPE_NAME = 0x1198;
    private static final int ADDRESS_LOCAL = 0x119C;
    private static final int ADDRESS_CONSTANT = 0x119D;
    private static final int ADDRESS_PRIVATE = 0x119E;

    private static final Pattern BUILT_IN =
            Pattern.compile("(u|unsigned )?(char|short|int|long|half|float|double)(2|3|4|8|16)?");

    enum Kind {
        GLOBAL,
        CONSTANT,
        /** A pointer to local memory, which is no argument of the campaign. */
        LOCAL,
        VALUE,
        /** An image, a sampler, a pipe or a queue. */
        OPAQUE;

        boolean isArray() {
            return this == GLOBAL || this == CONSTANT;
        }
    }

    /** One of OpenCL's own scalars or vectors. */
    record BuiltIn(ElementType element, int lanes) {
        /** A vector of three takes the room of four. */
        int bytes() {
            return element.bytes() * (lanes == 3 ? 4 : lanes);
        }
    }

    static List<KernelParameter> allOf(long kernel) {
        long count = OpenCl.number(
                (capacity, value, size) -> OpenCl.clGetKernelInfo(kernel, NUM_ARGS, capacity, value, size));
        return IntStream.range(0, (int) count)
                .mapToObj(index -> of(kernel, index))
                .toList();
    }

    static KernelParameter decode(String line) {
        String[] fields = line.split(" ", 3);
        return new KernelParameter(Kind.valueOf(fields[0]), fields[2], Integer.parseInt(fields[1]));
    }

    String encode() {
        return kind + " " + bytes + " " + type;
    }

    /** Its type or, for a pointer, what it points to. An integer type stands for the unsigned one too. */
    Optional<BuiltIn> builtIn() {
        Matcher parts = BUILT_IN.matcher(type.replace("*", "").strip());
        if (!parts.matches()) {
            return Optional.empty();
        }
        ElementType element = switch (parts.group(2)) {
            case "char" -> ElementType.INT8;
            case "short" -> ElementType.INT16;
            case "int" -> ElementType.INT32;
            case "long" -> ElementType.INT64;
            case "half" -> ElementType.FLOAT16;
            case "float" -> ElementType.FLOAT32;
            default -> ElementType.FLOAT64;
        };
        return Optional.of(new BuiltIn(element, parts.group(3) == null ? 1 : Integer.parseInt(parts.group(3))));
    }

    private static KernelParameter of(long kernel, int index) {
        long space = OpenCl.number((capacity, value, size) ->
                OpenCl.clGetKernelArgInfo(kernel, index, ADDRESS_QUALIFIER, capacity, value, size));
        String type = OpenCl.text(
                (capacity, value, size) -> OpenCl.clGetKernelArgInfo(kernel, index, TYPE_NAME, capacity, value, size));
        Kind kind = type.matches("(image\\w+|sampler|queue)_t|pipe\\b.*")
                ? Kind.OPAQUE
                : space == ADDRESS_LOCAL
                        ? Kind.LOCAL
                        : space == ADDRESS_PRIVATE
                                ? Kind.VALUE
                                : space == ADDRESS_CONSTANT ? Kind.CONSTANT : Kind.GLOBAL;
        return new KernelParameter(kind, type, 0);
    }
}
