package dev.warptune.worker.cuda;

import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.warptune.common.workload.Launch;
import dev.warptune.worker.compile.Toolchain;
import dev.warptune.worker.runner.DeviceFault;
import dev.warptune.worker.toolchain.nvrtc.NvrtcCompiler;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CudaHardwareTest {
    private static void fit(String nvrtc, int driversCuda, String arch) throws DeviceFault {
        Launch.Extent any = new Launch.Extent(1, 1, 1);
        Gpu gpu = new Gpu(0, "Card", "GPU-0", arch, 1024, any, any, 0);
        new CudaHardware(gpu, new Inventory(List.of(gpu), "535.1", driversCuda, true, ""))
                .requireFit(
                        new NvrtcCompiler(),
                        new Toolchain("NVRTC " + nvrtc, "/cuda", "", List.of("sm_75", "sm_90", "sm_100", "sm_120")));
    }

    @ParameterizedTest
    @CsvSource({
        "13.0, 12, sm_90, driver 535.1 runs code of CUDA 12 at most, Update the driver",
        "13.0, 13, sm_70, it has dropped those before sm_75, an older toolkit",
        "12.8, 13, sm_121, sm_121 is newer than the compiler, a newer toolkit",
        "12.8, 13, sm_103, cannot compile for Card (sm_103), a newer toolkit"
    })
    void aCompilerThatDoesNotFitTheDriverOrTheGpuGetsItsCauseAndItsFix(
            String nvrtc, int driversCuda, String arch, String cause, String fix) {
        assertThatThrownBy(() -> fit(nvrtc, driversCuda, arch)).hasMessageContainingAll("NVRTC " + nvrtc, cause, fix);
    }

    @ParameterizedTest
    @CsvSource({"12.9, 12", "12.0, 13"})
    void aDriverRunsMachineCodeOfItsOwnMajorReleaseAndOfEarlierOnes(String nvrtc, int driversCuda) {
        assertThatCode(() -> fit(nvrtc, driversCuda, "sm_90")).doesNotThrowAnyException();
    }
}
