package dev.warptune.worker.compile;

import static org.assertj.core.api.Assertions.assertThat;

import dev.warptune.common.config.Config;
import dev.warptune.common.message.DeviceKind;
import dev.warptune.common.workload.Language;
import dev.warptune.common.workload.Limits;
import dev.warptune.common.workload.Workload;
import dev.warptune.testing.Needs;
import dev.warptune.testing.Prerequisite;
import dev.warptune.worker.devices.Sample;
import dev.warptune.worker.source.BlobFolder;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A program that was written against the first release's names for nvcc. */
@Needs({Prerequisite.NVRTC, Prerequisite.NVCC, Prerequisite.GXX})
@SuppressWarnings("deprecation")
class ReleasedForwardersTest {
    @Test
    void itStillFindsNvccAndCompilesWithIt(@TempDir Path folder) throws Exception {
        Sample sample = Sample.write(
                folder,
                "k.cu",
                "#include <vector>\n__global__ void k() {}",
                "function: k\n  compiler: nvcc\nparameters: {P: [1]}\nlaunch: {block: 1, grid: 1}\narguments: []");
        Workload workload = sample.workload();
        DeviceKind gpu = new DeviceKind(DeviceKind.Backend.CUDA, "Card", "sm_90", "1", "NVRTC 13.0", List.of());

        try (CompilePool pool = new CompilePool(Language.CUDA, 1, new BlobFolder(sample.blobs(), folder), folder);
                Order order =
                        pool.order(workload, workload.kernel(), Config.EMPTY, "sm_90", Limits.DEFAULT, Urgency.NOW)) {
            assertThat(order.await()).isInstanceOf(Compiled.Binary.class);
            assertThat(gpu.withNvcc(pool.nvcc().version()).forNvcc()).isTrue();
        }
        assertThat(gpu.forNvcc()).isFalse();
        assertThat(sample.local().campaign().needsNvcc()).isTrue();
    }
}
