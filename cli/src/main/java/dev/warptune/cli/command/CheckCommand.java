package dev.warptune.cli.command;

import dev.warptune.common.campaign.Campaign;
import dev.warptune.common.campaign.Instance;
import dev.warptune.common.campaign.LocalCampaign;
import dev.warptune.common.campaign.UnlaunchableException;
import dev.warptune.common.content.Blobs;
import dev.warptune.common.content.Scratch;
import dev.warptune.common.problem.Problem;
import dev.warptune.common.space.Space;
import dev.warptune.common.workload.Workload;
import dev.warptune.coordinator.core.Blame;
import dev.warptune.coordinator.core.Plan;
import dev.warptune.coordinator.history.TargetRecord;
import dev.warptune.worker.devices.DryCompile;
import java.io.IOException;
import java.math.BigInteger;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(description = "Validate a campaign and count its variants. Needs no GPU.")
final class CheckCommand implements Callable<Integer> {
    private final Context context;

    @Parameters(paramLabel = "CAMPAIGN", description = "A campaign file, YAML or JSON.")
    private Path file;

    @Option(names = "--size", paramLabel = "NAME=VALUE", description = "Replaces a size of the file.")
    private List<String> sizes = new ArrayList<>();

    @Option(
            names = "--compile",
            description = "Also compile the baseline and the reference, and match the arguments to them.")
    private boolean compile;

    @Option(names = "--arch", paramLabel = "ARCH", description = "What to compile CUDA for. Default: sm_90.")
    private String arch = "sm_90";

    record Counts(String name, BigInteger combinations, BigInteger variants) {}

    CheckCommand(Context context) {
        this.context = context;
    }

    @Override
    public Integer call() throws IOException, InterruptedException {
        LocalCampaign read = LocalCampaign.read(file, sizes);
        Campaign campaign = read.campaign();
        Plan plan = Plan.of(campaign);
        if (compile) {
            compile(plan, read.blobs());
        }
        if (campaign.instances().stream()
                .anyMatch(instance -> instance.space().countIfCheap().isEmpty())) {
            context.terminal()
                    .note("The campaign is valid. Counting its variants may take long, and tune does not need it.");
        }
        Counts counts = new Counts(campaign.name(), sum(campaign, Space::combinations), sum(campaign, Space::count));
        context.answer(
                counts,
                () -> context.terminal()
                        .print(String.format(
                                Locale.ROOT,
                                "%s: %,d variants of %,d combinations%s%s",
                                counts.name(),
                                counts.variants(),
                                counts.combinations(),
                                campaign.instances().size() > 1
                                        ? ", over " + campaign.instances().size() + " sizes"
                                        : "",
                                compile ? "; the baseline compiles" : "")));
        return 0;
    }

    private static BigInteger sum(Campaign campaign, java.util.function.ToLongFunction<Space> count) {
        return campaign.instances().stream()
                .map(instance -> BigInteger.valueOf(count.applyAsLong(instance.space())))
                .reduce(BigInteger.ZERO, BigInteger::add);
    }

    private void compile(Plan plan, Blobs blobs) throws IOException, InterruptedException {
        Campaign campaign = plan.campaign();
        Instance instance = campaign.instances().get(0);
        Workload workload = instance.workload();
        Blame blame = new Blame(campaign, instance);
        try (Scratch scratch = Scratch.temporary()) {
            Optional<TargetRecord.Stop> stop = DryCompile.compile(
                            workload,
                            instance.variant(instance.baseline()),
                            campaign.limits(),
                            arch,
                            blobs,
                            scratch.folder("baseline"))
                    .map(blame::baseline);
            Workload.Reference reference = workload.reference();
            if (stop.isEmpty() && reference != null && !reference.kernel().equals(workload.kernel())) {
                Workload alone = new Workload(
                        workload.language(),
                        reference.kernel(),
                        workload.arguments(),
                        List.of(),
                        null,
                        workload.timing());
                stop = DryCompile.compile(
                                alone, reference.variant(), campaign.limits(), arch, blobs, scratch.folder("reference"))
                        .map(blame::reference);
            }
            if (stop.isPresent()) {
                throw Problem.badInput(stop.get().message());
            }
        } catch (UnlaunchableException e) {
            throw Problem.badInput(campaign.place("baseline") + ": the baseline cannot be launched: " + e.getMessage());
        }
    }
}
