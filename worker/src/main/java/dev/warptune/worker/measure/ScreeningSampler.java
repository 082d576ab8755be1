package dev.warptune.worker.measure;

import dev.warptune.common.outcome.Outcome;
import dev.warptune.common.statistics.Estimate;
import dev.warptune.common.statistics.StoppingRule;
import dev.warptune.worker.runner.DeviceFault;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.OptionalDouble;
import org.jspecify.annotations.Nullable;

/** Verifies and times candidates one after another, giving few samples to those that are clearly behind. */
final class ScreeningSampler {
    private final DeviceSession session;
    private final Request request;
    private @Nullable Double bestUs;

    ScreeningSampler(DeviceSession session, Request request) {
        this.session = session;
        this.request = request;
        bestUs = request.bestUs();
    }

    void run() throws IOException, Failure, DeviceFault, InterruptedException {
        Workspace workspace;
        try (DeviceSession.Turn turn = session.turn()) {
            workspace = session.prepare(request, 0);
        }
        for (int slot = 0; slot < request.candidates().size(); slot++) {
            Outcome outcome;
            try (DeviceSession.Turn turn = session.turn();
                    LoadedVariant loaded = session.load(request, workspace, slot)) {
                outcome = measure(loaded, workspace);
            } catch (Failure failure) {
                outcome = DeviceSession.contain(failure);
            }
            session.report(slot, outcome);
        }
    }

    private Outcome measure(LoadedVariant loaded, Workspace workspace)
            throws Failure, DeviceFault, InterruptedException {
        OptionalDouble roughUs = loaded.verify();
        // A first run is never warm, so it says nothing about a warm time.
        boolean suspect = workspace.cold() && roughUs.stream().anyMatch(time -> farBehind(time, bestUs));
        List<Double> samples = session.throttleMonitor.unthrottled(() -> sample(loaded, suspect));
        List<Double> energy = request.workload().timing().energy()
                ? List.of(session.energy.microjoules(loaded, workspace))
                : List.of();
        loaded.recheck();
        if (request.race()) {
            double time = Estimate.location(samples);
            bestUs = bestUs == null ? time : Math.min(bestUs, time);
        }
        return loaded.passed(samples, energy, session.throttleMonitor.conditions());
    }

    /** Whether the time is so far behind the best that neither timing error nor the state of the caches explains it. */
    private static boolean farBehind(double timeUs, @Nullable Double bestUs) {
        return bestUs != null && timeUs > 1.5 * bestUs + 20;
    }

    /** @param suspect whether the verifying run was far behind; if the first sample is too, sampling stops */
    private List<Double> sample(LoadedVariant loaded, boolean suspect) throws Failure, DeviceFault {
        List<Double> samples = new ArrayList<>();
        int fewest = Objects.requireNonNullElse(request.workload().timing().samples(), 1);
        long start = System.nanoTime();
        do {
            samples.add(loaded.sample());
        } while (samples.size() < fewest
                || !((suspect && farBehind(samples.get(0), bestUs))
                        || StoppingRule.screeningDone(samples, Duration.ofNanos(System.nanoTime() - start), bestUs)));
        return samples;
    }
}
