package dev.warptune.cli.command;

import dev.warptune.common.campaign.Campaign;
import dev.warptune.common.campaign.Instance;
import dev.warptune.common.campaign.LocalCampaign;
import dev.warptune.common.campaign.UnlaunchableException;
import dev.warptune.common.content.Blobs;
import dev.warptune.common.content.Scratch;
import dev.warptune.common.outcome.Outcome;
import dev.warptune.common.problem.Problem;
import dev.warptune.common.space.Space;
import dev.warptune.common.workload.Variant;
import dev.warptune.common.workload.Workload;
import dev.warptune.coordinator.advice.Warnings;
import dev.warptune.coordinator.core.Blame;
import dev.warptune.coordinator.core.Plan;
import dev.warptune.worker.devices.DryCompile;
import java.io.IOException;
import java.math.BigInteger;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(description = "Validate a campaign and count its variants. Needs no GPU.")
final class CheckCommand implements Callable<Integer> {
    static final String USUAL_ARCH = "sm_90";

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
    private String arch = USUAL_ARCH;

    record Counts(String name, BigInteger combinations, BigInteger variants, List<String> warnings) {}

    CheckCommand(Context context) {
        this.context = context;
    }

    @Override
    public Integer call() throws IOException {
        LocalCampaign read = LocalCampaign.read(file, sizes);
        Campaign campaign = read.campaign();
        Plan plan = Plan.of(campaign);
        if (compile) {
            compile(plan.campaign(), read.blobs());
        }
        List<String> warnings = Warnings.ofFile(campaign, null, Set.of());
        if (campaign.instances().stream()
                .anyMatch(instance -> instance.space().countIfCheap().isEmpty())) {
            context.terminal()
                    .note("The campaign is valid. Counting its variants may take long, and tune does not need it.");
        }
        Counts counts =
                new Counts(campaign.name(), sum(campaign, Space::combinations), sum(campaign, Space::count), warnings);
        warnings.forEach(context.terminal()::warning);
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

    private void compile(Campaign campaign, Blobs blobs) throws IOException {
        Instance instance = campaign.instances().get(0);
        Workload whole = instance.workload();
        Workload alone = new Workload(
                whole.language(), whole.kernel(), whole.arguments(), whole.constants(), null, whole.timing());
        Blame blame = new Blame(campaign, instance);
        try (Scratch scratch = Scratch.temporary()) {
            Variant baseline = instance.variant(instance.baseline());
            Optional<Outcome.Failed> failure =
                    DryCompile.compile(whole, baseline, campaign.limits(), arch, blobs, scratch.folder("whole"));
            if (failure.isPresent()) {
                // If the baseline compiles by itself, the reference is at fault.
                throw Problem.badInput(
                        DryCompile.compile(alone, baseline, campaign.limits(), arch, blobs, scratch.folder("alone"))
                                .map(blame::baseline)
                                .orElseGet(() -> blame.reference(failure.get()))
                                .message());
            }
        } catch (UnlaunchableException e) {
            throw new IllegalStateException("a campaign's baseline can be launched", e);
        }
    }
}
