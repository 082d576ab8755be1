package dev.warptune.worker.cuda;

import dev.warptune.common.json.Json;
import dev.warptune.worker.measure.Failure;
import dev.warptune.worker.measure.Request;
import dev.warptune.worker.measure.SingleRun;
import dev.warptune.worker.runner.DeviceFault;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import jcuda.driver.JCudaDriver;

/** The process that Nsight Compute starts. It reads its request from files, as the profiler has stdin and stdout. */
public final class ProfiledMain {
    private ProfiledMain() {}

    /** @param arguments files: the slate, the GPU, the harness and the request */
    public static void main(String[] arguments) throws IOException {
        Gpu gpu = Json.read(Files.readAllBytes(Path.of(arguments[1])), Gpu.class);
        byte[] harness = Files.readAllBytes(Path.of(arguments[2]));
        Request request = Json.read(Files.readAllBytes(Path.of(arguments[3])), Request.class);
        try {
            Driver.check(JCudaDriver.cuInit(0));
            SingleRun.run(request, harness, Path.of(arguments[0]), gpu.uuid(), image -> new CudaDevice(gpu, image));
        } catch (Failure | DeviceFault failure) {
            System.err.println(failure.getMessage());
            System.exit(1);
        }
    }
}
