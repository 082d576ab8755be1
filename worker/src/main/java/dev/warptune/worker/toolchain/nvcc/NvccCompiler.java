package dev.warptune.worker.toolchain.nvcc;

import dev.warptune.common.config.Config;
import dev.warptune.common.content.Hash;
import dev.warptune.common.workload.Kernel;
import dev.warptune.common.workload.Language;
import dev.warptune.common.workload.Limits;
import dev.warptune.common.workload.Timing;
import dev.warptune.common.workload.Workload;
import dev.warptune.worker.compile.CompilePool;
import dev.warptune.worker.compile.CompileUnit;
import dev.warptune.worker.compile.Compiled;
import dev.warptune.worker.compile.CompilerProcess;
import dev.warptune.worker.compile.CompilerProtocol;
import dev.warptune.worker.compile.Order;
import dev.warptune.worker.compile.Urgency;
import dev.warptune.worker.runner.DeviceFault;
import dev.warptune.worker.source.BlobFolder;
import dev.warptune.worker.source.Resource;
import dev.warptune.worker.source.SourceTree;
import dev.warptune.worker.toolchain.cubin.CubinCompiler;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;

/** Builds cubins with nvcc, which has the host's headers. */
public final class NvccCompiler extends CubinCompiler {
    private static final String PRELUDE = Resource.text(NvccCompiler.class, "prelude.cu");
    private static final String ENTRY = Resource.text(NvccCompiler.class, "entry.cu");

    @Override
    public String name() {
        return "nvcc";
    }

    @Override
    public Class<?> process() {
        return NvccProgram.class;
    }

    @Override
    public SourceTree.Rules sourceRules() {
        return new SourceTree.Rules(true, false);
    }

    @Override
    protected CompilerProtocol.Answer ask(CompileUnit unit, String function, CompilerProcess process)
            throws CompilerProcess.Lost, DeviceFault, InterruptedException {
        return process.ask(
                request(unit, PRELUDE + followed(unit, function) + ENTRY, List.of(), List.of()), unit.limit());
    }

    /** Compiles an empty kernel, since an nvcc that answers may still lack a host compiler. */
    @Override
    public void requireWorking(CompilePool pool, BlobFolder blobs, String arch)
            throws DeviceFault, InterruptedException {
        String source = "probe.cu";
        SortedMap<String, Hash> files = new TreeMap<>(Map.of(source, blobs.addResource(NvccCompiler.class, source)));
        Kernel kernel = new Kernel(source, files, List.of(), "probe", List.of()).compiledBy(name());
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
                pool.toolchain(this).location() + " cannot compile an empty kernel: "
                        + why.lines().findFirst().orElse("").replaceFirst("\\.$", "")
                        + ". Install a C++ compiler that it supports (on Debian or Ubuntu, `apt install g++`), or set NVCC_CCBIN to one.");
    }
}
