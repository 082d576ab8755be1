package dev.warptune.common.workload;

import com.fasterxml.jackson.annotation.JsonInclude;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * All that the variants of one campaign share at one size.
 *
 * @param arguments with each field of a struct as one of them
 * @param constants {@code __constant__} and {@code __device__} symbols, or a C file's globals; none is an output
 * @param reference gives the right answer for outputs that have no expected file; null when none needs it
 * @param structs left out of the JSON when empty, as they are from the keys of stored results
 * @param generated null unless Python functions gave inputs or answers
 */
public record Workload(
        Language language,
        Kernel kernel,
        List<Argument> arguments,
        List<Argument.Array> constants,
        @Nullable Reference reference,
        Timing timing,
        @JsonInclude(JsonInclude.Include.NON_EMPTY) List<Struct> structs,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable Generated generated) {
    public Workload(
            Language language,
            Kernel kernel,
            List<Argument> arguments,
            List<Argument.Array> constants,
            @Nullable Reference reference,
            Timing timing,
            List<Struct> structs) {
        this(language, kernel, arguments, constants, reference, timing, structs, null);
    }

    public Workload {
        arguments = List.copyOf(arguments);
        constants = List.copyOf(constants);
        structs = List.copyOf(Objects.requireNonNullElse(structs, List.of()));
    }

    public Workload(
            Language language,
            Kernel kernel,
            List<Argument> arguments,
            List<Argument.Array> constants,
            @Nullable Reference reference,
            Timing timing) {
        this(language, kernel, arguments, constants, reference, timing, List.of());
    }

    /** The arrays that all variants share: the arguments first, then the constants. */
    public Stream<Argument.Array> arrays() {
        return Stream.concat(arguments.stream().flatMap(argument -> argument.arrays().stream()), constants.stream());
    }

    /** The kernel's parameters, in order. */
    public List<Formal> formals() {
        List<Formal> formals = new ArrayList<>();
        for (int next = 0; next < arguments.size(); ) {
            int first = next;
            Struct struct = structs.stream()
                    .filter(each -> each.first() == first)
                    .findFirst()
                    .orElse(null);
            next += struct == null ? 1 : struct.offsets().size();
            formals.add(new Formal(arguments.subList(first, next), struct));
        }
        return formals;
    }

    /** Whether an output has an {@code expected} file, which is right only for the campaign's own inputs and size. */
    public boolean hasAnswerFile() {
        return arrays().anyMatch(
                        array -> array.output() != null && array.output().expected() != null);
    }

    /** Whether it can be run on other inputs than its own, and still be verified. */
    public boolean takesFreshInputs() {
        return generated != null
                ? !generated.fresh().isEmpty()
                : !hasAnswerFile() && arrays().anyMatch(array -> array.fill().seeded());
    }

    public Workload with(Kernel other) {
        return new Workload(language, other, arguments, constants, reference, timing, structs, generated);
    }

    public Workload with(Reference other) {
        return new Workload(language, kernel, arguments, constants, other, timing, structs, generated);
    }

    /** Whether its kernel is launched over a grid. Otherwise it is a function that the host calls. */
    public boolean launched() {
        return language.dialect().launched() && !kernel.host();
    }

    /** The extra toolchain that the kernel or its reference needs. Empty if the language's default is enough. */
    public Optional<String> extraToolchain() {
        return kernel.extraToolchain()
                .or(() -> reference == null
                        ? Optional.empty()
                        : reference.kernel().extraToolchain());
    }

    /** @deprecated use {@link #extraToolchain} */
    @Deprecated
    public boolean needsNvcc() {
        return extraToolchain().equals(Optional.of("nvcc"));
    }

    /** A separate kernel that takes the same arguments, or else the workload's own kernel at its baseline. */
    public record Reference(Kernel kernel, Variant variant) {}
}
