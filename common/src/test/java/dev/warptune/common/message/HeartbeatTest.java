package dev.warptune.common.message;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import java.util.List;
import org.junit.jupiter.api.Test;

class HeartbeatTest {
    private static final DeviceKind GPU =
            new DeviceKind(DeviceKind.Backend.CUDA, "Gamma 300", "sm_90", "580", "NVRTC 13.0", List.of());

    @Test
    void aGpuThatServesTwoQueuesIsListedOnceWithBothCompilers() {
        DeviceKind withNvcc = GPU.withToolchain("nvcc 13.0.88");
        List<Heartbeat> members = List.of(
                member("a", withNvcc, Heartbeat.State.BUSY),
                member("b", GPU, Heartbeat.State.IDLE),
                member("a", GPU, Heartbeat.State.IDLE));

        assertThat(Heartbeat.byDevice(members))
                .extracting(Heartbeat::id, worker -> worker.kind().compiler(), Heartbeat::state)
                .containsExactly(
                        tuple("a", "NVRTC 13.0, nvcc 13.0.88", Heartbeat.State.BUSY),
                        tuple("b", "NVRTC 13.0", Heartbeat.State.IDLE));
        assertThat(withNvcc.id())
                .isNotIn(GPU.id(), GPU.withToolchain("nvcc 13.1.80").id());
    }

    private static Heartbeat member(String device, DeviceKind kind, Heartbeat.State state) {
        return new Heartbeat(
                Heartbeat.PROTOCOL, Heartbeat.id(device, kind), "host", "cuda:0", kind, 1, state, List.of(), null);
    }
}
