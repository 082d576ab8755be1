package dev.warptune.worker.compile;

import dev.warptune.common.config.Config;
import dev.warptune.common.workload.Argument;
import dev.warptune.common.workload.ElementType;
import dev.warptune.common.workload.Formal;
import dev.warptune.common.workload.Kernel;
import dev.warptune.common.workload.Language;
import dev.warptune.common.workload.Limits;
import dev.warptune.common.workload.Workload;
import dev.warptune.worker.runner.DeviceFault;
import dev.warptune.worker.source.Resource;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Asks the compiler what a kernel's pointers point to, which its machine code does not tell. It costs compiles of its
 * own, so it is for checking a campaign and not for each variant.
 */
public final class Pointees {
    /** In the order of pointees.cu. An integer type stands for the unsigned one too. */
    private static final List<ElementType> CODES = List.of(
            ElementType.FLOAT32,
            ElementType.FLOAT64,
            ElementType.FLOAT16,
            ElementType.BFLOAT16,
            ElementType.INT16,
            ElementType.INT32,
            ElementType.INT64);

    /** C has no bfloat16, and some compilers no float16: call.c then makes them integers, which must be tried first. */
    private static final List<ElementType> IN_C = List.of(
            ElementType.INT16,
            ElementType.INT32,
            ElementType.INT64,
            ElementType.FLOAT32,
            ElementType.FLOAT64,
            ElementType.FLOAT16);

    private static final int FIRST_CODE = 2;
    private static final String PROBE = Resource.text(Pointees.class, "pointees.cu");

    private final List<Formal> formals;
    private final Probe probe;

    /** An array whose elements are not those that its parameter points to. */
    public record Mismatch(Argument array, int parameter, ElementType pointee) {}

    /** Compiles the kernel with this as its unit's {@code call}. */
    private interface Probe {
        Compiled compile(String call) throws DeviceFault, InterruptedException;
    }

    private Pointees(List<Formal> formals, Probe probe) {
        this.formals = formals;
        this.probe = probe;
    }

    /** Passes over arrays of bytes, and pointers to bytes, vectors, structs or void, which can hold anything. */
    public static List<Mismatch> mismatches(
            CompilePool pool, Workload workload, Kernel kernel, Config config, String arch, Limits limits)
            throws DeviceFault, InterruptedException {
        List<Formal> formals = workload.formals();
        Pointees pointees = new Pointees(formals, call -> {
            try (Order order = pool.order(workload, kernel, config, call, arch, limits, Urgency.FIRST)) {
                return order.await();
            }
        });
        Map<Integer, ElementType> given = new TreeMap<>();
        for (int i = 0; i < formals.size(); i++) {
            Argument argument = formals.get(i).arguments().get(0);
            if (formals.get(i).struct() == null
                    && !(argument instanceof Argument.Scalar)
                    && argument.type().bytes() > 1) {
                given.put(i, argument.type());
            }
        }
        Map<Integer, ElementType> found =
                workload.language() == Language.CUDA ? pointees.ofCuda(given.keySet()) : pointees.ofC(given);
        List<Mismatch> mismatches = new ArrayList<>();
        found.forEach((i, pointee) -> {
            Argument array = formals.get(i).arguments().get(0);
            if (differ(array.type(), pointee)) {
                mismatches.add(new Mismatch(array, i, pointee));
            }
        });
        return mismatches;
    }

    /** Code that has no type for a float of 16 bits holds it in an integer. */
    private static boolean differ(ElementType given, ElementType pointee) {
        boolean sameKind = given.floating() == pointee.floating();
        return given.bytes() != pointee.bytes()
                || (sameKind ? given.floating() && given != pointee : given.bytes() > Short.BYTES);
    }

    private Map<Integer, ElementType> ofCuda(Set<Integer> pointers) throws DeviceFault, InterruptedException {
        String questions =
                pointers.stream().map(i -> "WARPTUNE_POINTEE(" + i + ")\n").collect(Collectors.joining());
        Map<Integer, ElementType> found = new TreeMap<>();
        if (probe.compile(PROBE + questions) instanceof Compiled.Binary binary) {
            for (int i : pointers) {
                SignatureCheck.variable(binary, "warptune_pointee_" + i)
                        .filter(answer -> answer.bytes() >= FIRST_CODE)
                        .ifPresent(answer -> found.put(i, CODES.get((int) answer.bytes() - FIRST_CODE)));
            }
        }
        return found;
    }

    /** C cannot name a parameter's type, so this tries pointers of each type on those that do not fit. */
    private Map<Integer, ElementType> ofC(Map<Integer, ElementType> given) throws DeviceFault, InterruptedException {
        Map<Integer, ElementType> found = new TreeMap<>();
        if (takes(given)) {
            return found;
        }
        for (Map.Entry<Integer, ElementType> pointer : given.entrySet()) {
            for (ElementType type :
                    Stream.concat(Stream.of(pointer.getValue()), IN_C.stream()).toList()) {
                if (takes(Map.of(pointer.getKey(), type))) {
                    found.put(pointer.getKey(), type);
                    break;
                }
            }
        }
        return found;
    }

    private boolean takes(Map<Integer, ElementType> pointers) throws DeviceFault, InterruptedException {
        return probe.compile(CCompiler.call(formals, pointers)) instanceof Compiled.Binary;
    }
}
