package dev.warptune.worker.devices;

import dev.warptune.common.config.Config;
import dev.warptune.common.content.Blobs;
import dev.warptune.common.outcome.Outcome;
import dev.warptune.common.problem.Problem;
import dev.warptune.common.workload.Kernel;
import dev.warptune.common.workload.Language;
import dev.warptune.common.workload.Limits;
import dev.warptune.common.workload.Variant;
import dev.warptune.common.workload.Workload;
import dev.warptune.worker.compile.CompilePool;
import dev.warptune.worker.compile.Compiled;
import dev.warptune.worker.compile.Compiler;
import dev.warptune.worker.compile.Order;
import dev.warptune.worker.compile.Pointees;
import dev.warptune.worker.compile.Toolchain;
import dev.warptune.worker.compile.Urgency;
import dev.warptune.worker.runner.DeviceFault;
import dev.warptune.worker.source.BlobFolder;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/** Compiles variants without running them, so it needs no GPU. */
public final class DryCompile implements AutoCloseable {
    private final CompilePool pool;
    private final Limits limits;
    private final String arch;

    /**
     * @param arch such as "sm_90", or empty for the toolchain's usual one; C ignores it
     * @param scratch an empty private folder, which the caller deletes
     */
    public DryCompile(Language language, Limits limits, String arch, Blobs blobs, Path scratch) {
        pool = new CompilePool(Backends.of(language).toolchains(), 1, new BlobFolder(blobs, scratch), scratch);
        this.limits = limits;
        this.arch = arch.isEmpty() ? pool.compiler(Optional.empty()).usualTarget() : arch;
    }

    /** Compiles the variant and the workload's reference, and gives the first failure if there is one. */
    public static Optional<Outcome.Failed> compile(
            Workload workload, Variant variant, Limits limits, String arch, Blobs blobs, Path scratch) {
        try (DryCompile compiler = new DryCompile(workload.language(), limits, arch, blobs, scratch)) {
            return compiler.compile(workload, workload.kernel(), variant) instanceof Compiled.Rejected rejected
                    ? Optional.of(rejected.failure())
                    : compiler.referenceFailure(workload);
        }
    }

    /** Also empty when the reference is not a separate kernel. */
    public Optional<Outcome.Failed> referenceFailure(Workload workload) {
        Workload.Reference reference = workload.reference();
        return reference != null
                        && !reference.kernel().equals(workload.kernel())
                        && compile(workload, reference.kernel(), reference.variant())
                                instanceof Compiled.Rejected rejected
                ? Optional.of(rejected.failure())
                : Optional.empty();
    }

    /**
     * Also matches the workload's arguments and constants to the kernel.
     *
     * @throws Problem when there is no compiler, or it does not know the architecture
     */
    public Compiled compile(Workload workload, Kernel kernel, Config config) {
        return compile(kernel, () -> pool.order(workload, kernel, config, arch, limits, Urgency.FIRST));
    }

    /** As for a config, but leaves out the steps that the variant does not run. */
    public Compiled compile(Workload workload, Kernel kernel, Variant variant) {
        return compile(kernel, () -> pool.order(workload, kernel, variant, arch, limits, Urgency.FIRST));
    }

    private Compiled compile(Kernel kernel, Compiling<Order> ordering) {
        return waitFor(() -> {
            Compiler compiler = pool.compiler(kernel.extraToolchain());
            Toolchain toolchain = pool.toolchain(compiler);
            compiler.lackOf(arch, toolchain).ifPresent(lack -> {
                throw Problem.badInput(toolchain.version() + " knows no architecture \"" + arch + "\": " + lack);
            });
            try (Order order = ordering.get()) {
                return order.await();
            }
        });
    }

    /** For a variant that compiles. */
    public List<Pointees.Mismatch> mismatches(Workload workload, Config config) {
        return waitFor(() -> Pointees.mismatches(pool, workload, workload.kernel(), config, arch, limits));
    }

    private interface Compiling<T> {
        T get() throws DeviceFault, InterruptedException;
    }

    private static <T> T waitFor(Compiling<T> compiling) {
        try {
            return compiling.get();
        } catch (DeviceFault fault) {
            throw Problem.environment(String.valueOf(fault.getMessage()), fault);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw Problem.environment("interrupted while compiling", e);
        }
    }

    @Override
    public void close() {
        pool.close();
    }
}
