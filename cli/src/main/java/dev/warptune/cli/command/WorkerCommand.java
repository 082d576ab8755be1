package dev.warptune.cli.command;

import dev.warptune.cli.local.Rig;
import dev.warptune.cli.local.Signals;
import dev.warptune.common.content.Scratch;
import dev.warptune.common.message.DeviceKind;
import dev.warptune.common.problem.Problem;
import dev.warptune.common.workload.Language;
import dev.warptune.worker.devices.Backends;
import dev.warptune.worker.fleet.Crew;
import dev.warptune.worker.fleet.RemoteCoordinator;
import dev.warptune.worker.runner.Runner;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(description = "Lend this machine's devices to a coordinator.")
final class WorkerCommand implements Callable<Integer> {
    private final Context context;

    @Mixin
    private DeviceOptions devices;

    @Option(names = "--idle-exit", paramLabel = "TIME", description = "Exit after so long with no job, such as 5m.")
    private @Nullable String idleExit;

    WorkerCommand(Context context) {
        this.context = context;
    }

    @Override
    public Integer call() throws IOException, InterruptedException {
        Duration mostIdle =
                idleExit == null ? Duration.ofNanos(Long.MAX_VALUE) : DurationConverter.parse("--idle-exit", idleExit);
        RemoteCoordinator coordinator = new RemoteCoordinator(context.server(Duration.ofSeconds(10)));
        try (Scratch scratch = Scratch.temporary();
                Rig rig = Rig.open(
                        devices.choice().orElse(Language.USUAL),
                        coordinator,
                        scratch,
                        "To lend another device or a recording, name it: --device " + Backends.FORMS)) {
            for (Runner runner : rig.runners()) {
                DeviceKind kind = runner.kind();
                context.terminal()
                        .note("Lending %s: %s (%s, driver %s, %s)"
                                .formatted(runner.label(), kind.device(), kind.arch(), kind.driver(), kind.compiler()));
            }
            List<Runner> runners = new ArrayList<>(rig.runners());
            for (String toolchain : rig.extraToolchains()) {
                try {
                    runners.addAll(rig.runnersWith(toolchain));
                } catch (Problem lacking) {
                    context.terminal()
                            .note("Campaigns that need " + toolchain + " will not come here: " + lacking.getMessage());
                }
            }
            CompletableFuture<Void> stop = Signals.watch();
            AtomicReference<@Nullable RuntimeException> refusal = new AtomicReference<>();
            Crew crew = new Crew(runners, new Crew.Setting(coordinator, Crew.hostName(), refusal::set));
            while (!stop.isDone() && refusal.get() == null && crew.idleFor().compareTo(mostIdle) <= 0) {
                Thread.sleep(100);
            }
            boolean connected = crew.connected();
            crew.leave();
            RuntimeException refused = refusal.get();
            if (refused != null) {
                throw refused;
            }
            if (!connected && !stop.isDone()) {
                throw Problem.environment("no job for " + idleExit + ", since " + coordinator.server()
                        + " or its Kafka cannot be reached");
            }
            String handed = connected
                    ? "Handed back all work."
                    : "Leaving with the coordinator out of reach; it will redo any open job.";
            context.terminal().note(stop.isDone() ? handed : "No job for " + idleExit + "; leaving.");
        }
        return 0;
    }
}
