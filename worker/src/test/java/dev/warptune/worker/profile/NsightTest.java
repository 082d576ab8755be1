package dev.warptune.worker.profile;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.warptune.common.workload.Timing;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A script stands in for ncu, which needs a GPU. The table has the layout of ncu 2026.1, with made-up figures. */
class NsightTest {
    private static final String TABLE = """
            ==PROF== Connected to process 7
            "ID","Kernel Name","Block Size","sm__cycles_active.avg","%s","%s","%s","%s"
            "","","","cycle","inst","inst","inst","inst"
            "0","k(float *, int)","(32, 8, 1)","9","90.00","0","1.00","9.00"
            "1","k(float *, int)","(32, 8, 1)","9","0","1,500.00","1.00","499.00"
            """.formatted(Stream.of("barrier", "long_scoreboard", "selected", "wait")
            .map("smsp__average_warps_issue_stalled_%s_per_issue_active.ratio"::formatted)
            .toArray());

    @TempDir
    Path folder;

    private List<Stall> profile(String log, String then, Duration limit) throws IOException, InterruptedException {
        Files.writeString(folder.resolve("table"), log);
        Path ncu = Files.writeString(folder.resolve("ncu"), """
                #!/bin/sh
                here=$(dirname "$0")
                echo "$@" > "$here/arguments"
                until [ "$1" = --log-file ]; do shift; done
                cp "$here/table" "$2"
                """ + then + "\n");
        Files.setPosixFilePermissions(ncu, PosixFilePermissions.fromString("rwx------"));
        return Nsight.find(Map.of("PATH", folder.toString()))
                .stalls(new ProcessBuilder("java", "Main"), "_Z1kPfi", Timing.Cache.COLD, limit, folder);
    }

    @Test
    void theLastLaunchGivesTheStallsAndTheClocksAreLeftAlone() throws Exception {
        assertThat(profile(TABLE, "", Duration.ofSeconds(30)))
                .containsExactly(new Stall("long_scoreboard", 0.75), new Stall("wait", 0.2495));
        assertThat(Files.readString(folder.resolve("arguments")))
                .contains("--clock-control none", "--cache-control all", "--kernel-name _Z1kPfi")
                .endsWith(" java Main\n");
    }

    @Test
    void aRefusalAFailureAndAHangAreEachNamed() {
        Duration patient = Duration.ofSeconds(30);

        assertThatThrownBy(() -> profile("==ERROR== ERR_NVGPUCTRPERM - no permission", "exit 1", patient))
                .hasMessageContaining("does not let this user read");
        assertThatThrownBy(() -> profile(TABLE, "echo illegal address; exit 1", patient))
                .hasMessageContainingAll("status 1", "illegal address");
        assertThatThrownBy(() -> profile("", "sleep 60", Duration.ofMillis(100)))
                .hasMessageContaining("did not end");
    }
}
