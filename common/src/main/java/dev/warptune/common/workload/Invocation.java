package dev.warptune.common.workload;

import dev.warptune.common.Internal;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * What one run of a variant executes.
 *
 * @param callees the steps that run at least once
 * @param launches in order; the step of each is a place among {@code callees}
 */
@Internal
public record Invocation(List<Callee> callees, List<StepLaunch> launches) {
    /**
     * @param step its place among all of the kernel's steps
     * @param arguments the names of those that the function takes; null for all of the workload's
     */
    public record Callee(
            int step, String function, @Nullable List<String> arguments) {
        public static Callee of(Kernel kernel, int step) {
            return new Callee(
                    step,
                    kernel.functions().get(step),
                    kernel.steps().isEmpty() ? null : kernel.steps().get(step).arguments());
        }

        public static List<Callee> allOf(Kernel kernel) {
            return IntStream.range(0, kernel.functions().size())
                    .mapToObj(step -> of(kernel, step))
                    .toList();
        }

        public List<Formal> formals(Workload workload) {
            List<Formal> all = workload.formals();
            return arguments == null
                    ? all
                    : arguments.stream()
                            .map(name -> all.stream()
                                    .filter(formal -> formal.name().equals(name))
                                    .findFirst()
                                    .orElseThrow())
                            .toList();
        }
    }

    public static Invocation of(Kernel kernel, Variant variant) {
        List<Integer> steps =
                variant.launches().stream().map(StepLaunch::step).distinct().toList();
        return new Invocation(
                steps.stream().map(step -> Callee.of(kernel, step)).toList(),
                variant.launches().stream()
                        .map(each -> new StepLaunch(steps.indexOf(each.step()), each.launch(), each.scalars()))
                        .toList());
    }

    public Invocation with(List<StepLaunch> others) {
        return new Invocation(callees, others);
    }

    /** Whether a device must still work out a grid or a number. */
    public boolean deferred() {
        return launches.stream().anyMatch(each -> each.launch().deferred() != null);
    }
}
