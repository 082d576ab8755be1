package dev.warptune.worker.cuda;

import static jcuda.driver.CUdevice_attribute.CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR;
import static jcuda.driver.CUdevice_attribute.CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR;
import static jcuda.driver.CUdevice_attribute.CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_X;
import static jcuda.driver.CUdevice_attribute.CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_X;
import static jcuda.driver.CUdevice_attribute.CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN;
import static jcuda.driver.CUdevice_attribute.CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_BLOCK;

import dev.warptune.common.json.Json;
import dev.warptune.common.workload.Launch;
import dev.warptune.worker.measure.Sensors;
import dev.warptune.worker.measure.Service;
import dev.warptune.worker.nvml.Nvml;
import dev.warptune.worker.process.Parent;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Executor;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import jcuda.driver.CUdevice_attribute;
import jcuda.driver.CUresult;
import jcuda.driver.JCudaDriver;

/** The device process of one GPU. */
public final class CudaMain {
    private static final Executor APART = task -> new Thread(task).start();

    private CudaMain() {}

    /** @param arguments the slate's file, and the GPU's ordinal */
    public static void main(String[] arguments) throws IOException, InterruptedException {
        CompletableFuture<Integer> started = CompletableFuture.supplyAsync(() -> JCudaDriver.cuInit(0), APART);
        Service.warmUp();
        CompletableFuture<Optional<String>> nvmlDriver = CompletableFuture.supplyAsync(Nvml::start, APART);
        Parent parent = Parent.attach();
        int ordinal = Integer.parseInt(arguments[1]);
        Inventory inventory = inventory(started, nvmlDriver);
        parent.send(Json.write(inventory));
        if (ordinal >= inventory.gpus().size()) {
            return;
        }
        Gpu gpu = inventory.gpus().get(ordinal);
        // Create the context now, while the parent compiles the harness. Opening the device reports any error.
        Driver.enter(gpu);
        Sensors sensors = inventory.nvml()
                ? Nvml.sensors(
                        GpuIdentity.of(ordinal).boardUuid(),
                        Optional.of(gpu.uuid()),
                        Driver.attribute(ordinal, CUdevice_attribute.CU_DEVICE_ATTRIBUTE_CLOCK_RATE) / 1000)
                : Sensors.NONE;
        Service.serve(parent, Path.of(arguments[0]), gpu.uuid(), harness -> new CudaDevice(gpu, harness), sensors);
    }

    private static Inventory inventory(
            CompletableFuture<Integer> started, CompletableFuture<Optional<String>> nvmlDriver) {
        int status;
        try {
            status = started.join();
        } catch (CompletionException failed) {
            Throwable e = Objects.requireNonNullElse(failed.getCause(), failed);
            return Inventory.none(
                    String.valueOf(e.getMessage()).contains("libcuda.so")
                            ? "no NVIDIA driver: libcuda.so.1 cannot be loaded. Install the driver, or start the container with its GPUs (docker run --gpus all)."
                            : "the CUDA back end cannot be loaded; it needs Linux on x86-64 with libstdc++: "
                                    + String.valueOf(e.getMessage())
                                            .lines()
                                            .limit(3)
                                            .collect(Collectors.joining(" ")));
        }
        int[] count = {0};
        if (status == CUresult.CUDA_SUCCESS) {
            status = JCudaDriver.cuDeviceGetCount(count);
        }
        if (status == CUresult.CUDA_ERROR_NO_DEVICE || (status == CUresult.CUDA_SUCCESS && count[0] == 0)) {
            String visible = System.getenv("CUDA_VISIBLE_DEVICES");
            return Inventory.none(
                    visible == null
                            ? "no GPU: the NVIDIA driver finds none. See whether `nvidia-smi` lists one."
                            : "no GPU: CUDA_VISIBLE_DEVICES is \"" + visible
                                    + "\", which leaves none. Unset it, or name a GPU that `nvidia-smi -L` lists.");
        } else if (status != CUresult.CUDA_SUCCESS) {
            return Inventory.none("the NVIDIA driver does not start: " + Driver.explain(status)
                    + ". See what `nvidia-smi` says; after an update of the driver, reboot.");
        }
        int[] version = {0};
        JCudaDriver.cuDriverGetVersion(version);
        List<Gpu> gpus =
                IntStream.range(0, count[0]).mapToObj(CudaMain::describe).toList();
        Optional<String> driver = nvmlDriver.join();
        return new Inventory(
                gpus,
                driver.orElse("CUDA " + version[0] / 1000 + "." + version[0] % 1000 / 10),
                version[0] / 1000,
                driver.isPresent(),
                "");
    }

    private static Gpu describe(int ordinal) {
        GpuIdentity identity = GpuIdentity.of(ordinal);
        return new Gpu(
                ordinal,
                identity.model(),
                identity.uuid(),
                "sm_" + Driver.attribute(ordinal, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR)
                        + Driver.attribute(ordinal, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR),
                Driver.attribute(ordinal, CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_BLOCK),
                extent(ordinal, CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_X),
                extent(ordinal, CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_X),
                Driver.attribute(ordinal, CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN));
    }

    /** The attributes for y and z follow that for x. */
    private static Launch.Extent extent(int ordinal, int x) {
        return new Launch.Extent(
                Driver.attribute(ordinal, x), Driver.attribute(ordinal, x + 1), Driver.attribute(ordinal, x + 2));
    }
}
