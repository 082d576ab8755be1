package dev.warptune.cli.command;

import dev.warptune.cli.answers.Answers;
import dev.warptune.cli.terminal.Inspection;
import dev.warptune.common.campaign.Instance;
import dev.warptune.common.campaign.LocalCampaign;
import dev.warptune.common.campaign.UnlaunchableException;
import dev.warptune.common.content.Hash;
import dev.warptune.common.content.Scratch;
import dev.warptune.common.outcome.Status;
import dev.warptune.common.problem.Problem;
import dev.warptune.common.sass.Disassembler;
import dev.warptune.common.sass.Listing;
import dev.warptune.common.workload.Variant;
import dev.warptune.coordinator.explain.Side;
import dev.warptune.coordinator.query.Explanation;
import dev.warptune.worker.devices.Profiler;
import dev.warptune.worker.profile.Nsight;
import dev.warptune.worker.profile.Stall;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.stream.IntStream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(description = "Say why the winner wins, or set two variants side by side. Needs no GPU.")
final class ExplainCommand implements Callable<Integer> {
    private final Context context;

    @Mixin
    private SelectionOptions selection;

    @Parameters(
            index = "1..*",
            paramLabel = "CONFIG",
            description = "Two, or one to compare with the winner: BLOCK=256,VEC=4, winner or baseline. A parameter"
                    + " that is left out has the winner's value.")
    private List<String> configs = new ArrayList<>();

    @Option(names = "--diff", description = "Show how the machine code of the two differs.")
    private boolean diff;

    @Option(
            names = "--profile",
            description = "Run the two on this machine's GPU under Nsight Compute, and show why their warps stall.")
    private boolean profile;

    private final Set<String> notes = new LinkedHashSet<>();
    private int exitStatus;

    private interface Part<T> {
        T find() throws IOException, InterruptedException;
    }

    ExplainCommand(Context context) {
        this.context = context;
    }

    @Override
    public Integer call() throws IOException, InterruptedException {
        try (Answers answers = context.answers()) {
            Explanation explanation = answers.explain(selection.name(), selection.selection(), configs);
            List<Side> passed = explanation.compared().stream()
                    .filter(side -> side.status() == Status.PASSED)
                    .toList();
            Map<String, Listing> listings = diff || passed.stream().anyMatch(side -> side.resources() != null)
                    ? attempt(diff, () -> listings(answers, explanation.arch(), passed))
                            .orElse(Map.of())
                    : Map.of();
            Map<String, Map<String, Integer>> mixes = new LinkedHashMap<>();
            listings.forEach((role, listing) -> mixes.put(role, listing.mix()));
            Inspection inspection = new Inspection(
                    explanation,
                    mixes,
                    diff && !listings.isEmpty()
                            ? attempt(true, () -> difference(listings)).orElse(null)
                            : null,
                    profile
                            ? attempt(true, () -> stalls(answers, explanation, passed))
                                    .orElse(Map.of())
                            : Map.of());
            context.answer(inspection, () -> inspection.print(context.terminal()));
        }
        notes.forEach(exitStatus == 0 ? context.terminal()::warning : context.terminal()::error);
        return exitStatus;
    }

    /** Skips a part of the answer that is unavailable. The command fails only if the user asked for that part. */
    private <T> Optional<T> attempt(boolean askedFor, Part<T> part) throws IOException, InterruptedException {
        try {
            return Optional.of(part.find());
        } catch (Problem missing) {
            notes.add(missing.getMessage());
            exitStatus = Math.max(exitStatus, askedFor ? missing.kind().exitStatus() : 0);
            return Optional.empty();
        }
    }

    private Map<String, Listing> listings(Answers answers, String arch, List<Side> sides)
            throws IOException, InterruptedException {
        Map<String, Listing> listings = new LinkedHashMap<>();
        if (sides.isEmpty() || sides.get(0).resources() == null) {
            throw Problem.noAnswer(
                    "machine code is kept only of variants that passed on a GPU, and not of host functions");
        }
        for (Side side : sides) {
            Hash code = Optional.ofNullable(side.machineCode())
                    .orElseThrow(() -> Problem.noAnswer("the result of " + side.config()
                            + " came without machine code; `tune --fresh` measures it again and keeps that"));
            listings.put(side.role(), Disassembler.find(context.environment()).list(answers.machineCode(code), arch));
        }
        return listings;
    }

    /** Its place among the steps that run. */
    private static int longestStep(Side side) {
        return IntStream.range(0, side.steps().size())
                .boxed()
                .max(Comparator.comparingDouble(i -> side.steps().get(i).share()))
                .orElse(0);
    }

    private static List<String> difference(Map<String, Listing> listings) {
        List<Listing> two = List.copyOf(listings.values());
        if (two.size() < 2) {
            throw Problem.noAnswer("--diff needs two variants that passed");
        }
        return two.get(0).diff(two.get(1));
    }

    private Map<String, List<Stall>> stalls(Answers answers, Explanation explanation, List<Side> sides)
            throws IOException, InterruptedException {
        if (sides.isEmpty() || sides.get(0).resources() == null) {
            throw Problem.noAnswer("--profile is for variants that passed on a GPU, and not for host functions");
        }
        LocalCampaign files = answers.campaign(explanation.campaign());
        Nsight nsight = Nsight.find(context.environment());
        Instance instance = files.campaign().instances().stream()
                .filter(each -> each.size().equals(explanation.size()))
                .findFirst()
                .orElseThrow();
        Map<String, List<Stall>> stalls = new LinkedHashMap<>();
        try (Scratch scratch = Scratch.temporary();
                Profiler profiler = Profiler.open(nsight, explanation.device(), files.blobs(), scratch.root())) {
            for (Side side : sides) {
                Variant variant =
                        instance.variant(instance.space().indexOf(side.config()).orElseThrow());
                stalls.put(
                        side.role(),
                        profiler.stalls(
                                instance.workload(),
                                variant,
                                longestStep(side),
                                files.campaign().limits()));
            }
        } catch (UnlaunchableException e) {
            throw new IllegalStateException("a variant that passed has a launch", e);
        }
        return stalls;
    }
}
