package dev.warptune.cli.command;

import dev.warptune.cli.local.Rig;
import dev.warptune.worker.devices.Backends;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

final class DeviceOptions {
    @Option(
            names = "--device",
            paramLabel = Backends.FORMS,
            description = "May be repeated. Default: every GPU, or whatever else the kernel's language needs.")
    private List<String> devices = new ArrayList<>();

    @Option(names = "--replay-delay", paramLabel = "TIME", description = "What a replayed variant takes, such as 50ms.")
    private @Nullable String replayDelay;

    Rig.Choice choice() {
        return new Rig.Choice(
                devices, replayDelay == null ? Duration.ZERO : DurationConverter.parse("--replay-delay", replayDelay));
    }
}
