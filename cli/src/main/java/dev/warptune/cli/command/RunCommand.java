package dev.warptune.cli.command;

import dev.warptune.cli.local.Signals;
import dev.warptune.common.campaign.Campaign;
import dev.warptune.common.campaign.Instance;
import dev.warptune.common.campaign.LocalCampaign;
import dev.warptune.common.config.Config;
import dev.warptune.common.content.Scratch;
import dev.warptune.common.outcome.Status;
import dev.warptune.common.problem.Problem;
import dev.warptune.common.workload.Variant;
import dev.warptune.worker.devices.Backends;
import dev.warptune.worker.pipeline.BaselineRun;
import dev.warptune.worker.pipeline.HardwareBackend;
import dev.warptune.worker.runner.DeviceFault;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(description = "Run a campaign's baseline once, and save every array that it takes as a .npy file.")
final class RunCommand implements Callable<Integer> {
    private final Context context;

    @Mixin
    private CampaignFileOptions source;

    @Option(
            names = {"-o", "--output"},
            paramLabel = "DIR",
            required = true,
            description = "The folder for the files, each named after its argument.")
    private Path output;

    @Option(names = "--device", paramLabel = "DEVICE", description = "As for tune, but one device and no recording.")
    private @Nullable String device;

    record Saved(Config config, Config size, List<String> files) {}

    RunCommand(Context context) {
        this.context = context;
    }

    @Override
    public Integer call() throws IOException {
        context.requireNoServerOption("the arrays are saved on this machine");
        LocalCampaign read = source.read();
        Campaign campaign = read.campaign();
        campaign.requireKernel();
        if (campaign.instances().size() > 1) {
            throw Problem.badInput(
                    campaign.name() + " has " + campaign.instances().size() + " sizes; choose one with --size");
        }
        HardwareBackend backend = Backends.of(campaign.language());
        String label = device == null ? backend.name() : device;
        if (!backend.owns(label)) {
            throw Problem.badInput(label + " cannot run " + campaign.name() + ", which needs " + backend.name());
        } else if (Files.exists(output) && !Files.isDirectory(output)) {
            throw Problem.badInput(output + " is not a folder");
        }
        Instance instance = campaign.instances().get(0);
        Variant baseline = instance.baselineVariant();
        Signals.interruptThisThread();
        try (Scratch scratch = Scratch.temporary()) {
            // The files reach the user's folder only once all are whole.
            Path arrays = scratch.folder("arrays");
            new BaselineRun(backend, label, read.blobs(), scratch.folder("run"))
                    .save(instance.workload(), baseline, campaign.limits(), arrays)
                    .ifPresent(failure -> {
                        String message = "the baseline " + baseline.config() + " failed: " + failure.message();
                        throw failure.status() == Status.COMPILE_ERROR
                                ? Problem.badInput(message)
                                : Problem.noAnswer(message);
                    });
            Saved saved = new Saved(baseline.config(), instance.size(), moveToOutput(arrays));
            context.answer(saved, () -> saved.files().forEach(context.terminal()::print));
            return 0;
        } catch (DeviceFault fault) {
            throw Problem.environment(label + " cannot be used: " + fault.getMessage(), fault);
        } catch (InterruptedException stopped) {
            return Signals.INTERRUPTED;
        }
    }

    private List<String> moveToOutput(Path arrays) throws IOException {
        Files.createDirectories(output);
        List<String> moved = new ArrayList<>();
        try (Stream<Path> files = Files.list(arrays)) {
            for (Path file : files.sorted().toList()) {
                moved.add(Files.move(file, output.resolve(file.getFileName()), StandardCopyOption.REPLACE_EXISTING)
                        .toString());
            }
        }
        return moved;
    }
}
