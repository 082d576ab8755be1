package dev.warptune.worker.devices;

import dev.warptune.common.config.Config;
import dev.warptune.common.content.Hash;
import dev.warptune.common.problem.Problem;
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
import dev.warptune.worker.source.BlobFolder;
import dev.warptune.worker.source.Resource;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;

/** Our own device code, compiled on the spot like any kernel, so that it fits whatever device there is. */
final class Harness {
    private final CompilePool pool;
    private final Workload workload;
    private final String arch;

    /** Starts compiling it. */
    Harness(Language language, String arch, CompilePool pool, BlobFolder blobs) throws DeviceFault {
        this.pool = pool;
        this.arch = arch;
        String source = language == Language.CUDA ? "harness.cu" : "harness.c";
        SortedMap<String, Hash> files = shipped(blobs, source, "elements.h");
        Kernel kernel = language == Language.CUDA
                ? new Kernel(source, files, List.of(), "nothing", List.of())
                : new Kernel(source, files, List.of(), "warptune_keep_runtimes", List.of("-ldl"));
        workload = new Workload(language, kernel, List.of(), List.of(), null, Timing.DEFAULT);
        order();
    }

    /** Makes files that ship beside this class available to the compilers. */
    static SortedMap<String, Hash> shipped(BlobFolder blobs, String... names) throws DeviceFault {
        SortedMap<String, Hash> files = new TreeMap<>();
        for (String name : names) {
            try {
                files.put(name, blobs.add(Resource.text(Harness.class, name).getBytes(StandardCharsets.UTF_8)));
            } catch (IOException e) {
                throw new DeviceFault("cannot write to the scratch folder: " + Problem.rootCause(e), e);
            }
        }
        return files;
    }

    byte[] image() throws DeviceFault, InterruptedException {
        try (Order order = order()) {
            Compiled compiled = order.await();
            if (compiled instanceof Compiled.Rejected rejected) {
                throw new DeviceFault("the compiler cannot build warptune's own "
                        + workload.kernel().source() + ": " + rejected.failure().message());
            }
            return ((Compiled.Binary) compiled).image().bytes();
        }
    }

    private Order order() throws DeviceFault {
        return pool.order(workload, workload.kernel(), Config.EMPTY, arch, Limits.DEFAULT, Urgency.FIRST);
    }
}
