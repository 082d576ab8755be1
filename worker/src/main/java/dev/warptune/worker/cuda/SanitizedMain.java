package dev.warptune.worker.cuda;

import dev.warptune.common.Internal;
import dev.warptune.common.json.Json;
import dev.warptune.worker.measure.Service;
import dev.warptune.worker.process.Parent;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import jcuda.driver.JCudaDriver;

/** The process that compute-sanitizer starts. It opens no GPU context until first used, so it disturbs no timing. */
@Internal
public final class SanitizedMain {
    private SanitizedMain() {}

    /** @param arguments the slate's file, and the GPU as JSON */
    public static void main(String[] arguments) throws IOException, InterruptedException {
        Service.warmUp();
        Parent parent = Parent.attach();
        int started = JCudaDriver.cuInit(0);
        Gpu gpu = Json.read(arguments[1].getBytes(StandardCharsets.UTF_8), Gpu.class);
        parent.send("ready".getBytes(StandardCharsets.UTF_8));
        Service.serveProbes(parent, Path.of(arguments[0]), gpu.uuid(), harness -> {
            Driver.check(started);
            return new CudaDevice(gpu, harness);
        });
    }
}
