package dev.warptune.worker.devices;

import dev.warptune.common.config.Config;
import dev.warptune.common.message.DeviceKind;
import dev.warptune.common.message.Job;
import dev.warptune.common.message.Report;
import dev.warptune.common.workload.Kernel;
import dev.warptune.common.workload.Language;
import dev.warptune.common.workload.Limits;
import dev.warptune.common.workload.Timing;
import dev.warptune.common.workload.Workload;
import dev.warptune.worker.compile.CompilePool;
import dev.warptune.worker.compile.Compiled;
import dev.warptune.worker.compile.Order;
import dev.warptune.worker.compile.Urgency;
import dev.warptune.worker.runner.DeviceFault;
import dev.warptune.worker.runner.Runner;
import dev.warptune.worker.source.BlobFolder;
import java.util.List;
import java.util.function.Consumer;

/** A GPU as it serves the queue of campaigns that need nvcc. A job's kernel names its compiler, so only the kind differs. */
record NvccRunner(Runner gpu, DeviceKind kind) implements Runner {
    /** Compiles an empty kernel, since an nvcc that answers may still lack a host compiler. */
    static void probe(CompilePool pool, BlobFolder blobs, String arch) throws DeviceFault, InterruptedException {
        String source = "probe.cu";
        Kernel kernel = new Kernel(source, Harness.shipped(blobs, source), List.of(), "probe", List.of(), true);
        Workload workload = new Workload(Language.CUDA, kernel, List.of(), List.of(), null, Timing.DEFAULT);
        String why;
        try (Order order = pool.order(workload, kernel, Config.EMPTY, arch, Limits.DEFAULT, Urgency.FIRST)) {
            if (!(order.await() instanceof Compiled.Rejected rejected)) {
                return;
            }
            why = rejected.failure().message();
        } catch (DeviceFault fault) {
            why = String.valueOf(fault.getMessage());
        }
        throw new DeviceFault(
                pool.nvcc().location() + " cannot compile an empty kernel: "
                        + why.lines().findFirst().orElse("").replaceFirst("\\.$", "")
                        + ". Install a C++ compiler that it supports (on Debian or Ubuntu, `apt install g++`), or set NVCC_CCBIN to one.");
    }

    @Override
    public String label() {
        return gpu.label();
    }

    @Override
    public int lanes() {
        return gpu.lanes();
    }

    @Override
    public void anticipate(Job job) {
        gpu.anticipate(job);
    }

    @Override
    public void run(Job job, Consumer<Report> reports) throws DeviceFault, InterruptedException {
        gpu.run(job, reports);
    }

    @Override
    public void close() {
        gpu.close();
    }
}
