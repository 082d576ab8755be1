package dev.warptune.worker.devices;

import dev.warptune.common.content.Blobs;
import dev.warptune.common.outcome.Outcome;
import dev.warptune.common.problem.Problem;
import dev.warptune.common.workload.Language;
import dev.warptune.common.workload.Limits;
import dev.warptune.common.workload.Variant;
import dev.warptune.common.workload.Workload;
import dev.warptune.worker.compile.CompilePool;
import dev.warptune.worker.compile.Compiled;
import dev.warptune.worker.compile.Order;
import dev.warptune.worker.compile.Toolchain;
import dev.warptune.worker.compile.Urgency;
import dev.warptune.worker.runner.DeviceFault;
import dev.warptune.worker.source.BlobFolder;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Compiles a variant without running it, so it needs no GPU. */
public final class DryCompile {
    private DryCompile() {}

    /**
     * Compiles the variant, and the workload's reference if that is a kernel of its own, and matches the arguments and
     * constants to them.
     *
     * @param arch such as "sm_90"; not used for C, which is compiled for this machine
     * @param scratch an empty private folder, which the caller deletes
     * @return the first failure, if there is one
     * @throws Problem when there is no compiler, or it does not know the architecture
     */
    public static Optional<Outcome.Failed> compile(
            Workload workload, Variant variant, Limits limits, String arch, Blobs blobs, Path scratch) {
        try (CompilePool pool = new CompilePool(workload.language(), 1, new BlobFolder(blobs, scratch), scratch)) {
            Toolchain toolchain = pool.toolchain();
            // A letter asks for the features of just that architecture (a) or of its family (f).
            if (workload.language() == Language.CUDA
                    && !toolchain.architectures().contains(arch.replaceFirst("[af]$", ""))) {
                throw Problem.badInput(toolchain.version() + " knows no architecture \"" + arch + "\"; it has "
                        + String.join(", ", toolchain.architectures()));
            }
            List<Workload.Reference> kernels =
                    new ArrayList<>(List.of(new Workload.Reference(workload.kernel(), variant)));
            Optional.ofNullable(workload.reference())
                    .filter(reference -> !reference.kernel().equals(workload.kernel()))
                    .ifPresent(kernels::add);
            for (Workload.Reference each : kernels) {
                try (Order order =
                        pool.order(workload, each.kernel(), each.variant().config(), arch, limits, Urgency.FIRST)) {
                    if (order.await() instanceof Compiled.Rejected rejected) {
                        return Optional.of(rejected.failure());
                    }
                }
            }
            return Optional.empty();
        } catch (DeviceFault fault) {
            throw Problem.environment(String.valueOf(fault.getMessage()), fault);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw Problem.environment("interrupted while compiling", e);
        }
    }
}
