package dev.warptune.coordinator.core;

import dev.warptune.common.campaign.Campaign;
import dev.warptune.common.campaign.LocalCampaign;
import dev.warptune.common.config.Config;
import dev.warptune.common.config.Value;
import dev.warptune.common.message.DeviceKind;
import dev.warptune.common.outcome.Outcome;
import dev.warptune.common.outcome.Status;
import dev.warptune.coordinator.history.Request;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Map;

/** Campaigns of one parameter, P, whose value is its index. Nothing ever compiles them. */
final class Campaigns {
    static final DeviceKind ALPHA = kind("Alpha 100", "a1");
    static final DeviceKind BETA = kind("Beta 200", "b2");

    private Campaigns() {}

    static DeviceKind kind(String device, String arch) {
        return new DeviceKind(DeviceKind.Backend.CPU, device, arch, "driver", "cc", List.of());
    }

    /** @param more further lines of the file */
    static Campaign of(Path folder, String name, int variants, String... more) {
        try {
            Files.writeString(folder.resolve(name + ".c"), "void " + name + "(int *out) { *out = P; }\n");
            Path file = Files.writeString(
                    folder.resolve(name + ".yaml"), """
                    name: %s
                    kernel: {source: %s.c, function: %s}
                    parameters:
                      P: range(%d)
                    arguments:
                      - {name: out, type: int32, length: 4, output: true}
                    %s
                    """.formatted(name, name, name, variants, String.join("\n", more)));
            return LocalCampaign.read(file, List.of()).campaign();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    static Plan plan(Campaign campaign, boolean fresh, String... on) {
        return new Plan(campaign, new Request(campaign.submission(), null, null, null, fresh, List.of(on)));
    }

    static Outcome passed(double timeUs) {
        return Outcome.Passed.timed(Collections.nCopies(6, timeUs));
    }

    static Outcome failed(Status status) {
        return new Outcome.Failed(
                status, status == Status.COMPILE_ERROR ? Outcome.Phase.COMPILE : Outcome.Phase.RUN, "as planned");
    }

    static Config config(long index) {
        return new Config(Map.of("P", new Value.Int(index)));
    }
}
