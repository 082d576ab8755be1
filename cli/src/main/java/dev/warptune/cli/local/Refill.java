package dev.warptune.cli.local;

import dev.warptune.common.campaign.Campaign;
import dev.warptune.common.content.Blobs;
import dev.warptune.common.content.Hash;
import dev.warptune.common.message.DeviceKind;
import dev.warptune.common.problem.Problem;
import dev.warptune.coordinator.core.Plan;
import dev.warptune.coordinator.history.Request;
import dev.warptune.coordinator.query.Filling;
import dev.warptune.coordinator.query.Gaps;
import dev.warptune.worker.runner.Runner;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Measures the missing cells of a comparison on this machine's devices, one run after another. */
public final class Refill implements AutoCloseable {
    private final Tuning tuning;
    private final @Nullable Blobs inputs;
    private final Rig rig;
    private final Set<DeviceKind> kinds;

    /**
     * @param first the first request, whose language selects the devices if the user chose none
     * @param inputs supplies the files that the store lacks
     */
    public Refill(Tuning tuning, Request first, Rig.Choice choice, @Nullable Blobs inputs)
            throws IOException, InterruptedException {
        this.tuning = tuning;
        this.inputs = inputs;
        for (Map.Entry<String, Hash> file : first.submission().files().entrySet()) {
            requireFile(file.getKey(), file.getValue());
        }
        Plan plan = plan(first);
        rig = tuning.devicesFor(plan, this::open, choice);
        kinds = rig.runnersFor(plan.campaign()).stream().map(Runner::kind).collect(Collectors.toSet());
    }

    /** Returns once the runs have ended. */
    public Filling close(Gaps gaps) {
        return gaps.close(kinds, gap -> {
            try {
                return tuning.run(plan(gap.request()), this::open, rig).status();
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
                throw Problem.environment("the run was interrupted", e);
            }
        });
    }

    @Override
    public void close() {
        rig.close();
    }

    private Plan plan(Request request) {
        return new Plan(Campaign.of(request.submission(), this::open), request);
    }

    private void requireFile(String name, Hash content) throws IOException {
        try {
            open(content).close();
        } catch (FileNotFoundException absent) {
            throw Problem.badInput(
                    "the campaign of --inputs does not have the " + name + " that these results were measured with");
        }
    }

    private InputStream open(Hash file) throws IOException {
        if (tuning.stored().has(file)) {
            return tuning.stored().open(file);
        } else if (inputs == null) {
            throw Problem.badInput("`tune` does not store large .npy files; name the campaign's file with --inputs");
        }
        return inputs.open(file);
    }
}
