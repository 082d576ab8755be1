package dev.warptune.cli.command;

import dev.warptune.cli.answers.LocalAnswers;
import dev.warptune.cli.answers.Remote;
import dev.warptune.cli.local.Refill;
import dev.warptune.cli.local.Rig;
import dev.warptune.cli.local.Tuning;
import dev.warptune.common.campaign.LocalCampaign;
import dev.warptune.common.content.Blobs;
import dev.warptune.common.problem.Problem;
import dev.warptune.coordinator.history.State;
import dev.warptune.coordinator.query.CampaignStatus;
import dev.warptune.coordinator.query.Comparison;
import dev.warptune.coordinator.query.Filling;
import dev.warptune.coordinator.query.Gaps;
import dev.warptune.worker.devices.Backends;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** Measures what a comparison lacks: on the fleet if there is one, and otherwise here. */
final class FillOptions {
    /** New measurements can change which config is the portable one, and that config then needs measuring too. */
    private static final int MOST_ROUNDS = 3;

    @Option(names = "--fill", description = "First measure the cells that are missing or only screened.")
    private boolean fill;

    @Option(
            names = "--using",
            paramLabel = Backends.FORMS,
            description = "With no fleet, the devices that --fill may use. May be repeated. Default: every GPU.")
    private List<String> using = new ArrayList<>();

    @Option(
            names = "--inputs",
            paramLabel = "CAMPAIGN",
            description = "The campaign file, if --fill needs .npy files that were too large for `tune` to store.")
    private @Nullable Path inputs;

    private interface Round {
        Filling run() throws IOException, InterruptedException;
    }

    boolean wanted() {
        if (!fill && (!using.isEmpty() || inputs != null)) {
            throw Problem.badInput("--using and --inputs go with --fill");
        }
        return fill;
    }

    /** Gives the reasons why cells are still missing. */
    List<String> run(Context context, String name, Comparison.Question question)
            throws IOException, InterruptedException {
        if (context.serverNamed().isEmpty()
                && !(context.data().claimed() && Files.exists(context.data().url()))) {
            return here(context, name, question);
        } else if (!using.isEmpty()) {
            throw Problem.badInput("a coordinator has these results, so its workers measure: leave out --using");
        }
        Remote remote = context.remote();
        if (inputs != null) {
            LocalCampaign local = CampaignFileOptions.read(inputs);
            remote.upload(local.campaign().submission(), local.blobs());
        }
        return rounds(context, () -> {
            Filling started = remote.fill(name, question);
            List<CampaignStatus> ended = new ArrayList<>();
            for (CampaignStatus run : started.campaigns()) {
                ended.add(SubmitCommand.follow(context, remote, run, false));
            }
            return new Filling(ended, started.unmet(), started.warnings());
        });
    }

    private List<String> here(Context context, String name, Comparison.Question question)
            throws IOException, InterruptedException {
        Rig.Choice choice = new Rig.Choice(using, Duration.ZERO);
        Gaps gaps;
        try (LocalAnswers answers = new LocalAnswers(context.data())) {
            gaps = answers.gaps(name, question);
        }
        if (gaps.gaps().isEmpty()) {
            gaps.warnings().forEach(context.terminal()::warning);
            return List.of();
        } else if (using.isEmpty() && gaps.gaps().get(0).kind().replayed()) {
            throw Problem.badInput("these results were replayed; name each recording with --using replay:FILE");
        }
        Blobs files = inputs == null ? null : CampaignFileOptions.read(inputs).blobs();
        try (Tuning tuning = new Tuning(context.data(), context.terminal());
                Refill refill = new Refill(tuning, gaps.gaps().get(0).request(), choice, files)) {
            return rounds(context, () -> refill.close(tuning.queries().gaps(name, question)));
        }
    }

    private static List<String> rounds(Context context, Round round) throws IOException, InterruptedException {
        Filling filling = round.run();
        for (int done = 1; done < MOST_ROUNDS && finished(filling); done++) {
            filling = round.run();
        }
        filling.warnings().forEach(context.terminal()::warning);
        filling.campaigns().forEach(CampaignExit::of);
        return filling.unmet();
    }

    private static boolean finished(Filling filling) {
        return !filling.campaigns().isEmpty()
                && filling.campaigns().stream().allMatch(run -> run.state() == State.FINISHED);
    }
}
