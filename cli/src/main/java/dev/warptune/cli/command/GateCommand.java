package dev.warptune.cli.command;

import dev.warptune.cli.gate.Gate;
import dev.warptune.cli.gate.GateFile;
import dev.warptune.cli.gate.Judgement;
import dev.warptune.cli.gate.SavedCampaign;
import dev.warptune.cli.local.Rig;
import dev.warptune.cli.local.Signals;
import dev.warptune.cli.local.Tuning;
import dev.warptune.cli.terminal.Changes;
import dev.warptune.cli.terminal.Words;
import dev.warptune.common.campaign.LocalCampaign;
import dev.warptune.common.message.DeviceKind;
import dev.warptune.common.problem.Problem;
import dev.warptune.coordinator.core.Plan;
import dev.warptune.coordinator.history.State;
import dev.warptune.coordinator.query.CampaignStatus;
import dev.warptune.coordinator.query.Drift;
import dev.warptune.coordinator.query.TargetStatus;
import dev.warptune.worker.devices.Backends;
import dev.warptune.worker.pipeline.Interleaver;
import dev.warptune.worker.runner.DeviceFault;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(description = "For CI: save a campaign's winners, or check that it is no slower and gives the same outputs.")
final class GateCommand implements Callable<Integer> {
    private final Context context;

    @Mixin
    private CampaignOptions campaign;

    @Option(names = "--write", paramLabel = "FILE", description = "Tune, and save the source and the winners there.")
    private @Nullable Path write;

    @Option(
            names = "--against",
            paramLabel = "FILE",
            description = "Tune, and run the winners beside the saved ones. Exits 1 if they are slower or differ.")
    private @Nullable Path against;

    @Option(
            names = "--tolerance",
            paramLabel = "PERCENT",
            description = "With --against, the slowdown that does not count. Default: 2.")
    private @Nullable String tolerance;

    @Option(names = "--device", paramLabel = "DEVICE", description = "As for tune, but no recording. May be repeated.")
    private List<String> devices = new ArrayList<>();

    /** @param labels the label of one device of each kind */
    private record Tuned(Tuning.Finish finish, Map<DeviceKind, String> labels) {}

    GateCommand(Context context) {
        this.context = context;
    }

    @Override
    public Integer call() throws IOException, InterruptedException {
        context.requireNoServerOption("it times the saved winner and today's in one process");
        if ((write == null) == (against == null)) {
            throw Problem.badInput("give either --write FILE, to save the winners, or --against FILE, to check them");
        } else if (write != null && tolerance != null) {
            throw Problem.badInput("--tolerance is for --against");
        } else if (!devices.stream().allMatch(Backends::runsCode)) {
            throw Problem.badInput("the gate runs kernels, which a recording cannot do; name a real device");
        }
        return write != null ? write(write) : against(Objects.requireNonNull(against));
    }

    private int write(Path file) throws IOException, InterruptedException {
        GateFile.requireReplaceable(file);
        LocalCampaign read = campaign.read();
        try (Tuning tuning = new Tuning(context.data(), context.terminal())) {
            Tuning.Finish finish = tune(tuning, read).finish();
            int status = CampaignExit.ofTuning(context, finish, false);
            if (status != 0) {
                return status;
            }
            List<GateFile.Winner> winners =
                    finish.status().targets().stream().map(GateCommand::winner).toList();
            OutputFile.replace(file, GateFile.of(read, winners)::write);
            context.terminal().note("Saved " + Words.count(winners.size(), "winner") + " and the source in " + file);
            return 0;
        }
    }

    private static GateFile.Winner winner(TargetStatus target) {
        if (target.best() == null) {
            throw Problem.noAnswer("no variant passed on " + (target.device() + " " + target.size()).strip()
                    + ", so nothing was saved");
        }
        return new GateFile.Winner(
                target.device(), target.arch(), target.size(), target.best().config());
    }

    private int against(Path file) throws IOException, InterruptedException {
        double percent = CompareCommand.percent("--tolerance", tolerance, Drift.TOLERANCE_PERCENT);
        Drift.requireTolerance(percent);
        LocalCampaign read = campaign.read();
        SavedCampaign saved = SavedCampaign.read(file, read);
        try (Tuning tuning = new Tuning(context.data(), context.terminal())) {
            Tuned tuned = tune(tuning, read);
            CampaignStatus status = tuned.finish().status();
            if (status.state() == State.CANCELLED) {
                return CampaignExit.ofTuning(context, tuned.finish(), false);
            }
            Gate gate = new Gate(saved, read.campaign(), status, tuning.queries(), percent);
            Signals.interruptThisThread();
            for (Map.Entry<DeviceKind, String> device : tuned.labels().entrySet()) {
                try (Interleaver interleaver = new Interleaver(
                        Backends.of(read.campaign().language()),
                        device.getValue(),
                        saved.blobs(),
                        tuning.scratch("gate-" + device.getValue().replace(":", "")))) {
                    gate.judge(device.getKey(), interleaver);
                } catch (DeviceFault fault) {
                    throw Problem.environment(device.getValue() + " cannot be used: " + fault.getMessage(), fault);
                } catch (InterruptedException stopped) {
                    return Signals.INTERRUPTED;
                }
            }
            Judgement judgement = gate.judgement();
            context.answer(judgement, () -> Changes.print(context.terminal(), judgement));
            return judgement.regressed() ? Problem.Kind.NO_ANSWER.exitStatus() : 0;
        }
    }

    /** Closes the devices afterwards, so that the comparison has all their memory. */
    private Tuned tune(Tuning tuning, LocalCampaign read) throws IOException, InterruptedException {
        Plan plan = campaign.plan(read, List.of());
        try (Rig rig = tuning.devicesFor(plan, read.blobs(), new Rig.Choice(devices, Duration.ZERO))) {
            Map<DeviceKind, String> labels = new LinkedHashMap<>();
            rig.runners().forEach(runner -> labels.putIfAbsent(runner.kind(), runner.label()));
            return new Tuned(tuning.run(plan, read.blobs(), rig), labels);
        }
    }
}
