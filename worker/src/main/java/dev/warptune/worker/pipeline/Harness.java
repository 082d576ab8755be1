package dev.warptune.worker.pipeline;

import dev.warptune.common.config.Config;
import dev.warptune.common.content.Hash;
import dev.warptune.common.workload.Kernel;
import dev.warptune.common.workload.Limits;
import dev.warptune.common.workload.Timing;
import dev.warptune.common.workload.Workload;
import dev.warptune.worker.compile.CompilePool;
import dev.warptune.worker.compile.Compiled;
import dev.warptune.worker.compile.Order;
import dev.warptune.worker.compile.Urgency;
import dev.warptune.worker.runner.DeviceFault;
import dev.warptune.worker.source.BlobFolder;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;

/** Our own device code, compiled on the spot like any kernel, so that it fits whatever device there is. */
public final class Harness {
    private final CompilePool pool;
    private final Workload workload;
    private final String target;

    /**
     * @param file ships beside its back end's class, and may include "elements.h"
     * @param function any that it defines, which takes no arguments
     */
    public record Source(String file, String function, List<String> options) {}

    /** Starts compiling the harness. */
    public Harness(HardwareBackend backend, String target, CompilePool pool, BlobFolder blobs) throws DeviceFault {
        this.pool = pool;
        this.target = target;
        Source source = backend.harness();
        SortedMap<String, Hash> files = new TreeMap<>(Map.of(
                source.file(),
                blobs.addResource(backend.getClass(), source.file()),
                "elements.h",
                blobs.addResource(Harness.class, "elements.h")));
        Kernel kernel = new Kernel(source.file(), files, List.of(), source.function(), source.options());
        workload = new Workload(backend.language(), kernel, List.of(), List.of(), null, Timing.DEFAULT);
        order();
    }

    public byte[] image() throws DeviceFault, InterruptedException {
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
        return pool.order(workload, workload.kernel(), Config.EMPTY, target, Limits.DEFAULT, Urgency.FIRST);
    }
}
