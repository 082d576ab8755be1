package dev.warptune.worker.measure;

import dev.warptune.common.outcome.Conditions;
import dev.warptune.common.outcome.FinalistTimings;
import dev.warptune.common.outcome.Outcome;
import dev.warptune.common.statistics.StoppingRule;
import dev.warptune.common.workload.Argument;
import dev.warptune.worker.runner.DeviceFault;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.IntStream;

/** Verifies the finalists on fresh inputs, then times them in rounds, each round in a new order. */
final class FinalRoundSampler {
    private static final int FRESH_INPUTS = 3;

    private final DeviceSession session;
    private final Request request;
    private final Random random;
    private final List<Contender> standing = new ArrayList<>();
    private final Map<Integer, Outcome> outcomes = new TreeMap<>();
    private final Map<Integer, List<Double>> samplesUs = new HashMap<>();
    private Optional<Conditions> conditions = Optional.empty();

    private record Contender(LoadedVariant loaded, List<Double> samplesUs, List<Double> energyUj) {}

    private interface Step {
        void take(Contender contender) throws Failure, DeviceFault;
    }

    FinalRoundSampler(DeviceSession session, Request request, long seed) {
        this.session = session;
        this.request = request;
        random = new Random(seed);
    }

    void run() throws IOException, Failure, DeviceFault, InterruptedException {
        try (DeviceSession.Turn turn = session.turn()) {
            Workspace first = load(
                    request,
                    IntStream.range(0, request.candidates().size()).boxed().toList());
            long salt = random.nextLong() | 1;
            for (int i = 0; i < FRESH_INPUTS; i++) {
                boolean fresh = first.takesFreshInputs();
                session.prepare(request, fresh ? salt + 2L * i : 0);
                everyone(fresh ? "on fresh inputs, " : "", contender -> contender.loaded.verify());
            }
            session.prepare(request, 0);
            everyone("", contender -> contender.loaded.verify());
            Workspace workspace = time(first);
            for (int round = 0; request.workload().timing().energy() && round < StoppingRule.MIN_ROUNDS; round++) {
                everyone("", contender -> {
                    contender.energyUj.add(session.energy.microjoules(contender.loaded, workspace));
                    contender.loaded.recheck();
                });
            }
            FinalistTimer timer = new FinalistTimer(session, request, workspace, fastestUs());
            for (int round = 0; round < timer.otherCacheRounds(); round++) {
                everyone("in the final round, ", contender -> timer.sampleOtherCache(contender.loaded));
            }
            Map<LoadedVariant, FinalistTimings> timings = new HashMap<>();
            everyone("in the final round, ", contender -> timings.put(contender.loaded, timer.time(contender.loaded)));
            Double peakGbS = request.peak() ? session.peakGbS() : null;
            for (Contender contender : standing) {
                outcomes.put(
                        contender.loaded.slot(),
                        contender
                                .loaded
                                .passed(contender.samplesUs, contender.energyUj, conditions)
                                .withPeak(peakGbS)
                                .withTimings(timings.get(contender.loaded)));
                contender.loaded.close();
            }
        }
        outcomes.forEach(session::report);
    }

    /** Unloads the current candidates, and binds the ones in {@code slots} to the request's arrays. */
    private Workspace load(Request placed, List<Integer> slots) throws IOException, Failure, DeviceFault {
        unload();
        Workspace workspace = session.prepare(placed, 0);
        if (request.workload().arguments().stream().anyMatch(Argument.Scratch.class::isInstance)) {
            // Bind twice: the candidates get the same addresses only once the scratch memory has grown to fit all.
            bind(workspace, slots);
            unload();
        }
        bind(workspace, slots);
        return workspace;
    }

    private void bind(Workspace workspace, List<Integer> slots) throws IOException, Failure, DeviceFault {
        for (int slot : slots) {
            try {
                standing.add(new Contender(
                        session.load(request, workspace, slot),
                        samplesUs.computeIfAbsent(slot, first -> new ArrayList<>()),
                        new ArrayList<>()));
            } catch (Failure failure) {
                outcomes.put(slot, DeviceSession.contain(failure));
            }
        }
    }

    private void unload() {
        standing.forEach(contender -> contender.loaded.close());
        standing.clear();
    }

    /** Takes equally many rounds at each placement of the arrays, and gives the workspace of the last. */
    private Workspace time(Workspace first) throws IOException, Failure, DeviceFault, InterruptedException {
        long start = System.nanoTime();
        sample();

        int placements = Placements.matter(request.workload(), fastestUs()) ? Placements.COUNT : 1;
        int rounds = 1;
        // The placements share the final round's limits.
        while (rounds * placements < StoppingRule.MAX_ROUNDS
                && !StoppingRule.finalRoundDone(
                        standing.stream().map(Contender::samplesUs).toList(),
                        Duration.ofNanos((System.nanoTime() - start) * placements))) {
            sample();
            rounds++;
        }
        Workspace workspace = first;
        for (int placement = 1; placement < placements; placement++) {
            workspace = load(
                    Placements.moved(request, placement),
                    standing.stream().map(contender -> contender.loaded.slot()).toList());
            everyone("", contender -> contender.loaded.verify());
            for (int round = 0; round < rounds; round++) {
                sample();
            }
        }
        return workspace;
    }

    private double fastestUs() {
        return standing.stream()
                .mapToDouble(contender -> Collections.min(contender.samplesUs))
                .min()
                .orElse(Double.MAX_VALUE);
    }

    private void sample() throws Failure, DeviceFault, InterruptedException {
        Map<LoadedVariant, Double> round = session.throttleMonitor.unthrottled(this::round);
        standing.forEach(contender -> contender.samplesUs.add(Objects.requireNonNull(round.get(contender.loaded))));
        if (conditions.filter(Conditions::throttled).isEmpty()) {
            conditions = session.throttleMonitor.conditions();
        }
    }

    /** Verifies every sample, which gives a data race many chances to show. */
    private Map<LoadedVariant, Double> round() throws Failure, DeviceFault {
        Map<LoadedVariant, Double> times = new HashMap<>();
        everyone("in the final round, ", contender -> {
            times.put(contender.loaded, contender.loaded.sample());
            contender.loaded.recheck();
        });
        return times;
    }

    /** Runs the step for every finalist, in a new order. A finalist that fails is dropped. */
    private void everyone(String when, Step step) throws Failure, DeviceFault {
        Collections.shuffle(standing, random);
        for (Iterator<Contender> next = standing.iterator(); next.hasNext(); ) {
            Contender contender = next.next();
            try {
                step.take(contender);
            } catch (Failure failure) {
                Outcome.Failed failed = DeviceSession.contain(failure);
                outcomes.put(
                        contender.loaded.slot(),
                        new Outcome.Failed(failed.status(), failed.phase(), when + failed.message()));
                contender.loaded.close();
                next.remove();
            }
        }
    }
}
