package dev.warptune.testing;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** Stands in for NVIDIA's driver and NVML. Each source in testing/cuda says how its GPUs behave. */
public final class SimulatedDriver {
    private SimulatedDriver() {}

    /** Gives the value of LD_LIBRARY_PATH under which a process finds it. */
    public static String install(String source, Path folder) throws IOException, InterruptedException {
        Path file = Path.of(System.getProperty("warptune.root"), "testing/cuda", source);
        Path driver = folder.resolve("libcuda.so.1");
        Process cc = new ProcessBuilder("cc", "-shared", "-fPIC", file.toString(), "-o", driver.toString())
                .redirectError(ProcessBuilder.Redirect.INHERIT)
                .start();
        assertThat(cc.waitFor()).as("the exit status of cc").isZero();
        Files.copy(driver, folder.resolve("libnvidia-ml.so.1"));
        return folder + ":" + System.getenv().getOrDefault("LD_LIBRARY_PATH", "/");
    }
}
