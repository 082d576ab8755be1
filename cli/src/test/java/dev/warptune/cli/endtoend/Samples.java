package dev.warptune.cli.endtoend;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.util.StringJoiner;

/** Small campaigns and recordings whose right answers are known. */
final class Samples {
    private Samples() {}

    /** A C kernel that adds STEP from step.h to each element, in place, and then does as {@code extra} says. */
    static void kernel(User user, int variants, String extra, String... more) throws IOException {
        user.write("step.h", "#define STEP 1\n");
        user.write("add.c", """
                #include <signal.h>
                #include <stdio.h>
                #include <stdlib.h>
                #include <unistd.h>
                #include "step.h"
                void add(int *x, int n) {
                  for (int i = 0; i < n; i++) x[i] += STEP;
                  %s
                }
                """.formatted(extra));
        user.write("add.yaml", """
                name: add
                kernel: {source: add.c, function: add}
                sizes: {n: 64}
                parameters:
                  P: range(%d)
                arguments:
                  - {name: x, type: int32, length: n, fill: zeros, output: true}
                  - {name: count, type: int32, value: n}
                %s
                """.formatted(variants, String.join("\n", more)));
    }

    /** A Kernel Tuner cache for that kernel. P = best takes 1 ms, others more, and those that end in 07 fail. */
    static String recording(User user, String device, int variants, int best) throws IOException {
        StringJoiner entries = new StringJoiner(",\n");
        for (int p = 0; p < variants; p++) {
            entries.add("\"%d\": {\"P\": %d, \"time\": %s}"
                    .formatted(
                            p,
                            p,
                            p % 100 == 7 ? "\"RuntimeFailedConfig\"" : Double.toString(1 + Math.abs(p - best) / 16.0)));
        }
        user.write(
                device + ".json",
                "{\"device_name\": \"%s\", \"tune_params_keys\": [\"P\"], \"cache\": {%s}}".formatted(device, entries));
        return "replay:" + device + ".json";
    }

    /** Checks rows of {@code results} against what {@link #recording} wrote. */
    static void assertAsRecorded(JsonNode rows, int variants, int best) {
        assertThat(rows).hasSize(variants);
        for (int p = 0; p < variants; p++) {
            JsonNode row = rows.get(p);
            assertThat(row.at("/config/P").asInt()).isEqualTo(p);
            assertThat(row.get("status").asText()).as("P=%d", p).isEqualTo(p % 100 == 7 ? "launch_error" : "passed");
            assertThat(row.get("time_us").asDouble())
                    .isCloseTo(p % 100 == 7 ? 0 : 1000 + Math.abs(p - best) * 62.5, within(1e-6));
        }
    }
}
