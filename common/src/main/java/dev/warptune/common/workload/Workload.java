package dev.warptune.common.workload;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * All that the variants of one campaign share at one size.
 *
 * @param constants {@code __constant__} and {@code __device__} symbols, or a C file's globals; none is an output
 * @param reference gives the right answer for outputs that have no expected file; null when none needs it
 */
public record Workload(
        Language language,
        Kernel kernel,
        List<Argument> arguments,
        List<Argument.Array> constants,
        @Nullable Reference reference,
        Timing timing) {
    public Workload {
        arguments = List.copyOf(arguments);
        constants = List.copyOf(constants);
    }

    public boolean needsNvcc() {
        return kernel.nvcc() || (reference != null && reference.kernel().nvcc());
    }

    /** A separate kernel that takes the same arguments, or else the workload's own kernel at its baseline. */
    public record Reference(Kernel kernel, Variant variant) {}
}
